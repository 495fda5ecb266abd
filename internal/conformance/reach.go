package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A fault's reach is the sizes of the small cases that show it. Those cases do not depend on the seed,
// so one that fails at another size than when the entry was written shows something new.

const (
	reachPrefix = "small cases of size "
	noReach     = "no small case"
)

// withReach writes a class as the file has it.
func withReach(class string, reach *model.RankSet) string {
	switch {
	case reach == nil:
		return class
	case reach.Len() == 0:
		return class + "; " + noReach
	}
	return class + "; " + reachPrefix + reach.String()
}

// cutReach undoes withReach.
func cutReach(text string) (class string, reach *model.RankSet, err error) {
	class, rest, found := strings.Cut(text, ";")
	if !found {
		return class, nil, nil
	}
	rest = strings.TrimSpace(rest)
	if rest == noReach {
		return class, &model.RankSet{}, nil
	}
	list, found := strings.CutPrefix(rest, reachPrefix)
	sizes, err := model.ParseRanks(list)
	if !found || err != nil {
		return "", nil, fmt.Errorf(`the class ends in %.60q, not in %q or such as "%s3,5-7"`, rest, noReach, reachPrefix)
	}
	return class, &sizes, nil
}

// liveSize leaves out the ranks that are down. It is a rank so that a set of sizes is written in ranges.
func (r Request) liveSize() model.Rank {
	if r.Tile == nil {
		return model.Rank(r.size())
	}
	return model.Rank(r.Group().LiveCount())
}

// reachOf is nil where a run leaves out some of the small cases, since another run may leave out others.
func (s *faultFinder) reachOf(f fault) *model.RankSet {
	if f.Request.flaw() != "" || f.law == spec.ConformTimely || f.stream == afterLastReply {
		return nil
	}
	var sizes model.RankSet
	for _, r := range s.smallFailures[f.signature] {
		if r.hasFeaturesOf(f.Request) {
			sizes.Add(r.liveSize())
		}
	}
	return &sizes
}

// holdToReach records a small case's failure as a new fault, unless some fault accounts for it.
func (s *faultFinder) holdToReach(o outcome, way signature, unit int) {
	s.smallFailures[way] = append(s.smallFailures[way], o.Request)
	if s.accountsFor(way, o.Request) {
		return
	}
	size := o.Request.liveSize()
	s.record(s.shrinkBy(o, way, func(_, to Request) bool { return to.liveSize() == size && !s.accountsFor(way, to) }), way, unit)
	if s.Known != nil {
		s.unexcused = append(s.unexcused, fmt.Sprintf("no known failure of %s (%s) lists size %d for such a case",
			way.law, way.subject(), size))
	}
}

func (s *faultFinder) accountsFor(way signature, r Request) bool {
	return slices.ContainsFunc(s.faults, func(f fault) bool {
		return f.signature == way && r.hasFeaturesOf(f.Request) && (f.reach == nil || f.reach.Contains(r.liveSize()))
	})
}
