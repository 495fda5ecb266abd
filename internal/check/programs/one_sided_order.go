package programs

import (
	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model/program"
)

// oneSidedOrder goes through the run of a one-sided program with a vector clock for each thread.
//
// What takes effect late has no place in a thread, and neither has a copy that a relaxed signal orders on its own.
// Such an effect can come before a step only by way of a wait or a flush that saw it. So those are kept as its
// witnesses, and the effect is known wherever one of them is.
type oneSidedOrder struct {
	*happensBefore
	learner
	late []*transfers.Rank
	// now is the viewpoint of each thread, and after that of each step that others may yet follow.
	now, after []viewpoint
	// releases is true, by step, of one that releases a dependency.
	releases []bool
	// witnesses is by effect, and is nil until there is one.
	witnesses [][]witness
	// progress holds, by flag, how far the run has got with it.
	progress []flagProgress
	// minimal orders a wait after only the signals that release it, and not all that it saw in this run.
	minimal bool
	// unfixed says why the signals that release some wait depend on timing.
	unfixed string
}

// An event is a step, or the effect that it has later.
type event struct {
	step stepNo
	late bool
}

// certainty is how much a witness orders.
type certainty uint8

const (
	chained    certainty = iota // a chain with relaxed links leads from the effect
	alone                       // the effect is ordered, but not what came before it
	completely                  // so is all before it
)

type witness struct {
	step stepNo
	certainty
}

func newOneSidedOrder(order *happensBefore, late []*transfers.Rank, minimal bool) *oneSidedOrder {
	o := &oneSidedOrder{happensBefore: order, late: late, minimal: minimal,
		after: make([]viewpoint, len(order.owner)), progress: make([]flagProgress, len(order.flags))}
	nothing := new(knowledge)
	for _, threads := range o.threads {
		for i := range threads {
			o.now = append(o.now, viewpoint{nothing, threads[i].index, 0})
		}
	}
	o.learner = newLearner(len(o.now), o.anyRelaxed)
	o.findReleases()
	for i, f := range o.flags {
		o.progress[i] = o.study(f)
	}
	return o
}

func (o *oneSidedOrder) findReleases() {
	o.releases = make([]bool, len(o.owner))
	for _, n := range o.ranAfter {
		for _, on := range o.stepAt(n).After {
			o.releases[o.releaseOf(n, on)] = true
		}
	}
}

// releaseOf returns the step that released a dependency of a step that has run.
func (o *oneSidedOrder) releaseOf(n stepNo, on program.Place) stepNo {
	on.Step, _ = o.threads[o.owner[n].rank][on.Thread].steps.Release(on.Step)
	return o.stepOf(n, on)
}

func (o *oneSidedOrder) effectOf(n stepNo) event {
	t := o.owner[n]
	return event{n, o.late[t.rank] != nil && o.late[t.rank].IsLate(o.idOf(n).Place)}
}

// stepOf numbers another step of the same rank as n.
func (r *scheduler) stepOf(n stepNo, place program.Place) stepNo {
	return r.threads[r.owner[n].rank][place.Thread].first + stepNo(place.Step)
}

// pass takes the next step of the run into its thread's viewpoint.
func (o *oneSidedOrder) pass(t *thread, n stepNo, step *program.Step) {
	v := &o.now[t.index]
	if len(step.After) > 0 || o.match[n] != noStep || o.pressure != nil {
		o.followCauses(v, n, step)
	}
	use := step.Flag()
	switch {
	case step.Kind == program.Wait:
		o.passWait(v, n, use)
	case step.Kind == program.Flush:
		for _, covered := range o.late[t.rank].Follows(o.idOf(n).Place) {
			o.addWitness(o.stepOf(n, covered), witness{n, completely})
		}
	case use != nil:
		o.passSignal(n, use)
	}
	// Nothing asks about a signal to a counter, so those of one barrier can all carry the same stamp.
	if step.Kind != program.Signal || !o.progress[o.flagAt[n]].counter {
		v.stamp = n + 1
	}
	if o.relaxes && step.Kind == program.Enter {
		v.knowledge = o.atEntry(*v)
	}
	if o.relaxes && step.Kind == program.Return {
		v.knowledge = o.atReturn(*v)
	}
	if use != nil && step.Kind != program.Wait || step.Kind.Sends() || o.keeps(n) {
		o.after[n] = o.publish(v)
	}
	if o.handover != nil && o.match[n] != noStep && !step.Kind.Sends() {
		o.releaseSenders(n, o.publish(v))
	}
}

// keeps reports whether a step may be followed other than by way of its signal or its message.
func (o *oneSidedOrder) keeps(n stepNo) bool {
	return o.releases[n] || o.pressure != nil || o.handover != nil
}

// forget lets go of a viewpoint that has been followed for the last time.
func (o *oneSidedOrder) forget(n stepNo) {
	if !o.keeps(n) {
		o.after[n].knowledge = nil
	}
}

// followCauses adds the order of dependencies, messages and waits for room.
func (o *oneSidedOrder) followCauses(v *viewpoint, n stepNo, step *program.Step) {
	o.begin(v)
	for _, on := range step.After {
		o.follow(o.after[o.releaseOf(n, on)])
	}
	if receive, waited := o.pressure[n]; waited {
		o.follow(o.after[receive])
	}
	if send := o.match[n]; send != noStep {
		o.follow(o.after[send])
		o.forget(send)
	}
	v.knowledge = o.end(v.knowledge)
}

// releaseSenders ends each send of a rendezvous with the receive at the end of its chain.
func (o *oneSidedOrder) releaseSenders(receive stepNo, at viewpoint) {
	for send := o.match[receive]; send != noStep; send = o.match[send] {
		v := &o.now[o.owner[send].index]
		o.begin(v)
		o.follow(at)
		v.knowledge = o.end(v.knowledge)
		o.after[send] = o.publish(v)
	}
}

// manySignals is the size of a barrier from which its knowledge is worth sharing.
const manySignals = 8

func (o *oneSidedOrder) passWait(v *viewpoint, n stepNo, use *program.Flag) {
	f, progress := o.flags[o.flagAt[n]], &o.progress[o.flagAt[n]]
	end := o.releasedBy(n, use)
	begin := max(f.since(end), progress.skipFollowed(v.thread, use.Relaxed, end))
	o.begin(v)
	for _, signal := range f.signals[min(begin, end):end] {
		switch {
		case !use.Relaxed && !signal.use.Relaxed:
			o.follow(o.after[signal.step])
			if o.effectOf(signal.step).late {
				o.addWitness(signal.step, witness{n, completely})
			}
		case o.stepAt(signal.step).Kind != program.Signal:
			o.followRelaxed(o.after[signal.step])
			o.addWitness(signal.step, witness{n, alone})
		default:
			o.followRelaxed(o.after[signal.step])
			if o.effectOf(signal.step).late {
				o.addWitness(signal.step, witness{n, chained})
			}
		}
		if progress.followedOnce {
			o.forget(signal.step)
		}
	}
	if end-begin < manySignals {
		v.knowledge = o.end(v.knowledge)
		return
	}
	o.follow(*v) // its own steps, which the other ranks of the barrier know too
	v.knowledge = o.end(v.knowledge)
	o.share(v)
}

// addWitness notes that a step saw an effect, and with it those that fences put before that one. A step that
// is ordered after as good a witness adds nothing, since whoever learns of it learns of that one too.
func (o *oneSidedOrder) addWitness(effect stepNo, w witness) {
	if o.witnesses == nil {
		o.witnesses = make([][]witness, len(o.owner))
	}
	v := &o.now[o.owner[w.step].index]
	for _, known := range o.witnesses[effect] {
		if known.certainty >= w.certainty && o.knows(v, v.ordered, known.step) {
			return
		}
	}
	o.witnesses[effect] = append(o.witnesses[effect], w)
	if w.certainty == alone {
		w.certainty = chained
	}
	for _, ahead := range o.late[o.owner[effect].rank].Follows(o.idOf(effect).Place) {
		o.addWitness(o.stepOf(effect, ahead), w)
	}
}

func (o *oneSidedOrder) witnessesOf(effect stepNo) []witness {
	if o.witnesses == nil {
		return nil
	}
	return o.witnesses[effect]
}

// knows reports whether a step that has run is a viewpoint's own, or is in one of its clocks.
func (o *oneSidedOrder) knows(v *viewpoint, known *clock, n stepNo) bool {
	thread := o.owner[n].index
	return thread == v.thread || n < o.at(known, thread)
}

// precedes reports whether one event comes before another, at least with some certainty. The second must be of
// the step that is being passed, or of its thread's last.
func (o *oneSidedOrder) precedes(first, second event, least certainty) bool {
	v := &o.now[o.owner[second.step].index]
	known := v.ordered
	if least == chained && o.relaxes {
		known = v.past
	}
	if first == second || !first.late && o.knows(v, known, first.step) {
		return true
	}
	for _, w := range o.witnessesOf(first.step) {
		if w.certainty >= least && o.knows(v, known, w.step) {
			return true
		}
	}
	rank := o.owner[first.step].rank
	return first.late && second.late && rank == o.owner[second.step].rank &&
		o.late[rank].Fenced(o.idOf(first.step).Place, o.idOf(second.step).Place)
}

// readPrecedes is precedes for what the first event reads, which a return can order too.
func (o *oneSidedOrder) readPrecedes(first, second event) bool {
	if o.precedes(first, second, alone) {
		return true
	}
	reads := o.now[o.owner[second.step].index].reads
	has := func(n stepNo) bool { return n < o.at(reads, o.owner[n].index) }
	for _, w := range o.witnessesOf(first.step) {
		if has(w.step) {
			return true
		}
	}
	return !first.late && has(first.step)
}
