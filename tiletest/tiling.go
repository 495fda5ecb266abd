package tiletest

import (
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	everyShapeUpTo = 64
	sampledCasts   = 1000
)

// TestTiling holds a tiling to the tiling laws, and the schedules that it gives to the cast laws:
// on every shape of up to 64 members, and then on sampled tiles, failures and roots.
func TestTiling(t testing.TB, tiling model.Tiling, options ...Option) {
	t.Helper()
	s := settingsOf(options)
	for tile := range gen.Shapes(min(s.maxMembers, everyShapeUpTo)) {
		if !checkTiling(t, tiling, gen.Cast{Tile: tile}) {
			return
		}
	}
	casts := s.casts()
	for i := range sampledCasts {
		if !checkTiling(t, tiling, casts.Example(sweep.CaseSeed(s.seed, "tiling", i))) {
			return
		}
	}
}

// FuzzTiling is [TestTiling] for go test -fuzz.
func FuzzTiling(f *testing.F, tiling model.Tiling, options ...Option) {
	settingsOf(options).fuzz(f, func(t *testing.T, c gen.Cast) { checkTiling(t, tiling, c) })
}

// checkTiling stops at the first group of laws that fails, because the later ones rest on it.
func checkTiling(t testing.TB, tiling model.Tiling, c gen.Cast) (holds bool) {
	t.Helper()
	c.Tiling = gen.Named{Tiling: named{tiling}}
	for _, property := range []sweep.Property[gen.Cast]{
		catalogue.TilingLaws(), catalogue.CastLaws(), catalogue.JaggedLaw(), catalogue.ReshapeLaw(),
	} {
		var tally sweep.Tally
		property.Try(c, &tally)
		for _, law := range spec.Laws() {
			if result, failed := tally.Results[law]; failed {
				fail(t, []spec.Result{result})
			}
		}
		if len(tally.Results) > 0 {
			return false
		}
	}
	return true
}

// named stands for the user's tiling in messages, whatever its fields hold.
type named struct{ model.Tiling }

func (named) String() string { return "(yours)" }
