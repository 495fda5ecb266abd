package mpi

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// The ways in which a call can fail.
const (
	kindWrong     spec.Kind = "wrong"
	kindUnwritten spec.Kind = "unwritten"
	kindOrder     spec.Kind = "order"
	kindOverrun   spec.Kind = "overrun"
	kindChanged   spec.Kind = "changed"
	kindError     spec.Kind = "error"
	kindHang      spec.Kind = "hang"
	kindAbort     spec.Kind = "abort"
	kindSetUp     spec.Kind = "set-up"
	kindLate      spec.Kind = "late"
)

// judge compares what one rank saw, segment by segment, with what it should have.
func judge(v values, rank int, m memory, sightings []sighting, findings *spec.Findings) {
	for which, b := range m.buffers {
		for i, s := range b.segments {
			if finding, wrong := judgeSegment(v, side(which), b, s, sightings[i]); wrong {
				finding.Ranks = []model.Rank{model.Rank(rank)}
				finding.Message = fmt.Sprintf("rank %d, %s", rank, finding.Message)
				findings.Add(finding)
			}
		}
		sightings = sightings[len(b.segments):]
	}
}

func judgeSegment(v values, which side, b buffer, s segment, seen sighting) (_ spec.Finding, wrong bool) {
	first, step := s.first, uint64(1)
	if s.role == output {
		first, step = v.combine(s.want), uint64(len(s.want))
	}
	at, got, differs := seen.firstDifference(first, step, s.length)
	if !differs || s.role == unspecified {
		return spec.Finding{}, false
	}
	var f spec.Finding
	switch s.role {
	case output:
		f = wrongOutput(v, s, at, got)
	case input:
		f = spec.Finding{Law: spec.MPIInputKept, Kind: kindChanged,
			Message: fmt.Sprintf("was %s, and is now %s", v.explain(s.first.plus(at), nil), v.explain(got, nil))}
	default:
		f = spec.Finding{Law: spec.MPIInBounds, Kind: kindOverrun,
			Message: fmt.Sprintf("%s was overwritten with %s", b.describe(s), v.explain(got, nil))}
	}
	f.Message = fmt.Sprintf("%v[%d]: %s", which, s.offset+at, f.Message)
	return f, true
}

func wrongOutput(v values, s segment, at int, got element) spec.Finding {
	want := slices.Clone(s.want)
	for i := range want {
		want[i].index += at
	}
	f, has := spec.Finding{Law: spec.MPIResult, Kind: kindWrong}, "has "+v.explain(got, want)
	right := v.combine(want)
	ranks, readable := v.recorded(got)
	_, rightIsReadable := v.recorded(right)
	switch {
	case got == s.first.plus(at) && got.sum >= fillerBase:
		f.Kind, has = kindUnwritten, "was never written"
	case got.sum != right.sum || got.scale != right.scale:
	case readable && len(slices.Compact(slices.Sorted(slices.Values(ranks)))) == len(want):
		f.Law, f.Kind = spec.MPIRankOrder, kindOrder
	case !rightIsReadable:
		f.Law, f.Kind, has = spec.MPIRankOrder, kindOrder, "has the right operands in another order"
	}
	f.Message = has + "; it should be " + expression(want)
	return f
}

// describe names a segment that the call must not touch.
func (b buffer) describe(s segment) string {
	switch {
	case s.role == unused:
		return "memory that the call does not use on this rank"
	case s.offset < 0:
		return "the guard before the buffer"
	case s.offset == b.segments[len(b.segments)-1].offset:
		return "the guard after the buffer"
	}
	return "a gap between blocks"
}
