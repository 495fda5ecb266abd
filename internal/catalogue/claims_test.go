package catalogue

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/spec"
)

func TestRefutedClaimsGetAPicture(t *testing.T) {
	report := sweep.Run(t.Context(), "verify", claimSweeps(), sweep.Options{})
	for _, result := range report.Results {
		if result.Verdict != spec.Refuted || result.Figure == nil || len(result.Figure.Grid.Arrows) == 0 {
			t.Errorf("%+v has no picture", result)
		}
	}
}
