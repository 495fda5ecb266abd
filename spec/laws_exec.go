package spec

// The laws of the executors.
var (
	ExecDenotation = define("exec/denotation",
		"The pure executor gives what each collective means, whichever tiling made the schedule.")
	ExecAgreement    = define("exec/agreement", "The actors give what the pure executor gives.")
	ExecPlantedFault = define("exec/planted-fault", "Every fault planted in the actors is caught in their trace.")
)

// The laws of a trace that need no clock.
var (
	TraceComplete = define("trace/complete", "The trace ends with its closing line.")
	TraceLiveOnly = define("trace/live-only", "No rank acts or is sent to unless it is a live member.")
	TraceMessages = define("trace/messages",
		"Every receive has its send, with the same round and value, and no send is left over.")
	TraceCausal     = define("trace/causal", "No message is received before it can have been sent, by the ranks' own orders.")
	TraceFinishOnce = define("trace/finish-once",
		"Each live member finishes each round once and in order, having started it if it has an input.")
	TraceHappensBefore = define("trace/happens-before",
		"One order of all events fits each rank's own order, the messages, the starts that each result needs, and any times.")
	TraceResult = define("trace/result", "Every result is what the collective promises for that round's inputs.")
)

// The laws of real time, each a model that a history must be linearizable to.
var (
	LinearRound = define("linear/round", "A round's result is observed only after every member that it needs has contributed.")
	LinearLog   = define("linear/log", "On a shared clock, no cast is delivered before it began. In a trace, each member gets the root's casts in order; in a cast log, no result precedes a reply that it needs.")
	LinearLink  = define("linear/link", "Each link is a first-in, first-out queue that is empty at the end.")
)
