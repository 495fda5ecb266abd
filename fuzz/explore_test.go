package fuzz

import (
	"bytes"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/storyfile"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzExplore uses each input to pick a random program, on which the reduced and the unreduced search
// must agree. It also reads the input as a saved story, whose moves may be anything, and replays it.
func FuzzExplore(f *testing.F) {
	addFiles(f, "testdata/frozen/story-1*.json")
	protocol := explore.Reliable{Plan: tiling.Plan{Tile: testkit.Must(model.RowMajor(2, 2)), Tiling: tiling.Block{}}, Rounds: 2}
	f.Fuzz(func(t *testing.T, data []byte) {
		seed := uint64(sweep.CaseSeed(0, string(data), 0))
		if findings := catalogue.CrossCheckRandom(seed); len(findings) > 0 {
			t.Fatalf("seed %d: %v", seed, findings)
		}
		source, err := files.Decode("story.json", bytes.NewReader(data), 0)
		if err != nil {
			return
		}
		story, err := storyfile.Read(source)
		if err != nil {
			return
		}
		p, options := catalogue.RandomExploration(seed)
		if result, err := explore.Replay(t.Context(), explore.Program{Program: p}, options, story.Counterexample); err == nil &&
			result.Verdict == spec.Holds {
			t.Fatal("one run passes a law")
		}
		faults := explore.Options{Crashes: 1, Drops: 1}
		if result, err := explore.Replay(t.Context(), protocol, faults, story.Counterexample); err == nil &&
			result.Verdict != spec.Inconclusive {
			t.Fatalf("a run of the whole protocol is %s: %s", result.Verdict, result.Message)
		}
	})
}
