package model

// Tiling cuts a tile into siblings and one anchor, which keeps the root.
//
// Split must be a pure function. It sees sizes only, never an offset or strides, so what holds for
// one shape holds wherever that shape sits. It is called only when some size is above 1, and must
// not change sizes.
type Tiling interface {
	Split(sizes []int) Split
}

// Split is a tiling's answer for one shape. The children are the siblings, in order, then the anchor.
type Split struct {
	Siblings []Run
	Anchor   Box
}

// Box is a block of indices: in each dimension d, Sizes[d] of them from Start[d].
type Box struct {
	Start Point
	Sizes []int
}

// Run is Count siblings of one shape: First, then copies of it laid end to end along dimension Dim.
type Run struct {
	First Box
	Dim   int
	Count int
}
