package tiletest

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/spec"
)

// conform tests an implementation in this process.
func conform(t testing.TB, handler conformance.Handler, options conformance.Options) {
	t.Helper()
	found, err := conformance.Run(t.Context(), handler, options)
	if err != nil {
		t.Errorf("tilecheck: %v", err)
		return
	}
	if found.Verdict == spec.Inconclusive {
		t.Errorf("tilecheck cannot tell: some laws are open, or no case was answered")
	}
	for _, note := range found.Notes {
		t.Logf("tilecheck: %s", note)
	}
	fail(t, found.Results)
}

// fail reports each result that is no pass.
func fail(t testing.TB, results []spec.Result) {
	t.Helper()
	for _, result := range results {
		if result.Verdict != spec.Violated && result.Verdict != spec.Inconclusive || result.Follows != "" {
			continue
		}
		var lines []string
		for _, finding := range result.Findings {
			lines = append(lines, finding.String())
		}
		if lines == nil {
			lines = []string{result.Message}
		}
		t.Errorf("%s is %s\n%s", result.Law, result.Verdict, strings.Join(lines, "\n"))
	}
}
