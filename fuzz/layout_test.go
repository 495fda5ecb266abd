package fuzz

import (
	"errors"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

// drawAndCheck lets one target cover laws whose cases are of different types.
func drawAndCheck[C any](cases *rapid.Generator[C], property sweep.Property[C]) func(*rapid.T) {
	return func(t *rapid.T) {
		var tally sweep.Tally
		property.Try(cases.Draw(t, "case"), &tally)
		for law, result := range tally.Results {
			if result.Verdict == spec.Violated {
				t.Fatalf("%s: %s\nreplay: %s", law, result.Message, result.Replay)
			}
		}
	}
}

func FuzzLayoutLaws(f *testing.F) {
	shapes := rapid.Custom(func(t *rapid.T) layout.Shape2D {
		return layout.Shape2D{Rows: rapid.IntRange(1, 20).Draw(t, "rows"), Cols: rapid.IntRange(1, 20).Draw(t, "cols")}
	})
	padded := rapid.Custom(func(t *rapid.T) catalogue.PaddedCase {
		return catalogue.PaddedCase{Matrix: shapes.Draw(t, "matrix"), Tile: shapes.Draw(t, "tile")}
	})
	warps := rapid.Custom(func(t *rapid.T) catalogue.WarpCase {
		width := 4 << rapid.IntRange(0, 3).Draw(t, "width")
		return catalogue.WarpCase{Width: width, Tile: rapid.IntRange(0, mesh.WarpSize/width-1).Draw(t, "tile"),
			Operand: rapid.Int().Draw(t, "operand"), Lanes: mesh.Mask(rapid.Uint32().Draw(t, "votes"))}
	})
	checks := []func(*rapid.T){
		drawAndCheck(catalogue.LayoutCalls(256), catalogue.LayoutAlgebraLaws(layout.Ops()...)),
		drawAndCheck(catalogue.LayoutPairs(256), catalogue.LayoutShapeLaws()),
		drawAndCheck(catalogue.MeshPairs(), catalogue.MeshLaws()),
		drawAndCheck(catalogue.TensorCases(256), catalogue.TensorLaws()),
		drawAndCheck(padded, catalogue.PaddedLaws()),
		drawAndCheck(warps, catalogue.WarpLaws()),
	}
	fuzzRapid(f, func(t *rapid.T) { checks[rapid.IntRange(0, len(checks)-1).Draw(t, "family")](t) })
}

// FuzzLayoutText gives any text to the readers of expressions and of meshes.
func FuzzLayoutText(f *testing.F) {
	for _, seed := range []string{
		"(4,(2,2)):(1,(4,16))", "(_4, 2,):(_1,8)", "composition((4,2):(1,8), 2:2)", "padded(5x7, 2x4)",
		"logical_divide((4,4):(4,1), complement(2:2, 4))", "logical_product(4:2, (2,3):(3,1))",
		"replace(append(flatten(4), 2:0), 1, right_inverse((2,4):(4,1)))", "coordinate(padded(5,7,2,4), 47)",
		"(1048576,1048576,2):(1048577,1048576,4611681620380876799)", "complement(2:3, 4611686018427387903)",
		"cta=4,thread=128(2,2,warp=4,lane=32)[1,0,2:4]", "cta=4[2] / thread=128((4,32)):((32,1))[-1]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := layout.Evaluate(text)
		if l, isLayout := value.(layout.Layout); err == nil && isLayout {
			checkEvaluated(t, l)
		}
		if m, err := mesh.Parse(text); err == nil {
			if _, err := mesh.New(m.Levels()...); err != nil || !m.Covers(m) {
				t.Fatalf("%v is not a lawful mesh: %v", m, err)
			}
			if tile, err := smallTile(m); err == nil && tile.RankAt(model.Index(tile.Len()-1)) < tile.Root() {
				t.Fatalf("the tile %v of %v overflows", tile, m)
			}
		}
	})
}

// smallTile leaves out large meshes, whose strides may have to be enumerated.
func smallTile(m mesh.Mesh) (model.Tile, error) {
	points := 1.0
	for _, level := range m.Levels() {
		for _, axis := range level.Axes {
			points *= float64(axis.Extent)
		}
	}
	if points > 1<<16 {
		return model.Tile{}, errors.New("too large")
	}
	return m.Tile()
}

func checkEvaluated(t *testing.T, l layout.Layout) {
	if back, err := layout.Parse(l.String()); err != nil || !reflect.DeepEqual(back, l) {
		t.Fatalf("%v is read back as %v: %v", l, back, err)
	}
	if pair := (catalogue.LayoutPair{A: l}); l.Size() <= 4096 && pair.Validate() == nil {
		if findings := catalogue.LayoutShapeLaws().Check(pair); len(findings) > 0 {
			t.Fatal(findings)
		}
	} else if c, _ := l.Collision(); c != nil {
		first, firstErr := l.Crd2Idx(c.First)
		second, secondErr := l.Crd2Idx(c.Second)
		if errors.Join(firstErr, secondErr) != nil || first != second || c.First.String() == c.Second.String() {
			t.Fatalf("%v and %v do not collide in %v", c.First, c.Second, l)
		}
	}
}
