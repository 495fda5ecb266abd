package spec

// The laws that only a search of every interleaving can check.
var (
	ExploreOneResult  = define("explore/one-result", "The result does not depend on the order in which messages arrive.")
	ExploreAtMostOnce = define("explore/at-most-once",
		"In no state has a member taken one message, or delivered one cast, twice.")
	ExploreInOrder   = define("explore/in-order", "No member delivers a cast before an earlier one.")
	ExploreDelivered = define("explore/delivered", "Every member that survives delivers every cast.")
	ExploreSettles   = define("explore/settles", "Every run ends, with the caller waiting for nothing.")
)

// The laws that hold the explorer itself to account.
var (
	ExploreReductions = define("explore/reductions",
		"The reduced and the unreduced search find the same violations and the same final states.")
	ExploreMechanisms = define("explore/mechanisms",
		"The reliable protocol breaks a law when any one of its mechanisms is taken away.")
)

// ClaimRoutingSurvivesCrash is a tempting claim that the explorer refutes.
var ClaimRoutingSurvivesCrash = define("claim/routing-survives-crash",
	"Routing around the ranks that are down serves every member that survives a crash.")
