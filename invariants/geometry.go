package invariants

import (
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

// LayoutLaw returns the law that governs an operation's answers.
func LayoutLaw(op layout.Op) spec.Law {
	return geometry.LayoutLaw(op)
}

// LayoutAnswer checks an answer against its operation's law, by listing every offset. Offsets count
// and spelling does not: an answer may give a result, offsets or both, and whatever it gives must
// be right. Past 2^20 offsets it cannot tell. [LayoutRefusal] judges a refusal.
func LayoutAnswer(call layout.Call, got layout.Answer) spec.Findings {
	return geometry.LayoutAnswer(call, got)
}

// LayoutRefusal checks layout/answers on a call that was refused. Refusing is always safe, so
// without this law an implementation that refused everything would pass. An answer is owed only
// where CuTe's own conditions hold: the arguments are in range, no modes overlap, and the indices
// at which modes begin and end all divide one another.
func LayoutRefusal(call layout.Call, why string) spec.Findings {
	return geometry.LayoutRefusal(call, why)
}

// Addressing converts between the points and the ranks of one tile. [model.Tile] is one.
type Addressing interface {
	RankOf(model.Point) (model.Rank, error)
	PointOf(model.Rank) (model.Point, error)
}

// RoundTrip checks tile/round-trip on every member of a tile, and that the ranks just beside the
// members are refused.
func RoundTrip(tile model.Tile, got Addressing) spec.Findings {
	return geometry.RoundTrip(tile, got)
}

// Selection is the arguments of [model.Tile.Select].
type Selection struct {
	Dim   int `json:"dim"`
	Begin int `json:"begin"`
	End   int `json:"end"`
	Step  int `json:"step"`
}

// Select checks tile/select on one answer, which is a tile or a refusal. Unlawful arguments must be
// refused, and lawful ones must not be.
func Select(parent model.Tile, s Selection, got model.Tile, refusal error) spec.Findings {
	return geometry.Select(parent, geometry.Selection(s), got, refusal)
}

// Reshape checks tile/reshape on one answer.
func Reshape(tile, got model.Tile) spec.Findings {
	return geometry.Reshape(tile, got)
}

// Padded checks the padded/ laws for a matrix and a tile whose sizes are positive. Result lists the
// offsets that went into a result which should hold the whole matrix, in any order.
func Padded(matrix, tile layout.Shape2D, got PaddedAddressing, result []int) spec.Findings {
	return geometry.Padded(matrix, tile, got, result)
}

// PaddedAddressing finds things in a matrix that is stored in tiles. [layout.Padded] is one.
type PaddedAddressing interface {
	Offset(row, col int) (int, error)
	Coordinate(offset int) (row, col int, err error)
	TileBase(tileRow, tileCol int) (int, error)
}

// MeshContainment checks mesh/containment on a mesh that is entered inside another.
func MeshContainment(outer, inner []mesh.Level) spec.Findings {
	return geometry.MeshContainment(outer, inner)
}
