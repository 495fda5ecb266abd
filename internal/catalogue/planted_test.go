package catalogue

import (
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// planted holds, for each law, a fault and what the law's own checker finds in it. Each subject adds its
// own from a file planted_*_test.go.
var planted = map[spec.Law]func(*testing.T) spec.Findings{}

// plant adds a fault that must break each of some laws.
func plant(fault func(*testing.T) spec.Findings, laws ...spec.Law) {
	for _, law := range laws {
		planted[law] = fault
	}
}

// findingsIn turns the results of a whole run back into findings.
func findingsIn(results []spec.Result) (findings spec.Findings) {
	for _, result := range results {
		if result.Verdict == spec.Violated || result.Verdict == spec.Refuted || result.Verdict == spec.Inconclusive {
			findings = append(findings,
				spec.Finding{Law: result.Law, Message: result.Message, Unsure: result.Verdict == spec.Inconclusive})
		}
	}
	return findings
}

func TestEveryLawCanFail(t *testing.T) {
	for _, law := range spec.Laws() {
		t.Run(string(law), func(t *testing.T) {
			fault := planted[law]
			if fault == nil {
				t.Fatal("no fault is planted against this law")
			}
			want := spec.Violated
			if strings.HasSuffix(string(law), "/complete") {
				want = spec.Inconclusive // evidence that is cut short is no fault of what it records
			}
			if findings := fault(t); findings.Against(law).Verdict() != want {
				t.Errorf("the law is not %s by its planted fault; the findings are %#v", want, findings)
			}
		})
	}
}

func init() {
	for _, law := range spec.Laws() {
		if law.IsClaim() {
			plant(func(t *testing.T) spec.Findings {
				options := sweep.Options{Laws: testkit.Must(spec.NewFilter(string(law)))}
				results := sweep.Run(t.Context(), "verify", Sweeps(), options).Results
				return findingsIn(slices.DeleteFunc(results, func(r spec.Result) bool { return r.Verdict != spec.Refuted }))
			}, law)
		}
	}
}

func tileOf(text string) model.Tile { return testkit.Must(model.ParseTile(text)) }

func blockOver(tile string) gen.Cast {
	return gen.Cast{Tile: tileOf(tile), Tiling: gen.Named{Tiling: tiling.Block{}}}
}
