package theorems

import (
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/proof"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

func TestEveryTheoremThatReportsNameIsInTheProof(t *testing.T) {
	source := string(testkit.Must(os.ReadFile(testkit.Path("spec", "proof", "Theorems.v"))))
	for _, law := range proof.Laws() {
		names := Behind(law, tiling.Block{}, tiling.Bisection{}, tiling.Fanout(3))
		if (names == nil) != (law == spec.TilingPure) {
			t.Errorf("%s has the theorems %q", law, names)
		}
		for _, name := range names {
			if !strings.Contains(source, "\nTheorem "+name+" : ") {
				t.Errorf("%s names %s, which is no theorem", law, name)
			}
		}
	}
}

func TestNoTheoremSpeaksForAnotherTiling(t *testing.T) {
	type wrapped struct{ tiling.Block }
	result := spec.Result{Law: spec.CastExactlyOnce, Verdict: spec.Holds}
	Qualify(&result, "3 shapes", wrapped{})
	if result.Evidence == spec.Proved || result.Theorems != nil {
		t.Errorf("got %+v", result)
	}
}
