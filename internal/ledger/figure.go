package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	wholeTraceEvents = 40 // a trace up to this long is drawn whole
	faultsDrawn      = 8
	neighboursDrawn  = 4 // on each side of a fault, in its rank's own order
)

// Sequence draws the events at fault among their neighbours.
func (l *Ledger) Sequence(faults ...Ref) []spec.Moment {
	faults = faults[:min(len(faults), faultsDrawn)]
	shown := l.neighbourhood(faults)
	depths, cycle := l.Causality()
	switch timed := !slices.ContainsFunc(shown, func(ref Ref) bool { return !l.At(ref).HasBegin || !l.At(ref).HasEnd }); {
	case timed:
		slices.SortStableFunc(shown, func(a, b Ref) int {
			return cmp.Or(cmp.Compare(l.instant(a), l.instant(b)), cmp.Compare(depths[a], depths[b]))
		})
	case cycle == nil:
		slices.SortStableFunc(shown, func(a, b Ref) int { return cmp.Compare(depths[a], depths[b]) })
	}
	moments := make([]spec.Moment, len(shown))
	for i, ref := range shown {
		e := *l.At(ref)
		moments[i] = spec.Moment{Rank: e.Rank, Label: l.Describe(ref) + Times(e.Span), Fault: slices.Contains(faults, ref)}
		if e.Action == model.Send {
			moments[i].To = &e.Peer
		}
	}
	return moments
}

// instant places a span by the end that bounds what a rank can know: when it gives, or when it has got.
func (l *Ledger) instant(ref Ref) int64 {
	if e := l.At(ref); e.Action == model.Receive || e.Action == model.Finish {
		return e.End
	}
	return l.At(ref).Begin
}

// neighbourhood returns, in the trace's order, what the ranks at fault did just before and after, and
// the other end of each message among that.
func (l *Ledger) neighbourhood(faults []Ref) []Ref {
	shown := slices.Clone(faults)
	if len(l.Events) <= wholeTraceEvents {
		for ref := range Ref(len(l.Events)) {
			shown = append(shown, ref)
		}
	}
	for _, fault := range faults {
		if log := l.logs[l.At(fault).Rank]; log != nil {
			at, _ := slices.BinarySearch(log.Events, fault)
			shown = append(shown, log.Events[max(at-neighboursDrawn, 0):min(at+neighboursDrawn+1, len(log.Events))]...)
		}
	}
	for _, ref := range shown {
		if l.Partner[ref] != None {
			shown = append(shown, l.Partner[ref])
		}
	}
	slices.Sort(shown)
	return slices.Compact(shown)
}

// Times writes a span as " at 3..4", or not at all.
func Times(s model.Span) string {
	switch {
	case s.HasBegin && s.HasEnd:
		return fmt.Sprintf(" at %d..%d", s.Begin, s.End)
	case s.HasBegin:
		return fmt.Sprintf(" from %d", s.Begin)
	case s.HasEnd:
		return fmt.Sprintf(" by %d", s.End)
	}
	return ""
}

// Places says where the first few of some events are.
func (l *Ledger) Places(events ...Ref) []spec.Place {
	var places []spec.Place
	for _, ref := range events[:min(len(events), faultsDrawn)] {
		places = append(places, spec.Place{Rank: l.At(ref).Rank, Event: new(int(ref)), Line: l.At(ref).Line})
	}
	return places
}
