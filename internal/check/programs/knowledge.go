package programs

import "cmp"

// knowledge is what a thread has learnt of other threads. Once it is published it never changes, so threads and
// signals share it. A run without relaxed links uses only ordered.
type knowledge struct {
	// ordered has the steps that are ordered before the thread's next one.
	ordered *clock
	// reads has more steps, of which only the reads are so ordered: those that reached a rank before it returned.
	reads *clock
	// past has every step from which a chain leads here, relaxed links included.
	past *clock
	// entered and enteredReads are ordered and reads as they were at the entries in past. Relaxed links pass them on.
	entered, enteredReads *clock
}

// viewpoint is what is known at some point of one thread: its knowledge, and its own steps below stamp.
type viewpoint struct {
	*knowledge
	thread int32
	stamp  stepNo
}

// learner adds to one thread's knowledge.
type learner struct {
	clocks
	// relaxes is true if the run has relaxed links.
	relaxes bool
	learnt  knowledge
	// joined is the knowledge that was last taken in whole, and shared the last that many signals gave.
	joined, shared *knowledge
	// unpublished holds, by thread, the edit that made the nodes which no other thread has seen, or 0.
	unpublished []int32
}

func newLearner(threads int, relaxes bool) learner {
	l := learner{clocks: newClocks(threads), relaxes: relaxes, unpublished: make([]int32, threads)}
	l.seal() // so that no edit is 0
	return l
}

// begin starts to add to a viewpoint. A run of waits changes the thread's clock in place, except with relaxed
// links, where its several clocks have nodes in common.
func (l *learner) begin(v *viewpoint) {
	l.learnt = *v.knowledge
	l.joined = v.knowledge
	if !l.relaxes {
		l.edit = cmp.Or(l.unpublished[v.thread], l.edit)
		l.unpublished[v.thread] = l.edit
	}
}

// publish returns a copy of a viewpoint that will not change.
func (l *learner) publish(v *viewpoint) viewpoint {
	l.unpublished[v.thread] = 0
	return *v
}

// follow takes in all that is known at a viewpoint.
func (l *learner) follow(v viewpoint) {
	k := &l.learnt
	if v.knowledge != l.joined {
		l.joined = v.knowledge
		k.ordered = l.join(k.ordered, v.ordered)
		k.reads = l.join(k.reads, v.reads)
	}
	k.ordered = l.raise(k.ordered, v.thread, v.stamp)
	if l.relaxes {
		l.followRelaxed(v)
	}
}

// followRelaxed takes in what a relaxed link passes on. The entries take effect in end.
func (l *learner) followRelaxed(v viewpoint) {
	k := &l.learnt
	k.past = l.raise(l.join(k.past, v.past), v.thread, v.stamp)
	k.entered = l.join(k.entered, v.entered)
	k.enteredReads = l.join(k.enteredReads, v.enteredReads)
}

// end returns the new knowledge, which is the old if nothing was learnt.
func (l *learner) end(old *knowledge) *knowledge {
	l.seal()
	k := &l.learnt
	if k.entered != old.entered || k.enteredReads != old.enteredReads {
		k.ordered = l.join(k.ordered, k.entered)
		k.reads = l.join(k.reads, k.enteredReads)
		l.seal()
	}
	if *k == *old {
		return old
	}
	return new(*k)
}

// share gives a viewpoint knowledge equal to its own. After a barrier every rank knows the same, and if they also
// hold it at one address, the next barrier costs a constant for each signal.
func (l *learner) share(v *viewpoint) {
	k, s := l.publish(v).knowledge, l.shared
	if s == nil || !sameClock(s.ordered, k.ordered) || !sameClock(s.reads, k.reads) || !sameClock(s.past, k.past) ||
		!sameClock(s.entered, k.entered) || !sameClock(s.enteredReads, k.enteredReads) {
		l.shared = k
	}
	v.knowledge = l.shared
}

// atEntry makes an entry, and all that came before it, pass along relaxed links.
func (l *learner) atEntry(v viewpoint) *knowledge {
	k := *v.knowledge
	k.entered = l.raise(k.ordered, v.thread, v.stamp)
	k.enteredReads = k.reads
	l.seal()
	return &k
}

// atReturn orders before a return each read from which any chain leads to it.
func (l *learner) atReturn(v viewpoint) *knowledge {
	k := *v.knowledge
	k.reads = l.raise(k.past, v.thread, v.stamp)
	l.seal()
	return &k
}
