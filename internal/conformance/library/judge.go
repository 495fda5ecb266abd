package library

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// The ways in which a call that returns can be wrong.
const (
	kindWrong     spec.Kind = "wrong"
	kindUnwritten spec.Kind = "unwritten"
	kindOrder     spec.Kind = "order"
	kindOverrun   spec.Kind = "overrun"
	kindChanged   spec.Kind = "changed"
)

// lawOf returns the law that a kind of failure breaks.
func (l Laws) lawOf(kind spec.Kind) spec.Law {
	switch kind {
	case kindWrong, kindUnwritten:
		return l.Result
	case kindOrder:
		return l.RankOrder
	case kindOverrun:
		return l.InBounds
	case kindChanged:
		return l.InputKept
	}
	return l.Returns
}

// judge holds what came of a call to the laws. Memories is what the call was given.
func (l Laws) judge(c Case, memories []Memory, returned Return) spec.Findings {
	if returned.Failure != nil {
		f := *returned.Failure
		f.Law = l.Returns
		f.Unsure = f.Kind == KindSetUp || f.Kind == KindLate
		return spec.Findings{f}
	}
	var findings spec.Findings
	v := c.values()
	for rank, m := range memories {
		l.judgeRank(v, rank, m, returned.Sightings[rank], &findings)
	}
	return findings
}

// judgeRank compares what one rank saw, segment by segment, with what it should have.
func (l Laws) judgeRank(v values, rank int, m Memory, sightings []Sighting, findings *spec.Findings) {
	for which, b := range m.Buffers {
		for i, s := range b.Segments {
			if finding, wrong := judgeSegment(v, side(which), b, s, sightings[i]); wrong {
				finding.Law = l.lawOf(finding.Kind)
				finding.Ranks = []model.Rank{model.Rank(rank)}
				finding.Message = fmt.Sprintf("rank %d, %s", rank, finding.Message)
				findings.Add(finding)
			}
		}
		sightings = sightings[len(b.Segments):]
	}
}

func judgeSegment(v values, which side, b buffer, s segment, seen Sighting) (_ spec.Finding, wrong bool) {
	first, step := s.First, uint64(1)
	if s.role == output {
		first, step = v.combine(s.want), uint64(len(s.want))
	}
	at, got, differs := seen.firstDifference(first, step, s.Length)
	if !differs || s.role == unspecified {
		return spec.Finding{}, false
	}
	var f spec.Finding
	switch s.role {
	case output:
		f = wrongOutput(v, s, at, got)
	case input:
		f = spec.Finding{Kind: kindChanged,
			Message: fmt.Sprintf("was %s, and is now %s", v.explain(s.First.plus(at), nil), v.explain(got, nil))}
	default:
		f = spec.Finding{Kind: kindOverrun,
			Message: fmt.Sprintf("%s was overwritten with %s", b.describe(s), v.explain(got, nil))}
	}
	f.Message = fmt.Sprintf("%v[%d]: %s", which, s.Offset+at, f.Message)
	return f, true
}

func wrongOutput(v values, s segment, at int, got Element) spec.Finding {
	want := slices.Clone(s.want)
	for i := range want {
		want[i].index += at
	}
	f, has := spec.Finding{Kind: kindWrong}, "has "+v.explain(got, want)
	right := v.combine(want)
	ranks, readable := v.recorded(got)
	_, rightIsReadable := v.recorded(right)
	switch {
	case got == s.First.plus(at) && got.Sum >= fillerBase:
		f.Kind, has = kindUnwritten, "was never written"
	case got.Sum != right.Sum || got.Scale != right.Scale:
	case readable && len(slices.Compact(slices.Sorted(slices.Values(ranks)))) == len(want):
		f.Kind = kindOrder
	case !rightIsReadable:
		f.Kind, has = kindOrder, "has the right operands in another order"
	}
	f.Message = has + "; it should be " + expression(want)
	return f
}

// describe names a segment that the call must not touch.
func (b buffer) describe(s segment) string {
	switch {
	case s.role == unused:
		return "memory that the call does not use on this rank"
	case s.Offset < 0:
		return "the guard before the buffer"
	case s.Offset == b.Segments[len(b.Segments)-1].Offset:
		return "the guard after the buffer"
	}
	return "a gap between blocks"
}
