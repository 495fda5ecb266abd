package spec

// The laws of jobs: what the logs of a real run show.
var (
	JobSameCall = define("job/same-call",
		"The members of a group agree on each call's operation, type, element count, root and operator.")
	JobFinishes = define("job/finishes", "Every call that a rank has made finishes.")
	JobComplete = define("job/complete", "Every rank left a log that can be read, and some call was recorded.")
	JobRing     = define("job/ring", "A channel's ring has every rank once, and neighbours name each other.")
	JobTree     = define("job/tree", "A channel's tree has one root and reaches every rank, and parent and child name each other.")
)
