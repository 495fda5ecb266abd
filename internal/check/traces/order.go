package traces

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// The kinds of contradiction.
const (
	circular     spec.Kind = "circular"
	againstClock spec.Kind = "against-clock"
)

// contradiction is a chain of events, each of which happens before the next. Either the last happens
// before the first, or it ends before the first begins.
type contradiction struct {
	kind  spec.Kind
	chain []ledger.Ref
}

// checkOrder asks whether the events can be put in one order, with an instant within its span for each.
//
// They can exactly if the happens-before graph has no cycle, and no path leads to an event that ends before
// the path's first begins. For then each event can take the latest begin among itself and all that precede
// it, with ties in topological order. TestHappensBeforeAgreesWithASearch guards this.
func (a *audit) checkOrder() {
	r := relationOf(a.Ledger)
	found := r.contradiction(r.guessed)
	doubt := ""
	if found != nil && len(r.guessed) > 0 {
		if sure := r.contradiction(nil); sure != nil {
			found = sure
		} else {
			doubt = "some messages look alike, and may pair up in another way: give them distinct values"
		}
	}
	if found == nil && len(r.overlapping) > 0 {
		found = r.cycle(r.with(slices.Concat(r.guessed, r.overlapping)), r.needs)
		doubt = "some of those calls overlap in time, and may have taken effect in another order than they are logged in"
	}
	if found == nil {
		return
	}
	stops := a.stops(found.chain)
	message := a.explain(found.kind, stops)
	if doubt != "" {
		a.findings.Add(spec.Finding{
			Law: spec.TraceHappensBefore, Kind: found.kind, Unsure: true, Message: message + "; but " + doubt,
			Places: a.Places(stops...),
		})
		return
	}
	a.blame(spec.TraceHappensBefore, found.kind, func() string { return message }, stops...)
}

func (r *relation) with(more []edge) *graph {
	return &graph{nodes: r.nodes, edges: append(slices.Clip(r.edges), more...)}
}

// contradiction returns one that follows from the graph and some more edges, or nil.
func (r *relation) contradiction(more []edge) *contradiction {
	g := r.with(more)
	successors := g.successors()
	order := g.sorted(successors)
	if len(order) < g.nodes {
		return r.cycle(g, slices.Concat(r.needs, g.edges))
	}
	const itself = node(-1)
	earliest := slices.Repeat([]int64{math.MinInt64}, g.nodes)
	because := slices.Repeat([]node{itself}, g.nodes)
	for _, n := range order {
		if r.isEvent(n) {
			e := &r.Events[n]
			if earliest[n] > e.Latest() {
				var path []node
				for ; n != itself; n = because[n] {
					path = append(path, n)
				}
				slices.Reverse(path)
				return &contradiction{againstClock, r.eventsOf(path)}
			}
			if e.Earliest() >= earliest[n] {
				earliest[n] = e.Earliest()
				because[n] = itself
			}
		}
		for _, next := range successors.of(n) {
			if earliest[n] > earliest[next] {
				earliest[next] = earliest[n]
				because[next] = n
			}
		}
	}
	return nil
}

// cycle returns a cycle through the first of some edges that is on one, or nil.
func (r *relation) cycle(g *graph, picked []edge) *contradiction {
	nodes := g.cycleThrough(picked)
	if nodes == nil {
		return nil
	}
	return &contradiction{circular, r.eventsOf(nodes)}
}

func (r *relation) isEvent(n node) bool { return int(n) < len(r.Events) }

func (r *relation) eventsOf(path []node) []ledger.Ref {
	var events []ledger.Ref
	for _, n := range path {
		if r.isEvent(n) {
			events = append(events, ledger.Ref(n))
		}
	}
	return events
}

// stops leaves out the events of a chain that only lead on to another of the same rank.
func (a *audit) stops(chain []ledger.Ref) []ledger.Ref {
	var stops []ledger.Ref
	for i, ref := range chain {
		rank := a.At(ref).Rank
		if i == 0 || i == len(chain)-1 || a.At(chain[i-1]).Rank != rank || a.At(chain[i+1]).Rank != rank {
			stops = append(stops, ref)
		}
	}
	return stops
}

// stopsShown keeps the message for a long chain short.
const stopsShown = 6

func (a *audit) explain(kind spec.Kind, stops []ledger.Ref) string {
	first := stops[0]
	last := stops[len(stops)-1]
	var told []string
	for i, ref := range stops {
		switch {
		case i < stopsShown-1 || i == len(stops)-1:
			told = append(told, a.Tell(ref))
		case i == stopsShown-1:
			told = append(told, words.Count(len(stops)-stopsShown, "more event")+" in turn")
		}
	}
	chain := strings.Join(told, ", then ")
	switch {
	case kind == againstClock:
		return fmt.Sprintf("these must happen in turn, but the first begins at %d and the last ends at %d: %s",
			a.At(first).Begin, a.At(last).End, chain)
	case a.At(first).Action == model.Finish && a.At(last).Action == model.Start && a.At(first).Round == a.At(last).Round:
		return fmt.Sprintf("rank %d has its result before rank %d gives an input that it needs: %s",
			a.At(first).Rank, a.At(last).Rank, chain)
	}
	return "these must happen in turn, and the last before the first: " + chain
}

// explainedBy folds the finding against happens-before into the first that passes a test, if there are both.
func explainedBy(findings spec.Findings, test func(spec.Finding) bool) spec.Findings {
	isOwn := func(f spec.Finding) bool { return f.Law == spec.TraceHappensBefore }
	cause := slices.IndexFunc(findings, test)
	own := slices.IndexFunc(findings, isOwn)
	if cause < 0 || own < 0 || findings[own].Unsure {
		return findings
	}
	findings[cause].Breaks = append(slices.Clip(findings[cause].Breaks), spec.TraceHappensBefore)
	return slices.DeleteFunc(findings, isOwn)
}
