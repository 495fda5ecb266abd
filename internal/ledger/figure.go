package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	wholeTraceEvents = 40 // a trace up to this long is drawn whole, and an excerpt aims for no more
	faultsDrawn      = 20
	placesKept       = 8
	neighboursDrawn  = 4 // on each side of a fault, in its rank's own order
)

// Figure draws some events among their neighbours, and marks each event in the picture that is among faults.
func (l *Ledger) Figure(around, faults []Ref) *spec.Figure {
	l = l.withChangedMessages()
	around = around[:min(len(around), faultsDrawn)]
	shown := l.neighbourhood(around, neighboursDrawn)
	for reach := neighboursDrawn - 1; reach >= 0 && len(shown) > wholeTraceEvents; reach-- {
		shown = l.neighbourhood(around, reach)
	}
	depths, cycle := l.Causality()
	switch {
	case !slices.ContainsFunc(shown, l.LacksTimes):
		slices.SortStableFunc(shown, func(a, b Ref) int {
			return cmp.Or(cmp.Compare(l.instant(a), l.instant(b)), cmp.Compare(depths[a], depths[b]))
		})
	case cycle == nil:
		slices.SortStableFunc(shown, func(a, b Ref) int { return cmp.Compare(depths[a], depths[b]) })
	}
	figure := &spec.Figure{OmittedMoments: len(l.Events) - len(shown)}
	for _, ref := range shown {
		moment := l.moment(ref)
		moment.Fault = slices.Contains(faults, ref)
		figure.Sequence = append(figure.Sequence, moment)
	}
	return figure
}

func (l *Ledger) moment(ref Ref) spec.Moment {
	e := *l.At(ref)
	moment := spec.Moment{Rank: e.Rank, Label: l.Describe(ref) + Times(e.Span), Line: e.Line}
	moment.Begin, moment.End = Ends(e.Span)
	if e.Action == model.Send {
		moment.To = &e.Peer
		if !l.arrives(ref) {
			moment.Kind = spec.MomentLost
		}
	}
	return moment
}

// withChangedMessages returns a copy that also pairs the ends that [Ledger.Changed] yields.
func (l *Ledger) withChangedMessages() *Ledger {
	paired := *l
	paired.Partner = slices.Clone(l.Partner)
	for _, link := range l.Links {
		for send, receive := range l.Changed(link) {
			paired.join(send, receive)
		}
	}
	return &paired
}

// arrives reports whether a send has a receive.
func (l *Ledger) arrives(send Ref) bool {
	if l.Partner[send] != None {
		return true
	}
	sent := l.At(send)
	return slices.ContainsFunc(l.Strays, func(ref Ref) bool { // strays are on no link
		e := l.At(ref)
		return e.Action == model.Receive && e.Rank == sent.Peer && e.Peer == sent.Rank && e.Round == sent.Round
	})
}

// Ends returns the ends of a span that are known.
func Ends(s model.Span) (begin, end *int64) {
	if s.HasBegin {
		begin = &s.Begin
	}
	if s.HasEnd {
		end = &s.End
	}
	return begin, end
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
func (l *Ledger) neighbourhood(faults []Ref, reach int) []Ref {
	shown := slices.Clone(faults)
	if len(l.Events) <= wholeTraceEvents {
		for ref := range Ref(len(l.Events)) {
			shown = append(shown, ref)
		}
	}
	for _, fault := range faults {
		if log := l.logs[l.At(fault).Rank]; log != nil {
			at, _ := slices.BinarySearch(log.Events, fault)
			shown = append(shown, log.Events[max(at-reach, 0):min(at+reach+1, len(log.Events))]...)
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
	for _, ref := range events[:min(len(events), placesKept)] {
		places = append(places, spec.Place{Rank: l.At(ref).Rank, Event: new(int(ref)), Line: l.At(ref).Line})
	}
	return places
}
