package spec

// The laws of calls: what the members pass to a collective.
var (
	CallSequence = define("call/same-sequence", "All members make the same calls, with the same root, in the same order.")
	CallCounts   = define("call/counts", "No count or offset is negative, and both ends agree on each amount.")
	CallTypes    = define("call/types", "Both ends agree on the element's type, width and byte order.")
	CallOverlap  = define("call/no-overlap", "The ranges that a member receives into do not overlap.")
	CallWidth    = define("call/fits-width", "Every total and offset fits the declared integer width.")
)

// The laws of programs: how the steps fit together.
var (
	ProgramBounds   = define("program/in-bounds", "Every range of chunks lies inside its buffer.")
	ProgramMatching = define("program/matching",
		"A receive and the send that it matches belong to the same operation.")
	ProgramSizes        = define("program/sizes", "A send and its receive have the same size.")
	ProgramDeadlock     = define("program/no-deadlock", "Every thread of every rank finishes.")
	ProgramLeftover     = define("program/no-leftover", "Every message is received.")
	ProgramRace         = define("program/no-race", "Any two accesses to a chunk, one of them a write, are ordered; returning counts as a write.")
	ProgramLengthsFirst = define("program/lengths-first",
		"In an exchange, a rank learns the length of a block before it receives the block.")
	ProgramLoads = define("program/loads", "The runtime that is named loads the file as it is written.")
)

// The laws of data: what the ranks hold.
var (
	DataDefined = define("data/defined", "No step reads a chunk that nothing wrote.")
	DataResult  = define("data/contributions",
		"Each output slot holds every contribution that the collective promises, once, and no other.")
	DataOrder     = define("data/rank-order", "An operator that does not commute is applied in rank order.")
	DataAgreement = define("data/agreement",
		"With an operator that is not associative, ranks that get the same result hold the same expression.")
	DataInputKept = define("data/input-kept", "Inputs are unchanged at the end, unless the call is in place.")
)
