package gen

import (
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
)

// Mesh is a whole mesh, and the half-open ranges to take of its first axes. It survives JSON.
type Mesh struct {
	Levels []mesh.Level `json:"levels"`
	Ranges [][2]int     `json:"ranges,omitempty"`
}

// Build makes the mesh, and slices it if there are ranges.
func (m Mesh) Build() (mesh.Mesh, error) {
	whole, err := mesh.New(m.Levels...)
	if err != nil || len(m.Ranges) == 0 {
		return whole, err
	}
	keys := make([]mesh.Key, len(m.Ranges))
	for i, r := range m.Ranges {
		keys[i] = mesh.Range(r[0], r[1])
	}
	return whole.Slice(keys...)
}

// Smaller yields simpler meshes that build, for [Shrink].
func (m Mesh) Smaller() iter.Seq[Mesh] {
	var smaller []Mesh
	for kept := range m.Ranges {
		smaller = append(smaller, Mesh{m.Levels, m.Ranges[:kept]})
	}
	if last := len(m.Levels) - 1; last > 0 {
		smaller = append(smaller, Mesh{m.Levels[:last], m.Ranges},
			Mesh{m.Levels[1:], m.Ranges[min(len(m.Levels[0].Axes), len(m.Ranges)):]})
	}
	return slices.Values(slices.DeleteFunc(smaller, func(m Mesh) bool {
		_, err := m.Build()
		return err != nil
	}))
}

// Meshes draws meshes over some of the levels gpu, cta and thread, each cut into axes in any order,
// and usually sliced. Any two of them agree on a level's size.
func Meshes() *rapid.Generator[Mesh] {
	sizes := map[string]int{"gpu": 2, "cta": 4, "thread": 12}
	names := rapid.SampledFrom([][]string{
		{"thread"}, {"cta", "thread"}, {"cta"}, {"gpu", "cta", "thread"}, {"gpu", "thread"}, {"thread", "cta"},
	})
	return rapid.Custom(func(t *rapid.T) (m Mesh) {
		for _, name := range names.Draw(t, "levels") {
			level := mesh.Level{Name: name, Size: sizes[name]}
			for _, mode := range rapid.Permutation(drawFactors(t, level.Size)).Draw(t, "order") {
				level.Axes = append(level.Axes, mesh.Axis{Extent: mode.Extent, Stride: mode.Stride})
				begin := rapid.IntRange(0, mode.Extent-1).Draw(t, "begin")
				m.Ranges = append(m.Ranges, [2]int{begin, mode.Extent - rapid.IntRange(0, mode.Extent-begin-1).Draw(t, "cut")})
			}
			level.Axes[0].Name = rapid.SampledFrom([]string{"", "x"}).Draw(t, "name")
			m.Levels = append(m.Levels, level)
		}
		m.Ranges = m.Ranges[:rapid.IntRange(0, len(m.Ranges)).Draw(t, "keys")]
		return m
	})
}

// Spans draws a window of a tensor. It is inside the tensor, and often has a layout even on a group.
func Spans(tensor layout.Layout) *rapid.Generator[[]mesh.Span] {
	return rapid.Custom(func(t *rapid.T) (spans []mesh.Span) {
		for _, axis := range tensor.Parts() {
			extent := axis.Size()
			span := mesh.Span{Size: rapid.IntRange(1, extent).Draw(t, "size"), Step: 1}
			if len(axis.Modes()) > 1 && rapid.IntRange(0, 3).Draw(t, "unaligned") < 3 {
				span.Size = rapid.SampledFrom(append(axis.Shape().Flat(), extent)).Draw(t, "block")
				span.Start = span.Size * rapid.IntRange(0, extent/span.Size-1).Draw(t, "start")
			} else {
				span.Step = rapid.IntRange(1, max(1, (extent-1)/max(1, span.Size-1))).Draw(t, "step")
				span.Start = rapid.IntRange(0, extent-1-(span.Size-1)*span.Step).Draw(t, "start")
			}
			spans = append(spans, span)
		}
		return spans
	})
}

// MergeDroppingStarts is a planted fault: a merge that rebuilds its result without the levels'
// starts, so that warp 1 is read as warp 0. Replacing every level rebuilds nothing, and is right.
//
// Deprecated: it only serves to test tilecheck's own checkers, and was not meant for other programs.
func MergeDroppingStarts(outer, inner mesh.Mesh) (mesh.Mesh, error) {
	merged, err := mesh.Merge(outer, inner)
	levels := merged.Levels()
	if err != nil || len(levels) == len(inner.Levels()) {
		return merged, err
	}
	for i := range levels {
		levels[i].Start = 0
	}
	return mesh.New(levels...)
}
