package invariants

import (
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// FanOut checks tiling/fan-out for fanout:K on a shape.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func FanOut(sizes []int, k int, got Extent) spec.Findings {
	return proof.FanOut(sizes, k, proof.Extent(got))
}

// BlockDepth checks tiling/depth for block on a shape.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func BlockDepth(sizes []int, got Extent) spec.Findings {
	return proof.BlockDepth(sizes, proof.Extent(got))
}

// BisectionDepth checks tiling/depth for bisection on a shape.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func BisectionDepth(sizes []int, got Extent) spec.Findings {
	return proof.BisectionDepth(sizes, proof.Extent(got))
}

// LogarithmicDepth checks claim/logarithmic-depth on a shape.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func LogarithmicDepth(sizes []int, got Extent) spec.Findings {
	return proof.LogarithmicDepth(sizes, proof.Extent(got))
}

// LayoutFacts is what an implementation says of a layout.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
type LayoutFacts struct {
	Size, Cosize int
	// Collision is nil for an injective layout, and Gap, the lowest unused offset, for a dense one.
	Collision *layout.Collision
	Gap       *int
}

// LayoutSurvey checks layout/survey.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func LayoutSurvey(l layout.Layout, got LayoutFacts) spec.Findings {
	return geometry.LayoutSurvey(l, geometry.LayoutFacts(got))
}

// LayoutRearranged checks layout/structure: that what an operation gave has the offsets of some
// layouts side by side, the first fastest.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func LayoutRearranged(operation string, got layout.Layout, want ...layout.Layout) spec.Findings {
	return geometry.LayoutRearranged(operation, got, want...)
}

// LayoutRefines checks the part of layout/composition that depends on spelling: that the result is
// b's shape with some extents cut into factors.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func LayoutRefines(b, got layout.Layout) spec.Findings {
	return geometry.LayoutRefines(b, got)
}

// MeshCut checks mesh/cut on the levels that an arrangement of device numbers was cut into.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func MeshCut(arrangement []mesh.Axis, got []mesh.Level) spec.Findings {
	return geometry.MeshCut(arrangement, got)
}

// MeshSlice checks mesh/slice, given the half-open ranges that were taken of the first axes.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func MeshSlice(whole []mesh.Level, ranges [][2]int, got []mesh.Level) spec.Findings {
	return geometry.MeshSlice(whole, ranges, got)
}

// MeshMerge checks mesh/merge on one answer, which is levels or a refusal. Any merge that would
// leave a level with more positions than its size may be refused.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func MeshMerge(outer, inner, got []mesh.Level, refusal error) spec.Findings {
	return geometry.MeshMerge(outer, inner, got, refusal)
}

// MeshScope checks mesh/scope on one verdict.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func MeshScope(scope, value []mesh.Level, covered bool) spec.Findings {
	return geometry.MeshScope(scope, value, covered)
}

// MeshWindow checks mesh/window on the offset and the layout that were given for a window.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func MeshWindow(tensor layout.Layout, spans []mesh.Span, offset int, got layout.Layout) spec.Findings {
	return geometry.MeshWindow(tensor, spans, offset, got)
}

// MeshTranspose checks mesh/transpose on the layout that was given for a permutation of a shape's axes.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func MeshTranspose(shape, perm []int, got layout.Layout) spec.Findings {
	return geometry.MeshTranspose(shape, perm, got)
}

// InBounds checks [spec.ProgramBounds], which needs no run.
//
// Deprecated: use [Program], which includes it.
func InBounds(p *program.Program, layout *program.Layout) (findings spec.Findings) {
	return programs.InBounds(p, layout)
}

// Judge holds the final states of one program to the meaning of its calls. It is not safe for concurrent use.
//
// Deprecated: use [Program], which includes it.
type Judge struct{ judge *programs.Judge }

// Final checks the laws of data on the memory of a [program.Machine] in which every thread has finished.
func (j *Judge) Final(memory []spec.Value) spec.Findings { return j.judge.Final(memory) }

// NewJudge makes a judge for memories with this layout, whose values are interned in terms.
//
// Deprecated: use [Program], which includes it.
func NewJudge(p *program.Program, layout *program.Layout, terms *spec.Terms) (*Judge, error) {
	judge, err := programs.NewJudge(p, layout, terms)
	if err != nil {
		return nil, err
	}
	return &Judge{judge}, nil
}

// WarpPartition checks warp/partition on one answer, which is tiles in any order or a refusal.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func WarpPartition(parent mesh.Mask, width int, got []mesh.Mask, refusal error) spec.Findings {
	return geometry.WarpPartition(parent, width, got, refusal)
}

// WarpShuffle checks warp/shuffle on every lane of a tile. Source gives the lane that a lane reads.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func WarpShuffle(tile mesh.Mask, shuffle mesh.Shuffle, operand int, source func(mesh.Lane) (mesh.Lane, error)) spec.Findings {
	return geometry.WarpShuffle(tile, shuffle, operand, source)
}

// WarpBallot checks warp/ballot. Bit r of a ballot is the vote of the lane of rank r in the tile.
//
// Deprecated: it only serves `tilecheck verify`, and was not meant for other programs.
func WarpBallot(tile, votes mesh.Mask, got uint32) spec.Findings {
	return geometry.WarpBallot(tile, votes, got)
}
