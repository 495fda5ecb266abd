package spec

// The laws of an implementation that is tested over the conformance protocol.
var (
	ConformNoCrash    = define("conform/no-crash", "No request makes the implementation panic or exit.")
	ConformTimely     = define("conform/timely", "Every request is answered within the timeout.")
	ConformWellFormed = define("conform/well-formed",
		"Every reply is one line of JSON with its request's id and the keys of its type.")
	ConformAccepts    = define("conform/accepts", "A lawful request is not refused.")
	ConformRepeatable = define("conform/repeatable", "A request that fails once fails in the same way every time.")
	ConformCollective = define("conform/collective",
		"A collective gives each live member what it promises, folded in the declared order.")
	ConformMaxDepth      = define("conform/max-depth", "No route is deeper than the implementation declares.")
	ConformMaxFanOut     = define("conform/max-fan-out", "No rank of a route sends to more ranks than the implementation declares.")
	ConformSameTree      = define("conform/same-tree", "A route has the model's ingress and set of steps.")
	ConformExact         = define("conform/exact", "An answer is the model's, in the same order and spelling.")
	ConformKnownFailures = define("conform/known-failures", "Every entry in the file of known failures still fails.")
)
