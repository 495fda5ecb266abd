package jobs

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A disagreement is a call on which the parties differ.
type disagreement struct {
	number int64
	// aspect is the first in which they differ, and sides has the parties by what they say of it, largest first.
	aspect aspect
	sides  []side
	// tie is true if no side is larger than all others.
	tie bool
	// outsiders are at fault: those outside the largest side, in any aspect, or all sides of a tie.
	outsiders []model.Rank
}

type side struct {
	value string
	calls []site
}

// A site is a call in a log.
type site struct {
	rank     model.Rank
	position int
}

// An aspect is something that the parties must agree on.
type aspect struct {
	kind spec.Kind
	// of gives what a call says of it, in words, or "" if that is unknown or need not agree.
	of func(*job.Signature) string
}

var aspects = []aspect{
	{"operation", func(s *job.Signature) string { return stated(!s.Op.PointToPoint(), s.Op.String()) }},
	{"type", func(s *job.Signature) string { return stated(s.Type != "", "type "+s.Type) }},
	{"count", func(s *job.Signature) string {
		return stated(s.Count != job.Unknown && !s.Op.CountsMayDiffer(), words.Count(s.Count, "element"))
	}},
	{"root", func(s *job.Signature) string { return stated(s.Root != job.Unknown, fmt.Sprint("root ", s.Root)) }},
	{"operator", func(s *job.Signature) string { return stated(s.Operator != "", "operator "+s.Operator) }},
}

// earliestDisagreement returns nil if the parties agree on every call.
func (s *sequence) earliestDisagreement() *disagreement {
	if s.unnumbered {
		return nil
	}
	for _, number := range s.unequalCalls() {
		if d := s.disagreementAt(number); d != nil {
			return d
		}
	}
	return nil
}

// unequalCalls lists, in order, the numbers at which some two parties' signatures are not the very same.
func (s *sequence) unequalCalls() []int64 {
	first := map[int64]*job.Signature{}
	unequal := map[int64]bool{}
	for _, p := range s.parties {
		for nth, position := range p.calls {
			number := p.number(nth)
			signature := p.log.Calls[position].Signature
			if other := first[number]; other == nil {
				first[number] = signature
			} else if other != signature && !plainlyAgree(other, signature) {
				unequal[number] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(unequal))
}

// plainlyAgree is transitive, since it takes nothing unknown to agree with what is known.
func plainlyAgree(a, b *job.Signature) bool {
	return (a.Op == b.Op || a.Op.PointToPoint()) && strings.EqualFold(a.Type, b.Type) &&
		a.Root == b.Root && a.Operator == b.Operator && (a.Count == b.Count || a.Op.CountsMayDiffer())
}

func (s *sequence) disagreementAt(number int64) *disagreement {
	signatures := map[site]*job.Signature{}
	var agreeing []site
	for _, p := range s.parties {
		if position, ok := p.find(number); ok {
			at := site{p.rank, position}
			agreeing = append(agreeing, at)
			signatures[at] = p.log.Calls[position].Signature
		}
	}
	var d *disagreement
	for _, a := range aspects {
		sides, silent := sidesOf(agreeing, func(at site) string { return a.of(signatures[at]) })
		if len(sides) < 2 {
			continue
		}
		tie := len(sides[0].calls) == len(sides[1].calls)
		if d == nil {
			d = &disagreement{number: number, aspect: a, sides: sides, tie: tie}
		}
		for _, outside := range sides[1:] {
			d.outsiders = append(d.outsiders, ranksAt(outside.calls)...)
		}
		if tie {
			d.outsiders = append(d.outsiders, ranksAt(sides[0].calls)...)
			break
		}
		agreeing = slices.Concat(sides[0].calls, silent)
	}
	return d
}

// sidesOf groups calls by a value in any letter case, largest side first. Those that have none are silent.
func sidesOf(calls []site, value func(site) string) (sides []side, silent []site) {
	byValue := map[string][]site{}
	for _, at := range calls {
		text := strings.ToLower(value(at))
		byValue[text] = append(byValue[text], at)
	}
	for _, text := range slices.Sorted(maps.Keys(byValue)) {
		if text != "" {
			sides = append(sides, side{value(byValue[text][0]), byValue[text]})
		}
	}
	slices.SortStableFunc(sides, func(a, b side) int { return len(b.calls) - len(a.calls) })
	return sides, byValue[""]
}

func ranksAt(calls []site) []model.Rank {
	ranks := make([]model.Rank, len(calls))
	for i, at := range calls {
		ranks[i] = at.rank
	}
	return ranks
}
