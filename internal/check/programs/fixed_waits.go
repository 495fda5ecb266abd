package programs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/tilecheck/tilecheck/model/program"
)

// This file decides whether one run stands for all, as far as flags go.
//
// Let each signal raise its flag, count takes cumulatively, and call the signals of this run up to the first that
// suffices for a wait its releasing signals. Order each wait after just those. Claim: in every run each wait ends,
// and comes after at least as much, if in that order, relaxed links included, every flag is of one of two sorts.
//
//  1. Its signals only add, each wait needs all of its releasing signals, and the others follow the wait.
//  2. Its signals come one after another. The signal after a wait's last follows the wait, or else the wait is
//     not for an exact value and each set passes on all that the signals before it did.
//
// In both, takes come one after another, and a flag with takes has no sets and no other waits.
//
// Why: take the first wait of another run that ends without its releasing signals. All before it is ordered as
// here. In 1, the other signals follow it, so have not come, and fewer than all do not suffice. In 2, the signals
// that have come are the first few of this run. And a wait cannot miss its value: what would change it follows the
// wait, or only raises it for a wait that takes any more.
//
// TestOneSidedProgramsAgree in internal/commands guards the claim, against a search of every interleaving.

// flagProgress is what is known of a flag while the run is passed.
type flagProgress struct {
	// releasing holds, for each wait, how many signals release it. order lists the waits by that.
	releasing []int32
	order     []int32
	// counter is true if several threads add to the flag, and none sets it.
	counter bool
	// followedOnce is true if one thread has all the waits, and all or none of them are relaxed.
	followedOnce bool

	// These are true until a signal shows otherwise.
	needsAll, inSequence, passesOn bool
	// overtaken is a wait that a later signal need not follow, and overtakenExact one that is for an exact value.
	overtaken, overtakenExact stepNo

	signals, waits int32
	// order[latestBegin:latestEnd] are the waits that need the most signals, of those that the next does not release.
	latestBegin, latestEnd int
	// followed counts the signals that each follower has followed. If there is only one, onlyFollowed does.
	followed     map[follower]int32
	onlyFollowed int32
}

// follower is a thread's waits of one kind.
type follower struct {
	thread  int32
	relaxed bool
}

// skipFollowed returns how many of the signals a thread need not follow again, and notes that it will follow more.
func (p *flagProgress) skipFollowed(thread int32, relaxed bool, end int32) int32 {
	if p.followedOnce {
		done := p.onlyFollowed
		p.onlyFollowed = max(done, end)
		return done
	}
	if p.followed == nil {
		p.followed = map[follower]int32{}
	}
	done := p.followed[follower{thread, relaxed}]
	p.followed[follower{thread, relaxed}] = max(done, end)
	return done
}

func (o *oneSidedOrder) doubt(format string, args ...any) {
	if o.unfixed == "" {
		o.unfixed = fmt.Sprintf(format, args...)
	}
}

// study finds the releasing signals of each wait.
func (o *oneSidedOrder) study(f *runFlag) flagProgress {
	p := flagProgress{followedOnce: true, inSequence: true, passesOn: true, overtaken: noStep, overtakenExact: noStep}
	if len(f.waits) == 0 {
		return p
	}
	sets, leastAdd, previous := false, int64(math.MaxInt64), int64(0)
	for _, signal := range f.signals {
		if signal.total <= previous {
			o.doubt("%s does not raise flag %.40q", o.where(signal.step), f.name)
		}
		sets = sets || signal.use.Op == program.Set
		p.counter = p.counter || o.owner[signal.step] != o.owner[f.signals[0].step]
		leastAdd = min(leastAdd, signal.total-previous)
		previous = signal.total
	}
	p.counter = p.counter && !sets
	p.needsAll = !sets
	first, taken := f.waits[0].use, int64(0)
	for i, wait := range f.waits {
		use := wait.use
		target := taken + use.Value
		if use.Op == program.Take {
			taken = target
		}
		if takes := use.Op == program.Take; takes && sets || takes != (first.Op == program.Take) {
			o.doubt("flag %.40q of rank %d has takes, and also sets or other waits", f.name, o.rank(f.rank))
		}
		count := 0
		if target > 0 {
			count = min(int(wait.seen), 1+sort.Search(len(f.signals), func(j int) bool { return f.signals[j].total >= target }))
		}
		p.needsAll = p.needsAll && (count == 0 || f.signals[count-1].total-leastAdd < target)
		p.followedOnce = p.followedOnce && o.owner[wait.step] == o.owner[f.waits[0].step] && use.Relaxed == first.Relaxed
		p.releasing = append(p.releasing, int32(count))
		p.order = append(p.order, int32(i))
	}
	slices.SortStableFunc(p.order, func(a, b int32) int { return cmp.Compare(p.releasing[a], p.releasing[b]) })
	return p
}

// releasedBy returns how many of a flag's signals the wait that is being passed comes after.
func (o *oneSidedOrder) releasedBy(n stepNo, use *program.Flag) int32 {
	f, p := o.flags[o.flagAt[n]], &o.progress[o.flagAt[n]]
	i := p.waits
	p.waits++
	if !o.minimal {
		return f.waits[i].seen
	}
	if use.Op == program.Take && i > 0 && !o.precedes(event{step: f.waits[i-1].step}, event{step: n}, chained) {
		o.doubt("%s and %s take from flag %.40q in either order", o.where(f.waits[i-1].step), o.where(n), f.name)
	}
	count := p.releasing[i]
	// A signal that came before the wait began shows in every run.
	for next := count; next < f.waits[i].seen && p.inSequence; next++ {
		if o.precedes(o.effectOf(f.signals[next].step), event{step: n}, chained) {
			count = next + 1
		} else if !o.effectOf(f.signals[next].step).late {
			break
		}
	}
	return count
}

// passSignal holds a signal to the conditions of the claim.
func (o *oneSidedOrder) passSignal(n stepNo, use *program.Flag) {
	f, p := o.flags[o.flagAt[n]], &o.progress[o.flagAt[n]]
	if !o.minimal || len(f.waits) == 0 {
		return
	}
	i, signal := p.signals, o.effectOf(n)
	p.signals++
	if i > 0 && p.inSequence {
		p.inSequence = o.precedes(o.effectOf(f.signals[i-1].step), signal, chained)
	}
	if use.Op == program.Set {
		for _, earlier := range f.signals[f.since(i):i] {
			p.passesOn = p.passesOn && o.passesOn(earlier.step, signal)
		}
	}
	// It is enough to follow the latest waits that do without it, since those follow the signals after the others.
	for ; p.latestEnd < len(p.order) && p.releasing[p.order[p.latestEnd]] <= i; p.latestEnd++ {
		if p.releasing[p.order[p.latestEnd]] > p.releasing[p.order[p.latestBegin]] {
			p.latestBegin = p.latestEnd
		}
	}
	for _, position := range p.order[p.latestBegin:p.latestEnd] {
		wait := f.waits[position].step
		if position < p.waits && o.precedes(event{step: wait}, signal, chained) {
			continue
		}
		p.overtaken = wait
		if f.waits[position].use.Op == program.Equals {
			p.overtakenExact = wait
		}
	}
}

// passesOn reports whether a wait that sees a set learns all that it would from an earlier signal.
func (o *oneSidedOrder) passesOn(earlier stepNo, set event) bool {
	step, least := o.stepAt(earlier), completely
	switch {
	case step.Flag().Relaxed && step.Kind == program.Signal:
		return true
	case step.Kind != program.Signal && o.anyRelaxedWait(earlier):
		return false // a relaxed wait learns of a copy only from the signal that the copy carries
	case step.Flag().Relaxed:
		least = alone
	}
	return !o.stepAt(set.step).Flag().Relaxed && o.precedes(o.effectOf(earlier), set, least)
}

// anyRelaxedWait reports whether the flag of a signal may have a relaxed wait.
func (o *oneSidedOrder) anyRelaxedWait(signal stepNo) bool {
	f, p := o.flags[o.flagAt[signal]], &o.progress[o.flagAt[signal]]
	return o.anyRelaxed && (!p.followedOnce || f.waits[0].use.Relaxed)
}

// doubtFlags looks, once the whole run is passed, for a flag that is of neither sort.
func (o *oneSidedOrder) doubtFlags() {
	for i, f := range o.flags {
		switch p := &o.progress[i]; {
		case len(f.waits) == 0:
		case p.overtaken == noStep && (p.needsAll || p.inSequence):
		case p.inSequence && p.passesOn && p.overtakenExact == noStep:
		case p.overtaken != noStep:
			o.doubt("%s may or may not see a later signal to flag %.40q", o.where(p.overtaken), f.name)
		default:
			o.doubt("the signals to flag %.40q of rank %d come in more than one order", f.name, o.rank(f.rank))
		}
	}
}
