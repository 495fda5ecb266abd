package layout_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/layout"
)

// hasLayout reports whether a layout has these offsets and a shape that refines the given extents.
// It tries every way to cut a first mode off.
func hasLayout(offsets, extents []int) bool {
	if len(extents) == 0 {
		return true
	}
	if extents[0] == 1 {
		return hasLayout(offsets, extents[1:])
	}
	for first := 2; first <= extents[0]; first++ {
		fits := extents[0]%first == 0
		var rest []int
		for i := 0; i < len(offsets) && fits; i++ {
			fits = offsets[i] == offsets[i-i%first]+i%first*offsets[1]
			if i%first == 0 {
				rest = append(rest, offsets[i])
			}
		}
		if fits && hasLayout(rest, append([]int{extents[0] / first}, extents[1:]...)) {
			return true
		}
	}
	return false
}

type census struct{ pairs, answerable, refused, careless int }

// compose tries every pair in which b stays below size(a).
func compose(t *testing.T, as, bs []layout.Layout) (c census) {
	tables := make([][]int, len(bs))
	for i, b := range bs {
		tables[i] = slices.Collect(b.Offsets())
	}
	for _, a := range as {
		ofA := slices.Collect(a.Offsets())
		for i, b := range bs {
			if slices.Max(tables[i]) >= len(ofA) {
				continue
			}
			want := slices.Clone(tables[i])
			for k, index := range want {
				want[k] = ofA[index]
			}
			c.pairs++
			got, err := layout.Composition(a, b)
			switch {
			case err == nil && !slices.Equal(slices.Collect(got.Offsets()), want):
				t.Fatalf("composition(%v, %v) = %v, but the offsets should be %v", a, b, got, want)
			case err == nil:
				c.answerable++
			case hasLayout(want, b.Shape().Flat()):
				c.answerable++
				c.refused++
			}
			if got, ok := gen.CarelessComposition(a, b); ok && !slices.Equal(slices.Collect(got.Offsets()), want) {
				c.careless++
			}
		}
	}
	return c
}

// TestCompositionOnAllSmallPairs also keeps the manual's table true.
func TestCompositionOnAllSmallPairs(t *testing.T) {
	manual := string(testkit.Must(os.ReadFile(testkit.Path("docs", "layouts.md"))))
	bs := gen.SmallLayouts(2, 4, 5)
	threeModes := slices.DeleteFunc(gen.SmallLayouts(3, 3, 5), func(l layout.Layout) bool { return len(l.Modes()) < 3 })
	for _, as := range [][]layout.Layout{gen.SmallLayouts(2, 6, 5), threeModes} {
		c := compose(t, as, bs)
		row := fmt.Sprintf("| %s | %s | %s (%.2f%%) | 0 | %s |", words.Number(c.pairs), words.Number(c.answerable),
			words.Number(c.refused), 100*float64(c.refused)/float64(c.answerable), words.Number(c.careless))
		if !strings.Contains(manual, row) {
			t.Errorf("docs/layouts.md lacks the row %s", row)
		}
		if testing.Short() {
			break
		}
	}
}
