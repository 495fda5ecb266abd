package spec

// The laws of tiles.
var (
	TileRoundTrip = define("tile/round-trip", "pointOf and rankOf are inverse.")
	TileSelect    = define("tile/select", "A selection holds exactly the parent's members at the chosen indices, in order.")
	TileReshape   = define("tile/reshape", "A reshaped tile has the same members in the same order.")
)

// The laws of tilings. The children of a tile that is split are its siblings and its anchor.
var (
	TilingInclusion = define("tiling/inclusion", "Every child lies inside its parent.")
	TilingCover     = define("tiling/cover", "The children are disjoint and together are the parent.")
	TilingProgress  = define("tiling/progress", "Every child is smaller than its parent.")
	TilingAnchor    = define("tiling/anchor",
		"Exactly one child keeps the root, and it is the anchor; every sibling has another root.")
	TilingFanOut = define("tiling/fan-out",
		"With no rank down, fanout:K makes at most its effective fan-out of siblings.")
	TilingDepth = define("tiling/depth",
		"With no rank down, block is as deep as it has active dimensions, "+
			"and bisection at most the sum of ceil(log2 size).")
)

// The cast-routing contract.
var (
	CastIngress     = define("cast/ingress", "There is an ingress exactly when a member is live, and it is live.")
	CastMembersOnly = define("cast/members-only", "No step names a rank outside the members.")
	CastLiveOnly    = define("cast/live-only", "No rank that is down sends or receives.")
	CastExactlyOnce = define("cast/exactly-once",
		"Every live member but the ingress receives exactly once; the ingress never does.")
	CastReachable = define("cast/reachable", "Every live member is reached from the ingress.")
	CastCausal    = define("cast/causal", "In an ordered schedule, a rank sends only after it has received.")
	CastConverge  = define("cast/converge",
		"Reversed, every live member but the ingress sends exactly once, and every value reaches the ingress once.")
	CastJagged = define("cast/jagged",
		"Any set of ranks is served by routing over a tile that encloses it, with the other ranks down.")
	CastReshape = define("cast/reshape", "A cast over a reshaped tile reaches the same members.")
)

// CheckerPlantedFault holds the checkers themselves to account.
var CheckerPlantedFault = define("checker/planted-fault", "Every planted fault is caught by the law it names.")

// Tempting claims about casts that are false.
var (
	ClaimFanOutSurvivesFailure = define("claim/fan-out-survives-failure", "fanout:K keeps its bound when ranks are down.")
	ClaimLogarithmicDepth      = define("claim/logarithmic-depth",
		"fanout:K with K >= 2 is at most ceil(log2 members) deep.")
	ClaimReduceInRankOrder = define("claim/reduce-in-rank-order", "A tree reduce folds in rank order.")
	ClaimFlippedListRuns   = define("claim/flipped-list-runs",
		"Flipping each step of a schedule gives a list that runs top to bottom.")
	ClaimAnyRepresentative = define("claim/any-representative", "Any live member can represent each tile.")
)
