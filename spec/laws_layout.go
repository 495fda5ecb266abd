package spec

// The laws of nested layouts. A(i) is the offset of index i. An operation may refuse instead of
// answering, except where layout/answers says otherwise.
var (
	LayoutNotation = define("layout/notation", "A layout that is printed and read back is the same layout.")
	LayoutIndex    = define("layout/index",
		"Offsets and coordinates are those of counting with the first mode fastest.")
	LayoutStructure = define("layout/structure",
		"Flatten, unflatten, append, replace, compact strides and conversion to a tile give the offsets they promise.")
	LayoutCoalesce    = define("layout/coalesce", "A coalesced layout R has R(i) = A(i).")
	LayoutComposition = define("layout/composition", "A composition R has R(i) = A(B(i)), and its shape refines B's.")
	LayoutComplement  = define("layout/complement",
		"A complement R ascends, and the sums of a distinct offset of A and one of R are 0 to m-1 once each, "+
			"with m at least the cotarget.")
	LayoutRightInverse = define("layout/right-inverse", "A right inverse R has A(R(i)) = i, and A never gives size(R).")
	LayoutDivide       = define("layout/divide", "A logical divide is A composed with (B, complement(B, size(A))).")
	LayoutProduct      = define("layout/product",
		"A logical product is (A, complement(A, size(A) x cosize(B)) composed with B).")
	LayoutAnswers = define("layout/answers", "An operation whose extents and strides divide one another is not refused.")
	LayoutSurvey  = define("layout/survey",
		"Size, cosize, collisions and gaps, as found from the modes, are those that listing the offsets finds.")
)

// The laws of matrices that are stored in whole tiles.
var (
	PaddedBijection = define("padded/bijection",
		"Offset and coordinate are inverse on the padded shape, fill its storage, and refuse anything outside it.")
	PaddedTiles     = define("padded/contiguous-tiles", "Each tile is stored whole, row by row, from its base.")
	PaddedNoPadding = define("padded/no-padding", "A result holds every element of the matrix once, and no padding.")
)

// The laws of meshes.
var (
	MeshCut   = define("mesh/cut", "Cutting an arrangement into levels keeps every position's device number.")
	MeshSlice = define("mesh/slice", "A slice holds exactly the mesh's devices at the chosen indices, in order.")
	MeshMerge = define("mesh/merge", "Every level that survives a merge keeps its arrangement, axis names and start.")
	MeshScope = define("mesh/scope",
		"A scope covers a value only if it has each of the value's levels with the same positions, "+
			"and then always does where strides nest.")
	MeshContainment = define("mesh/containment",
		"A mesh that replaces the last levels of a scope lies within them, and neither has gaps.")
	MeshPlantedFault = define("mesh/dropped-start", "The planted merge that drops starts is caught by mesh/merge.")
	MeshWindow       = define("mesh/window", "A window addresses exactly the chosen elements of its tensor.")
	MeshTranspose    = define("mesh/transpose", "A transpose addresses the same storage, with its axes permuted.")
)

// The laws of warp tiles.
var (
	WarpPartition = define("warp/partition",
		"Tiles of 4, 8, 16 or 32 consecutive lanes hold each lane of their parent once; other widths are refused.")
	WarpShuffle = define("warp/shuffle",
		"A shuffle stays inside its tile, a lane whose source is outside keeps its value, "+
			"and an operand at or above the width is refused.")
	WarpBallot    = define("warp/ballot", "A ballot gives exactly its own tile's bits.")
	WarpButterfly = define("warp/butterfly",
		"With a commutative operator, a butterfly leaves every lane with each input of its tile once.")
	WarpScan = define("warp/scan", "A guarded scan leaves each lane with its tile's inputs up to its own, in order.")
)

// Tempting claims about warps that are false.
var (
	ClaimUnguardedScan    = define("claim/unguarded-scan", "A shuffle-up scan needs no lane guard.")
	ClaimButterflyInOrder = define("claim/butterfly-in-order", "A butterfly reduce needs no commutative operator.")
	ClaimInactiveLane     = define("claim/inactive-lane", "A butterfly reduce still works when a lane is inactive.")
)
