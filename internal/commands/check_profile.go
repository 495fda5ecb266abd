package commands

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/spec"
)

// runName is what the profiles of one run share: PREFIX of PREFIX.RANK.prof.
func runName(source formats.Source) string {
	return strings.TrimRight(strings.TrimSuffix(source.Name, filepath.Ext(source.Name)), "0123456789")
}

func addProfile(runs [][]formats.Source, source formats.Source) [][]formats.Source {
	for i, run := range runs {
		if runName(run[0]) == runName(source) {
			runs[i] = append(run, source)
			return runs
		}
	}
	return append(runs, []formats.Source{source})
}

func (c Checker) checkProfiles(run []formats.Source, given []string) ([]spec.Result, error) {
	traffic, err := formats.ReadTraffic(run, c.Header)
	if err != nil {
		return nil, err
	}
	laws := c.Laws.Among(cast.Laws(traffic.Op, c.Listing))
	if len(laws) == 0 {
		return nil, check.ErrNoLaw
	}
	findings := cast.Traffic(traffic)
	figure := figure.Traffic(traffic, findings)
	findings.Add(spec.Finding{Law: spec.CastCausal, Kind: "unordered", Unsure: true,
		Message: "a profile does not record the order of messages"})
	return findings.Results(laws, spec.Result{
		Subject: runName(run[0]) + "*.prof", Evidence: spec.Observed, Cases: 1,
		Replay: c.replay(pathsOf(run, given)), Figure: figure,
		Counterexample: check.JSON(map[string]any{"ranks": traffic.Members.Len(), "op": traffic.Op, "root": traffic.Root}),
	}), nil
}

// pathsOf names a run's files, or their folder if that is what was given: a run may have thousands.
func pathsOf(run []formats.Source, given []string) []string {
	folder := filepath.Dir(run[0].Name)
	if i := slices.IndexFunc(given, func(path string) bool { return filepath.Clean(path) == folder }); i >= 0 {
		return given[i : i+1]
	}
	var paths []string
	for _, source := range run {
		paths = append(paths, source.Name)
	}
	return paths
}
