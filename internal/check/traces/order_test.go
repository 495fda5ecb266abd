package traces_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestImpossibleTraces(t *testing.T) {
	const early = "0 start =1 @A; 0 finish =3 @B; 0 send 1 @C; 1 receive 0 @D; 1 start =2 @E; 1 finish =3 @F"
	timed := func(spans ...string) model.Trace {
		text := early
		for i, span := range spans {
			text = strings.Replace(text, "@"+string(rune('A'+i)), "@"+span, 1)
		}
		return tracetest.Of(model.AllReduce, 2, 1, text)
	}
	const tooSoon = "rank 0 has its result before rank 1 gives an input that it needs: rank 0 finishes round 0 with 3 (line 2), " +
		"then rank 0 sends a message to rank 1 in round 0 (line 3), then rank 1 receives a message from rank 0 in round 0 (line 4), " +
		"then rank 1 starts round 0 with 2 (line 5)"
	for name, c := range map[string]struct {
		trace model.Trace
		want  spec.Verdict
		says  string
	}{
		"untimed":    {timed("..", "..", "..", "..", "..", ".."), spec.Violated, tooSoon},
		"one tick":   {timed("0..9", "0..9", "0..9", "0..9", "0..9", "0..9"), spec.Violated, tooSoon},
		"overlapped": {timed("0..0", "1..5", "2..6", "3..7", "4..8", "9..9"), spec.Inconclusive, tooSoon + "; but some of those calls overlap"},
		"part timed": {tracetest.Of(model.Broadcast, 2, 1, "0 start =7; 0 send 1 @90..91; 0 finish; 1 receive 0; 1 finish =7 @5..6"),
			spec.Violated, "the first begins at 90 and the last ends at 6"},
		"rounds crossed without a message": {tracetest.Of(model.AllReduce, 2, 2,
			"0 start =1; 0 finish =2; 0 start r1 =1; 0 finish r1 =2; 1 start r1 =1; 1 finish r1 =2; 1 start =1; 1 finish =2"),
			spec.Violated, "has its result before"},
		"a scan's first member need not wait": {tracetest.Of(model.Scan, 2, 1,
			"0 start =1 @1..1; 0 finish =1 @2..2; 0 send 1 @3..3; 1 receive 0 @4..4; 1 start =2 @5..5; 1 finish =3 @6..6"), spec.Holds, ""},
		"but its last must": {tracetest.Of(model.Scan, 2, 1,
			"1 start =2; 1 finish =3; 1 send 0; 0 receive 1; 0 start =1; 0 finish =1"), spec.Violated, "rank 1 has its result before rank 0"},
		"an exchange that is logged on completion": {tracetest.Of(model.AllReduce, 2, 1,
			"0 start =1; 0 receive 1 @1..3; 0 finish =3; 0 send 1 @2..4; 1 start =2; 1 receive 0 @1..3; 1 finish =3; 1 send 0 @2..4"),
			spec.Holds, ""},
		"look-alikes that pair up by time": {withMessages("0 send 1 =1 @5..9; 0 send 1 =1 @1..9; 1 receive 0 =1 @2..3; 1 receive 0 =1 @6..7"),
			spec.Holds, ""},
	} {
		findings := traces.Judge(t.Context(), c.trace).Findings
		against := findings.Against(spec.TraceHappensBefore)
		if against.Verdict() != c.want || !strings.Contains(against.String(), c.says) || c.want == spec.Holds && len(findings) > 0 {
			t.Errorf("%s: got %s, want %s with %q", name, findings, c.want, c.says)
		}
	}
}

// needs says, without the table, whether one rank's result is made from another's input. The root is rank 0.
func needs(op model.Op, rank, giver model.Rank) bool {
	switch op {
	case model.Broadcast, model.Scatter:
		return giver == 0
	case model.Reduce, model.Gather:
		return rank == 0
	case model.Scan:
		return giver <= rank
	case model.ExclusiveScan:
		return giver < rank
	}
	return true
}

// lawfulRun simulates some rounds with a few messages, one event at each instant.
func lawfulRun(random *rand.Rand) model.Trace {
	ops := model.Collectives()
	ranks := 2 + random.IntN(2)
	trace := tracetest.Of(ops[random.IntN(len(ops))], ranks, model.Round(1+random.IntN(2)), "")
	started := make([]model.Round, ranks)
	finished := make([]model.Round, ranks)
	var inFlight []model.Event
	unsent := random.IntN(5)
	for unsent > 0 || len(inFlight) > 0 || slices.Min(finished) < trace.Rounds {
		rank := model.Rank(random.IntN(ranks))
		e := model.Event{Rank: rank, Action: model.Action(random.IntN(4))}
		ready := finished[rank] < started[rank]
		for giver := range model.Rank(ranks) {
			ready = ready && (!needs(trace.Op, rank, giver) || started[giver] > finished[rank])
		}
		switch {
		case e.Action == model.Start && started[rank] < trace.Rounds:
			e.Round = started[rank]
			started[rank]++
		case e.Action == model.Finish && ready:
			e.Round = finished[rank]
			finished[rank]++
		case e.Action == model.Send && unsent > 0:
			unsent--
			e.Peer = model.Rank(random.IntN(ranks))
			e.Value = model.Value(fmt.Sprint(random.IntN(2)))
			inFlight = append(inFlight, model.Event{Rank: e.Peer, Action: model.Receive, Peer: rank, Value: e.Value})
		case e.Action == model.Receive && len(inFlight) > 0:
			i := random.IntN(len(inFlight))
			e = inFlight[i]
			inFlight = slices.Delete(inFlight, i, i+1)
		default:
			continue
		}
		now := int64(len(trace.Events))
		e.Span = model.During(now, now)
		trace.Events = append(trace.Events, e)
	}
	return trace
}

// mutate moves a few events within their ranks' logs. The instants stay where they were.
func mutate(random *rand.Rand, events []model.Event) {
	for moves := random.IntN(4); moves > 0; moves-- {
		i := random.IntN(len(events))
		for j := i + 1; j < len(events); j++ {
			if events[j].Rank == events[i].Rank && random.IntN(2) == 0 {
				events[i].Span, events[j].Span = events[j].Span, events[i].Span
				events[i], events[j] = events[j], events[i]
				break
			}
		}
	}
}

// clocks are the ways in which a run is timed. Only the last two let calls overlap or leave out values.
var clocks = []struct {
	name  string
	stamp func(*rand.Rand, *model.Event)
}{
	{"exact", func(*rand.Rand, *model.Event) {}},
	{"untimed", func(_ *rand.Rand, e *model.Event) { e.Span = model.Span{} }},
	{"coarse", func(_ *rand.Rand, e *model.Event) { e.Span = model.During(e.Begin/8, e.End/8) }},
	{"part timed", func(random *rand.Rand, e *model.Event) {
		e.HasBegin = random.IntN(2) == 0
		e.HasEnd = random.IntN(2) == 0
	}},
	{"wide", func(random *rand.Rand, e *model.Event) {
		e.Span = model.During(e.Begin-random.Int64N(3), e.End+random.Int64N(3))
	}},
	{"bare", func(random *rand.Rand, e *model.Event) {
		e.Span = model.Span{}
		if e.Action == model.Receive && random.IntN(2) == 0 {
			e.Value = ""
		}
	}},
}

// mustFollow says whether the log orders two events of one rank, at positions i < j of that rank's log.
func mustFollow(log []model.Event, i, j int) bool {
	for cut := i + 1; cut <= j; cut++ {
		crossed := false
		for _, a := range log[:cut] {
			for _, b := range log[cut:] {
				crossed = crossed || a.HasEnd && b.HasBegin && b.Begin < a.End
			}
		}
		if !crossed {
			return true
		}
	}
	a, b := log[i], log[j]
	exchange := a.Action != model.Start && a.Action != model.Finish && b.Action != model.Start && b.Action != model.Finish
	return j == i+1 && (a.Latest() <= b.Earliest() || b.Latest() < a.Earliest() || a.Span == b.Span && !exchange)
}

// possible searches for one order of all events, and for a send for each receive.
func possible(trace model.Trace) bool {
	events := slices.Clone(trace.Events)
	slices.SortStableFunc(events, func(a, b model.Event) int { return int(a.Rank - b.Rank) })
	before := make([]uint32, len(events))
	for j, e := range events {
		first := slices.IndexFunc(events, func(other model.Event) bool { return other.Rank == e.Rank })
		log := slices.DeleteFunc(slices.Clone(events), func(other model.Event) bool { return other.Rank != e.Rank })
		for i, other := range events {
			own := other.Rank == e.Rank && i < j && mustFollow(log, i-first, j-first)
			needed := other.Action == model.Start && e.Action == model.Finish && other.Round == e.Round &&
				needs(trace.Op, e.Rank, other.Rank)
			if own || needed {
				before[j] |= 1 << i
			}
		}
	}
	type state struct{ done, taken uint32 }
	failed := map[state]bool{}
	var search func(s state, now int64) bool
	search = func(s state, now int64) bool { // now is the latest begin in s.done, so it adds nothing to the state
		if s.done == 1<<len(events)-1 || failed[s] {
			return !failed[s]
		}
		for j, e := range events {
			if s.done&(1<<j) != 0 || before[j]&^s.done != 0 || e.Latest() < now {
				continue
			}
			then := max(now, e.Earliest())
			if e.Action != model.Receive && search(state{s.done | 1<<j, s.taken}, then) {
				return true
			}
			for i, send := range events {
				fits := e.Action == model.Receive && send.Action == model.Send && send.Rank == e.Peer && send.Peer == e.Rank &&
					(e.Value == "" || e.Value == send.Value)
				if fits && (s.done&^s.taken)&(1<<i) != 0 && search(state{s.done | 1<<j, s.taken | 1<<i}, then) {
					return true
				}
			}
		}
		failed[s] = true
		return false
	}
	return search(state{}, math.MinInt64)
}

func TestHappensBeforeAgreesWithASearch(t *testing.T) {
	const runs = 10_000
	random := rand.New(rand.NewPCG(1, 2))
	seen := map[string]int{}
	for run := range runs {
		trace := lawfulRun(random)
		mutate(random, trace.Events)
		clock := clocks[run%len(clocks)]
		for i := range trace.Events {
			clock.stamp(random, &trace.Events[i])
		}
		findings, _ := traces.Audit(trace)
		got := findings.Against(spec.TraceHappensBefore).Verdict()
		seen[fmt.Sprint(clock.name, " ", got)]++
		if got == spec.Inconclusive && (clock.name == "wide" || clock.name == "bare") {
			continue
		}
		if want := map[bool]spec.Verdict{true: spec.Holds, false: spec.Violated}[possible(trace)]; got != want {
			t.Fatalf("run %d, %s, %s: want %s, got %q on %+v", run, clock.name, trace.Op, want, findings, trace.Events)
		}
	}
	t.Log(seen)
	for _, clock := range clocks {
		count := func(verdict spec.Verdict) int { return seen[fmt.Sprint(clock.name, " ", verdict)] }
		if count(spec.Holds) < 100 || count(spec.Violated) < 100 || count(spec.Inconclusive) > 100 {
			t.Errorf("the verdicts of %s runs are lopsided: %v", clock.name, seen)
		}
	}
}
