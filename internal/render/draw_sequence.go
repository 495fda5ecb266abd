package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxSequenceRows = 120
	maxLifelines    = 9
	maxMomentChars  = 500
	// maxNarrowName is the longest name that fits across a lifeline on a phone.
	maxNarrowName = 4
)

// lifelines are the columns of a sequence diagram.
type lifelines struct {
	ranks []model.Rank
	// shared is set if one more, after those, stands for all other ranks.
	shared bool
}

// lifelinesOf picks the ranks that get a lifeline of their own: those at fault, then those that act last.
func lifelinesOf(moments []spec.Moment) (l lifelines) {
	for _, faultsOnly := range []bool{true, false} {
		for _, moment := range slices.Backward(moments) {
			for _, rank := range []*model.Rank{&moment.Rank, moment.To} {
				switch {
				case moment.Kind == spec.MomentGap || faultsOnly && !moment.Fault:
				case rank == nil || slices.Contains(l.ranks, *rank):
				case len(l.ranks) < maxLifelines:
					l.ranks = append(l.ranks, *rank)
				default:
					l.shared = true
				}
			}
		}
	}
	slices.Sort(l.ranks)
	return l
}

func (l lifelines) count() int {
	if l.shared {
		return len(l.ranks) + 1
	}
	return len(l.ranks)
}

func (l lifelines) of(rank model.Rank) int {
	if i := slices.Index(l.ranks, rank); i >= 0 {
		return i
	}
	return len(l.ranks)
}

// callerOf returns the name of the process outside a mesh that a rank stands for, if it does.
func callerOf(moments []spec.Moment, rank model.Rank) string {
	for _, moment := range moments {
		if moment.Rank == rank {
			return moment.Caller
		}
		if moment.To != nil && *moment.To == rank {
			return moment.ToCaller
		}
	}
	return ""
}

// sequence draws a run: a lifeline for each rank, time going down, and each moment in words at the side.
// It is HTML and not a drawing, so that the words wrap to any window. Where the events come from a file,
// rows have the line numbers that the findings give.
func (m *markup) sequence(sequence []spec.Moment, omitted int) {
	sequence = withoutRepeatedFinding(sequence)
	moments, before := aroundFault(sequence, maxSequenceRows)
	lanes := lifelinesOf(moments)
	byLine := slices.ContainsFunc(moments, func(moment spec.Moment) bool { return moment.Line > 0 })
	m.add(`<figure class="sequence" style="--lanes:%v">`, lanes.count())
	if left := omitted + len(sequence) - len(moments); left > 0 {
		m.add(`<p class="excerpt">An excerpt around what goes wrong. Not drawn: %v.</p>`, words.Count(left, "other event"))
	}
	m.lifelineHeads(lanes, moments, byLine)
	m.add("<ol>")
	crashed := map[int]bool{}
	for i, moment := range moments {
		number := fmt.Sprint(before + i + 1)
		if byLine && moment.Line == 0 {
			number = ""
		} else if byLine {
			number = fmt.Sprint(moment.Line)
		}
		m.moment(moment, number, lanes, crashed)
		if lane := lanes.of(moment.Rank); moment.Kind == spec.MomentCrash && lane < len(lanes.ranks) {
			crashed[lane] = true
		}
	}
	m.add("</ol><figcaption>The run goes down the page.")
	if slices.ContainsFunc(moments, func(moment spec.Moment) bool { return moment.Fault }) {
		m.add(" Shaded rows are where it goes wrong.")
	}
	if slices.ContainsFunc(moments, func(moment spec.Moment) bool { return moment.Kind == spec.MomentLost }) {
		m.add(" A message that ends in ✕ is not received.")
	}
	if len(crashed) > 0 {
		m.add(" A lifeline is dotted after its rank crashes.")
	}
	m.add("</figcaption></figure>\n")
}

// withoutRepeatedFinding drops a last row that only states the finding, if other rows show where it is.
func withoutRepeatedFinding(sequence []spec.Moment) []spec.Moment {
	events, last := sequence[:len(sequence)-1], sequence[len(sequence)-1]
	if last.Kind == spec.MomentFinding && slices.ContainsFunc(events, func(moment spec.Moment) bool { return moment.Fault }) {
		return events
	}
	return sequence
}

func (m *markup) lifelineHeads(lanes lifelines, moments []spec.Moment, byLine bool) {
	heading := "#"
	if byLine {
		heading = "line"
	}
	m.add(`<div class="heads"><span class="number">%v</span><span class="lanes">`, heading)
	for _, rank := range lanes.ranks {
		caller := callerOf(moments, rank)
		name, class := cmp.Or(caller, fmt.Sprint(rank)), ""
		if cells(name) > maxNarrowName {
			class = "long"
		}
		m.add(`<span><b class="%v">`, class)
		if caller == "" {
			m.add("<small>rank </small>")
		}
		m.add("%v</b></span>", name)
	}
	if lanes.shared {
		m.add("<span><b>rest</b></span>")
	}
	m.add("</span></div>")
}

func (m *markup) moment(moment spec.Moment, number string, lanes lifelines, crashed map[int]bool) {
	class, text := "", tell(spec.Moment{Rank: moment.Rank, Caller: moment.Caller, Label: moment.Label})
	if moment.Fault {
		class = "fault"
	}
	switch moment.Kind {
	case spec.MomentGap:
		class, text = "omitted", moment.Label
	case spec.MomentFinding:
		number, text = "", moment.Label
	}
	m.add(`<li class="%v"><span class="number">%v</span><span class="lanes" aria-hidden="true">`, class, number)
	for lane := range lanes.count() {
		if crashed[lane] || moment.Kind == spec.MomentGap {
			m.add(`<i class="dotted"></i>`)
		} else {
			m.add("<i></i>")
		}
	}
	if moment.Kind != spec.MomentGap {
		m.momentMarks(moment, lanes)
	}
	m.add("</span><span class=\"told\">%v</span></li>\n", words.Clip(text, maxMomentChars))
}

// momentMarks draws a dot where a moment happens, and the arrow of its message. A lost one stops short.
func (m *markup) momentMarks(moment spec.Moment, lanes lifelines) {
	from := lanes.of(moment.Rank)
	to := from
	if moment.To != nil {
		to = lanes.of(*moment.To)
	}
	mark, fate := "dot", "arrives"
	span := float64(max(to-from, from-to))
	switch moment.Kind {
	case spec.MomentCrash:
		mark = "crash"
	case spec.MomentLost:
		fate, span = "lost", max(span-0.5, 0.4)
	}
	switch {
	case to < from:
		m.add(`<b class="message leftward %v" style="--at:%v;--span:%v"></b>`, fate, float64(from)-span, span)
	case span > 0:
		m.add(`<b class="message rightward %v" style="--at:%v;--span:%v"></b>`, fate, from, span)
	}
	m.add(`<b class="%v" style="--at:%v"></b>`, mark, from)
}
