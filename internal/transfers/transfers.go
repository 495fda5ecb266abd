// Package transfers reads from a program's text which steps take effect later than they run, and what its fences
// and flushes make of them. That depends only on the order of one rank's steps, and not on timing.
// It also says what a signal or a wait does with its flag.
package transfers

import (
	"slices"
	"sort"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// Rank is the late effects of one rank's steps. A nil Rank has none.
type Rank struct {
	threads []program.Thread
	steps   [][]stepFacts
	// Each entry of earlier counts, for each other thread, its steps that are earlier than some step. The first is nil.
	earlier [][]int32
	follows map[program.Place][]program.Place
	// lanes holds the steps that take effect late, by peer. peers lists its keys in the order of their first use.
	lanes map[model.Index][]*lane
	peers []model.Index
	// fences and flushes hold such steps by peer, where [program.Any] is every peer.
	fences, flushes map[model.Index][]*lane
}

type stepFacts struct {
	// earlier is a position in Rank.earlier.
	earlier int32
	late    bool
	// fenced counts the steps of its own thread that a fence puts before it.
	fenced int32
}

// lane is some steps of one thread, in order.
type lane struct {
	thread int32
	steps  []int32
}

// between returns the steps from begin up to end.
func (l *lane) between(begin, end int32) []int32 {
	from, _ := slices.BinarySearch(l.steps, begin)
	return l.steps[from:max(from, sort.Search(len(l.steps), func(i int) bool { return l.steps[i] >= end }))]
}

// Of studies each rank of a valid program.
func Of(p *program.Program) []*Rank {
	ranks := make([]*Rank, len(p.Ranks))
	for id, step := range p.Steps {
		if ranks[id.Rank] == nil && (step.Kind == program.Put || step.Kind == program.Get) {
			ranks[id.Rank] = study(p.Ranks[id.Rank].Threads)
		}
	}
	return ranks
}

// IsLate reports whether a step takes effect at some time after it runs: a put, a get or a held signal.
func (r *Rank) IsLate(at program.Place) bool { return r != nil && r.facts(at).late }

// Follows returns late steps whose effects come before that of a late step, or before a flush ends. The others
// that do so come before one of these, or were flushed before the step.
func (r *Rank) Follows(at program.Place) []program.Place {
	if r == nil {
		return nil
	}
	return r.follows[at]
}

// Fenced reports whether a fence puts one late step's effect behind another's.
func (r *Rank) Fenced(first, second program.Place) bool {
	a, b := r.step(first), r.step(second)
	return a.Kind != program.Get && b.Kind != program.Get && a.To == b.To &&
		first.Step < r.covered(r.fences, b.To, second, first.Thread)
}

// Earlier reports whether one step is earlier than another, by thread and by dependency.
func (r *Rank) Earlier(first, second program.Place) bool {
	return first.Step < r.earlierIn(first.Thread, second)
}

func (r *Rank) facts(at program.Place) *stepFacts   { return &r.steps[at.Thread][at.Step] }
func (r *Rank) step(at program.Place) *program.Step { return &r.threads[at.Thread][at.Step] }

// earlierIn counts the steps of a thread that are earlier than a step.
func (r *Rank) earlierIn(thread int32, than program.Place) int32 {
	if thread == than.Thread {
		return than.Step
	}
	if earlier := r.earlier[r.facts(than).earlier]; earlier != nil {
		return earlier[thread]
	}
	return 0
}

// covered counts the steps of a thread that are earlier than some fence or flush for a peer, which is itself
// earlier than a step.
func (r *Rank) covered(by map[model.Index][]*lane, peer model.Index, at program.Place, thread int32) (count int32) {
	for _, lanes := range [][]*lane{by[peer], by[program.Any]} {
		for _, l := range lanes {
			if steps := l.between(0, r.earlierIn(l.thread, at)); len(steps) > 0 {
				count = max(count, r.earlierIn(thread, program.Place{Thread: l.thread, Step: steps[len(steps)-1]}))
			}
		}
	}
	return count
}

// study takes the steps in an order that keeps their dependencies. Steps that can never run are left out.
func study(threads []program.Thread) *Rank {
	r := &Rank{threads: threads, earlier: [][]int32{nil}, follows: map[program.Place][]program.Place{},
		lanes: map[model.Index][]*lane{}, fences: map[model.Index][]*lane{}, flushes: map[model.Index][]*lane{}}
	var ready []int32
	for t, thread := range threads {
		r.steps = append(r.steps, make([]stepFacts, len(thread)))
		ready = append(ready, int32(t))
	}
	next := make([]int32, len(threads))
	dependents := map[program.Place][]int32{}
	for len(ready) > 0 {
		t := ready[0]
		ready = ready[1:]
		for ; int(next[t]) < len(threads[t]); next[t]++ {
			at := program.Place{Thread: t, Step: next[t]}
			if on, held := r.heldBy(at, next); held {
				dependents[on] = append(dependents[on], t)
				break
			}
			r.order(at)
			r.add(at)
			ready = append(ready, dependents[at]...)
		}
	}
	return r
}

// release returns the step whose end releases a dependency, which is past the end if none does.
func (r *Rank) release(on program.Place) program.Place {
	step, ever := r.threads[on.Thread].Release(on.Step)
	if !ever {
		step = int32(len(r.threads[on.Thread]))
	}
	return program.Place{Thread: on.Thread, Step: step}
}

func (r *Rank) heldBy(at program.Place, next []int32) (program.Place, bool) {
	for _, on := range r.step(at).After {
		if release := r.release(on); release.Step >= next[on.Thread] {
			return release, true
		}
	}
	return program.Place{}, false
}

// order finds which steps are earlier than a step.
func (r *Rank) order(at program.Place) {
	facts := r.facts(at)
	if at.Step > 0 {
		facts.earlier = r.steps[at.Thread][at.Step-1].earlier
	}
	if len(r.step(at).After) == 0 {
		return
	}
	earlier := make([]int32, len(r.threads))
	copy(earlier, r.earlier[facts.earlier])
	for _, on := range r.step(at).After {
		release := r.release(on)
		for t, count := range r.earlier[r.facts(release).earlier] {
			earlier[t] = max(earlier[t], count)
		}
		earlier[on.Thread] = max(earlier[on.Thread], release.Step+1)
	}
	facts.earlier = int32(len(r.earlier))
	r.earlier = append(r.earlier, earlier)
}

func (r *Rank) add(at program.Place) {
	step, facts := r.step(at), r.facts(at)
	switch step.Kind {
	case program.Fence:
		extend(r.fences, step.To, at)
	case program.Flush:
		r.follows[at] = r.unflushed(at)
		extend(r.flushes, step.To, at)
	case program.Get:
		r.addLate(step.From, at)
	case program.Put, program.Signal:
		ahead := r.ahead(at)
		facts.fenced = r.covered(r.fences, step.To, at, at.Thread)
		if step.Kind == program.Put || len(ahead) > 0 {
			r.follows[at] = ahead
			r.addLate(step.To, at)
		}
	}
}

func (r *Rank) addLate(peer model.Index, at program.Place) {
	r.facts(at).late = true
	if r.lanes[peer] == nil {
		r.peers = append(r.peers, peer)
	}
	extend(r.lanes, peer, at)
}

func extend(lanes map[model.Index][]*lane, peer model.Index, at program.Place) {
	for _, l := range lanes[peer] {
		if l.thread == at.Thread {
			l.steps = append(l.steps, at.Step)
			return
		}
	}
	lanes[peer] = append(lanes[peer], &lane{at.Thread, []int32{at.Step}})
}

// unflushed returns the late steps that a flush covers and no flush before it did.
func (r *Rank) unflushed(flush program.Place) (steps []program.Place) {
	peers := r.peers
	if peer := r.step(flush).To; peer != program.Any {
		peers = []model.Index{peer}
	}
	for _, peer := range peers {
		for _, l := range r.lanes[peer] {
			for _, step := range l.between(r.covered(r.flushes, peer, flush, l.thread), r.earlierIn(l.thread, flush)) {
				steps = append(steps, program.Place{Thread: l.thread, Step: step})
			}
		}
	}
	return steps
}

// ahead returns the latest puts and held signals, not yet flushed, that a fence puts before a put or a signal.
func (r *Rank) ahead(at program.Place) (steps []program.Place) {
	peer := r.step(at).To
	for _, l := range r.lanes[peer] {
		implied := int32(0)
		fenced := l.between(r.covered(r.flushes, peer, at, l.thread), r.covered(r.fences, peer, at, l.thread))
		for i := len(fenced) - 1; i >= 0 && fenced[i] >= implied; i-- {
			if place := (program.Place{Thread: l.thread, Step: fenced[i]}); r.step(place).Kind != program.Get {
				steps = append(steps, place)
				implied = max(implied, r.facts(place).fenced)
			}
		}
	}
	return steps
}
