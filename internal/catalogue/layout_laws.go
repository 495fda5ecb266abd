package catalogue

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// LayoutCall is a call that can be passed back in.
type LayoutCall struct{ layout.Call }

// Validate refuses a call that cannot be read.
func (c LayoutCall) Validate() error {
	if !slices.Contains(layout.Ops(), c.Op) {
		return fmt.Errorf("%.40q is not an operation on layouts", c.Op)
	}
	_, err := layout.Parse(c.A)
	if err == nil && c.B != "" && c.Op != layout.OpCrd2Idx {
		_, err = layout.Parse(c.B)
	}
	return err
}

// LayoutCalls is [gen.LayoutCalls].
func LayoutCalls(maxSize int, ops ...layout.Op) *rapid.Generator[LayoutCall] {
	return rapid.Map(gen.LayoutCalls(maxSize, ops...), func(call layout.Call) LayoutCall { return LayoutCall{call} })
}

// LayoutAlgebraLaws is the laws of some operations, and layout/answers.
func LayoutAlgebraLaws(ops ...layout.Op) sweep.Property[LayoutCall] {
	var laws []spec.Law
	for _, op := range ops {
		laws = append(laws, geometry.LayoutLaw(op))
	}
	return sweep.Property[LayoutCall]{
		Laws:  append(slices.Compact(laws), spec.LayoutAnswers),
		Check: checkLayoutCall,
		Figure: func(_ spec.Law, c LayoutCall) *spec.Figure {
			answer, _ := layout.Apply(c.Call) // a refusal is pictured without an answer
			return figure.LayoutCall(c.Call, answer)
		},
		Smaller: func(c LayoutCall) iter.Seq[LayoutCall] {
			return mapped(gen.SmallerLayoutCalls(c.Call), func(call layout.Call) LayoutCall { return LayoutCall{call} })
		},
	}
}

func mapped[From, To any](from iter.Seq[From], convert func(From) To) iter.Seq[To] {
	return func(yield func(To) bool) {
		for item := range from {
			if !yield(convert(item)) {
				return
			}
		}
	}
}

func checkLayoutCall(c LayoutCall) spec.Findings {
	answer, err := layout.Apply(c.Call)
	if err != nil {
		return geometry.LayoutRefusal(c.Call, err.Error())
	}
	findings := geometry.LayoutAnswer(c.Call, answer)
	if c.Op == layout.OpComposition && len(findings) == 0 {
		b, _ := layout.Parse(c.B)
		result, _ := layout.Parse(answer.Result)
		return geometry.LayoutRefines(b, result)
	}
	return findings
}

// LayoutPair is a layout, and another to append to it or to put in place of its first part.
type LayoutPair struct {
	A layout.Layout `json:"a"`
	B layout.Layout `json:"b"`
}

// LayoutPairs draws them.
func LayoutPairs(maxSize int) *rapid.Generator[LayoutPair] {
	large, small := gen.Layouts(maxSize), gen.Layouts(4)
	return rapid.Custom(func(t *rapid.T) LayoutPair { return LayoutPair{large.Draw(t, "a"), small.Draw(t, "b")} })
}

// LayoutShapeLaws is the laws of a layout itself.
func LayoutShapeLaws() sweep.Property[LayoutPair] {
	return sweep.Property[LayoutPair]{
		Laws: []spec.Law{spec.LayoutNotation, spec.LayoutStructure, spec.LayoutSurvey},
		Check: func(c LayoutPair) spec.Findings {
			return slices.Concat(checkLayoutNotation(c.A, layout.Parse), checkLayoutStructure(c), checkLayoutSurvey(c.A))
		},
		Smaller: func(c LayoutPair) iter.Seq[LayoutPair] {
			return mapped(gen.SmallerLayouts(c.A), func(a layout.Layout) LayoutPair { return LayoutPair{a, c.B} })
		},
	}
}

func checkLayoutNotation(l layout.Layout, parse func(string) (layout.Layout, error)) spec.Findings {
	if back, err := parse(l.String()); err != nil || !reflect.DeepEqual(back, l) {
		return spec.Found(spec.LayoutNotation, "changed", "%v is read back as %v (error: %v)", l, back, err)
	}
	return nil
}

func checkLayoutStructure(c LayoutPair) (findings spec.Findings) {
	check := func(operation string, want ...layout.Layout) func(layout.Layout, error) {
		return func(got layout.Layout, err error) {
			if err != nil {
				findings.Add(spec.Found(spec.LayoutStructure, "refused", "%s of %v is refused: %v", operation, c.A, err)[0])
				return
			}
			findings = append(findings, geometry.LayoutRearranged(operation, got, want...)...)
		}
	}
	flat := layout.Flatten(c.A)
	identity, _ := layout.FromModes(layout.Mode{Extent: c.A.Size(), Stride: 1})
	check("flatten", c.A)(flat, nil)
	check("unflatten", c.A)(layout.Unflatten(flat, c.A.Shape()))
	check("append", c.A, c.B)(layout.Append(c.A, c.B))
	check("replace", append([]layout.Layout{c.B}, c.A.Parts()[1:]...)...)(layout.Replace(c.A, 0, c.B))
	check("compact", identity)(layout.Compact(c.A.Shape()))
	if tile, err := c.A.Tile(0); err == nil {
		check("a tile and back", c.A)(layout.FromTile(tile), nil)
		if !slices.EqualFunc(slices.Collect(tile.All()), slices.Collect(c.A.Offsets()),
			func(rank model.Rank, offset int) bool { return int(rank) == offset }) {
			findings.Add(spec.Found(spec.LayoutStructure, "tile", "the members of %v are not the offsets of %v", tile, c.A)[0])
		}
	}
	return findings
}

// Validate refuses a pair that is too large to check.
func (c LayoutPair) Validate() error {
	if c.A.Size() > layout.MaxListed/c.B.Size() {
		return errTooManyOffsets
	}
	_, err := layout.Join(c.A, c.B)
	return err
}

var errTooManyOffsets = fmt.Errorf("it is past the limit of %s offsets for a case that is checked by listing them", words.Limit(layout.MaxListed))

func checkLayoutSurvey(l layout.Layout) spec.Findings {
	collision, err := l.Collision()
	if err != nil {
		return spec.Found(spec.LayoutSurvey, "undecided", "%v is small enough to decide, but %v", l, err)
	}
	facts := geometry.LayoutFacts{Size: l.Size(), Cosize: l.Cosize(), Collision: collision}
	if gap, found := l.FirstGap(); found {
		facts.Gap = &gap
	}
	return geometry.LayoutSurvey(l, facts)
}

// PaddedCase is a matrix and the tile that it is stored in.
type PaddedCase struct {
	Matrix layout.Shape2D `json:"matrix"`
	Tile   layout.Shape2D `json:"tile"`
}

// Validate refuses a case that cannot be checked.
func (c PaddedCase) Validate() error {
	p, err := layout.NewPadded(c.Matrix, c.Tile)
	if err == nil && p.Layout().Size() > layout.MaxListed {
		return errTooManyOffsets
	}
	return err
}

// PaddedLaws is the padded/ laws.
func PaddedLaws() sweep.Property[PaddedCase] {
	return sweep.Property[PaddedCase]{
		Laws: []spec.Law{spec.PaddedBijection, spec.PaddedTiles, spec.PaddedNoPadding},
		Check: func(c PaddedCase) spec.Findings {
			p, err := layout.NewPadded(c.Matrix, c.Tile)
			if err != nil {
				return spec.Found(spec.PaddedBijection, "refused", "it is refused: %v", err)
			}
			return geometry.Padded(c.Matrix, c.Tile, p, slices.Collect(p.Elements()))
		},
		Describe: func(c PaddedCase) string { return fmt.Sprintf("a %v matrix in tiles of %v", c.Matrix, c.Tile) },
	}
}
