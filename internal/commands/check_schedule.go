package commands

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A file may hold millions of failing schedules. Past these counts a failure loses its picture, and
// then is only counted, unless it is the first to break its law.
const (
	maxPicturedSchedules = 20
	maxListedSchedules   = 200
)

// place is where a schedule is in its file.
type place struct{ nth, line int }

// scheduleTally is what the schedules of one file came to.
type scheduleTally struct {
	read, unchecked, failing int
	kept, broken             map[spec.Law]int64
	listed                   []listedFailure
	unlisted                 map[spec.Law]*unlistedFailures
}

type listedFailure struct {
	spec.Result
	place
}

type unlistedFailures struct {
	first place
	count int64
}

// checkSchedules gives a result for each law that a schedule breaks, and one for each law over all
// the schedules that keep it.
func (c Checker) checkSchedules(ctx context.Context, name string, schedules files.Schedules) ([]spec.Result, error) {
	tally := scheduleTally{
		kept: map[spec.Law]int64{}, broken: map[spec.Law]int64{}, unlisted: map[spec.Law]*unlistedFailures{},
	}
	err := schedules(func(s model.Schedule, line int) {
		tally.read++
		switch {
		case c.Only > 0 && tally.read != c.Only:
		case ctx.Err() != nil:
			tally.unchecked++
		default:
			outcome := cast.Judge(s, c.Listing)
			tally.add(s, place{tally.read, line}, outcome.Findings, c.Laws.Among(outcome.Laws()))
		}
	})
	if err != nil {
		return nil, err
	}
	if c.Only > tally.read {
		return nil, fmt.Errorf("%s: --only %d is past its last schedule, number %d", name, c.Only, tally.read)
	}
	results := c.scheduleResults(name, tally)
	if tally.unchecked > 0 {
		results = append(results, spec.Result{
			Law: spec.CastReachable, Subject: name, Verdict: spec.Inconclusive, Evidence: spec.Observed,
			Message: fmt.Sprintf("%v with %d of its schedules not checked", context.Cause(ctx), tally.unchecked),
		})
	}
	return results, nil
}

func (t *scheduleTally) add(s model.Schedule, at place, findings spec.Findings, laws []spec.Law) {
	var broken []spec.Law
	novel := false
	for _, law := range laws {
		if len(findings.Against(law)) == 0 {
			t.kept[law]++
			continue
		}
		t.broken[law]++
		broken, novel = append(broken, law), novel || t.broken[law] == 1
	}
	if len(broken) == 0 {
		return
	}
	t.failing++
	if t.failing > maxListedSchedules && !novel {
		for _, law := range broken {
			if t.unlisted[law] == nil {
				t.unlisted[law] = &unlistedFailures{first: at}
			}
			t.unlisted[law].count++
		}
		return
	}
	base := spec.Result{Evidence: spec.Observed, Cases: 1, Counterexample: scheduleCounterexample(s)}
	if t.failing <= maxPicturedSchedules || novel {
		base.Figure = figure.Schedule(s, findings)
	}
	for _, result := range findings.Results(broken, base) {
		t.listed = append(t.listed, listedFailure{result, at})
	}
}

func (c Checker) scheduleResults(name string, tally scheduleTally) []spec.Result {
	replay := func(at place) string {
		if tally.read > 1 && c.Only == 0 {
			return c.replay([]string{name}, "--only", strconv.Itoa(at.nth))
		}
		return c.replay([]string{name})
	}
	var results, counted []spec.Result
	for _, law := range spec.Laws() {
		result := spec.Result{Law: law, Subject: name, Verdict: spec.Holds, Evidence: spec.Observed, Cases: tally.kept[law]}
		if result.Cases > 0 {
			results = append(results, result)
		}
		if rest := tally.unlisted[law]; rest != nil {
			result.Verdict, result.Cases, result.Replay = spec.Violated, rest.count, replay(rest.first)
			result.Message = fmt.Sprintf("also broken by %s, not listed; the first is on line %d",
				words.Count(rest.count, "more schedule"), rest.first.line)
			counted = append(counted, result)
		}
	}
	for _, f := range tally.listed {
		f.Subject, f.Replay = name, replay(f.place)
		if tally.read > 1 {
			f.Subject = fmt.Sprintf("%s:%d", name, f.line)
		}
		results = append(results, f.Result)
	}
	return append(results, counted...)
}

// judgeSchedule gives a result, without subject or replay command, for each chosen law on a schedule.
func judgeSchedule(s model.Schedule, listing cast.Listing, laws spec.Filter) []spec.Result {
	outcome := cast.Judge(s, listing)
	findings := outcome.Findings
	base := spec.Result{Evidence: spec.Observed, Cases: 1}
	if len(findings) > 0 {
		base.Counterexample, base.Figure = scheduleCounterexample(s), figure.Schedule(s, findings)
	}
	return outcome.Results(laws, base)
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
	return check.JSON(keys)
}
