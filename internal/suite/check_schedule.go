package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/invariants"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// checkSchedules gives a result for each law that a schedule breaks, and one for each law over all
// the schedules that keep it.
func (c Checker) checkSchedules(ctx context.Context, source formats.Source) ([]spec.Result, error) {
	type failure struct {
		spec.Result
		nth, line int
	}
	var failures []failure
	kept, count, unchecked := map[spec.Law]int64{}, 0, 0
	err := formats.ReadSchedules(source, c.Header, func(s model.Schedule, line int) {
		if count++; c.Only > 0 && count != c.Only {
			return
		}
		if ctx.Err() != nil {
			unchecked++
			return
		}
		for _, result := range JudgeSchedule(s, c.Listing, c.Laws) {
			if result.Verdict == spec.Holds {
				kept[result.Law]++
			} else {
				failures = append(failures, failure{result, count, line})
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if c.Only > count {
		return nil, fmt.Errorf("%s: --only %d is past its last schedule, number %d", source.Name, c.Only, count)
	}
	var results []spec.Result
	for _, law := range spec.Laws() {
		if kept[law] > 0 {
			results = append(results, spec.Result{
				Law: law, Subject: source.Name, Verdict: spec.Holds, Evidence: spec.Observed, Cases: kept[law],
			})
		}
	}
	for _, f := range failures {
		f.Subject, f.Replay = source.Name, c.replay([]string{source.Name})
		if count > 1 {
			f.Subject = fmt.Sprintf("%s:%d", source.Name, f.line)
		}
		if count > 1 && c.Only == 0 {
			f.Replay = c.replay([]string{source.Name}, "--only", strconv.Itoa(f.nth))
		}
		results = append(results, f.Result)
	}
	if unchecked > 0 {
		results = append(results, spec.Result{
			Law: spec.CastReachable, Subject: source.Name, Verdict: spec.Inconclusive, Evidence: spec.Observed,
			Message: fmt.Sprintf("%v with %d of its schedules not checked", context.Cause(ctx), unchecked),
		})
	}
	return results, nil
}

// JudgeSchedule gives a result, without subject or replay command, for each chosen law on a schedule.
func JudgeSchedule(s model.Schedule, listing invariants.Listing, laws spec.Filter) []spec.Result {
	findings := invariants.Cast(s, listing)
	base := spec.Result{Evidence: spec.Observed, Cases: 1}
	if len(findings) > 0 {
		base.Counterexample, base.Figure = scheduleCounterexample(s), ScheduleFigure(s, findings)
	}
	return findings.Results(laws.Among(invariants.CastLaws(s.Op, listing)), base)
}

// maxStoredItems keeps a large file out of its own report.
const maxStoredItems = 256

func scheduleCounterexample(s model.Schedule) json.RawMessage {
	keys := map[string]any{"op": s.Op, "down": s.Down, "entries": append([]model.Rank{}, s.Entries...)}
	if tile, ok := s.Members.(model.Tile); ok {
		keys["tile"] = tile
	} else if s.Members.Len() <= maxStoredItems {
		keys["ranks"] = slices.Collect(model.Group{Members: s.Members}.Live())
	}
	if s.Down.Len() > maxStoredItems {
		keys["down"] = s.Down.String()
	}
	if len(s.Steps) <= maxStoredItems {
		keys["steps"] = append([]model.Step{}, s.Steps...)
	}
	return toJSON(keys)
}
