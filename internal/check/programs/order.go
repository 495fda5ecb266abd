package programs

import (
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// orderQuery asks whether one step happens before another in every run.
type orderQuery struct {
	earlier, later stepNo
	// about is the asker's own note.
	about int32
	// beforeReady asks for more: that it happens before the later step can even look for a message.
	beforeReady bool
}

// happensBefore answers such questions about a run. A vector clock for each message would cost time in
// proportion to the number of ranks, so it looks for a path instead, by the cheapest means first.
//
// Besides the steps it has one event for each rank's return, numbered after them.
type happensBefore struct {
	*scheduler
	// events lists what happened, causes first, and time is each one's position there.
	events []stepNo
	time   []int32
	// released holds for each step the first published one from there on, in its thread.
	released []stepNo
	// pressure holds the receive, if any, that a step waits for because connections are bounded.
	pressure map[stepNo]stepNo
	// chancePressure holds the waits for room of this run that another run may not share. They order nothing.
	chancePressure map[stepNo]stepNo
	// handover holds, in a rendezvous, the receive with which each send ends.
	handover map[stepNo]stepNo
	// enter and span label a spanning forest: a step's descendants have the span numbers from enter.
	enter, span []int32
	byRank      [][]stepNo
	marks       []sweepMark
	pass        int32
	goalList    []stepNo
}

// sweepMark is the latest step of one thread that happens before an event, as found in one pass.
// A backward pass keeps in it the earliest step that happens after the event.
type sweepMark struct {
	pass   int32
	latest stepNo
}

func newHappensBefore(r *scheduler) *happensBefore { return &happensBefore{scheduler: r} }

func (o *happensBefore) returnOf(rank model.Index) stepNo { return stepNo(len(o.owner) + int(rank)) }

func (o *happensBefore) isReturn(n stepNo) bool { return int(n) >= len(o.owner) }

func (o *happensBefore) rankOf(n stepNo) model.Index {
	if o.isReturn(n) {
		return model.Index(int(n) - len(o.owner))
	}
	return o.owner[n].rank
}

// causes appends the events that n directly follows. The last is the one that data most likely came by.
func (o *happensBefore) causes(list []stepNo, n stepNo) []stepNo {
	if o.isReturn(n) {
		for t := range o.threads[o.rankOf(n)] {
			if s := &o.threads[o.rankOf(n)][t]; s.next > 0 {
				list = append(list, s.at()-1)
			}
		}
		return list
	}
	s := o.owner[n]
	if receive, ok := o.pressure[n]; ok {
		list = append(list, receive)
	}
	if n > s.first {
		list = append(o.appendHandover(list, n-1), n-1)
	}
	for _, on := range o.stepAt(n).After {
		release := o.released[o.threads[s.rank][on.Thread].first+stepNo(on.Step)]
		list = append(o.appendHandover(list, release), release)
	}
	if o.match[n] != noStep {
		list = append(list, o.match[n])
	}
	return list
}

// appendHandover appends the other half of a step's rendezvous, if it has one.
func (o *happensBefore) appendHandover(list []stepNo, n stepNo) []stepNo {
	if receive, ok := o.handover[n]; ok {
		return append(list, receive)
	}
	return list
}

// stuckReceives returns the receives that were reached but never got a message.
func (r *scheduler) stuckReceives() (steps []stepNo) {
	for s := range r.unfinished {
		if _, waits := r.awaited(s); !waits && s.step().Kind.Receives() {
			steps = append(steps, s.at())
		}
	}
	return steps
}

func (o *happensBefore) prepare() {
	total := len(o.owner) + len(o.threads)
	o.events = append(append(make([]stepNo, 0, total), o.ran...), o.stuckReceives()...)
	for rank := range model.Index(len(o.threads)) {
		o.events = append(o.events, o.returnOf(rank))
	}
	o.released = make([]stepNo, len(o.owner)+1)
	for n := stepNo(len(o.owner) - 1); n >= 0; n-- {
		o.released[n] = n
		if o.stepAt(n).Unpublished {
			o.released[n] = o.released[n+1] // wrong only if it is never released, and then nothing asks
		}
	}
	o.time = make([]int32, total)
	for i, n := range o.events {
		o.time[n] = int32(i)
	}
}

// labelForest hangs each event under its last cause. A chunk's journey round a ring is then one branch.
func (o *happensBefore) labelForest() {
	parent := make([]stepNo, len(o.time))
	o.enter, o.span = make([]int32, len(o.time)), make([]int32, len(o.time))
	var causes []stepNo
	for n := range parent { // in the order of memory, not of time, and then only the events that happened are used
		causes = o.causes(append(causes[:0], noStep), stepNo(n))
		parent[n] = causes[len(causes)-1]
	}
	for _, n := range slices.Backward(o.events) {
		o.span[n]++
		if parent[n] != noStep {
			o.enter[n] = 1 + o.span[parent[n]] // relative to the parent, until the next loop
			o.span[parent[n]] += o.span[n]
		}
	}
	next := int32(0)
	for _, n := range o.events {
		if parent[n] == noStep {
			o.enter[n], next = next, next+o.span[n]
		} else {
			o.enter[n] += o.enter[parent[n]]
		}
	}
}

// unprovenKept is how many failed questions are enough to stop asking.
const unprovenKept = 16

// unproven returns questions whose answer is no: none if all are yes, and otherwise at least one.
// It uses up its argument.
func (o *happensBefore) unproven(questions []orderQuery) []orderQuery {
	questions = slices.DeleteFunc(questions, func(q orderQuery) bool { return o.inThread(q.earlier, q.later) })
	if len(questions) == 0 {
		return nil
	}
	if o.events == nil {
		o.prepare()
		o.labelForest()
	}
	questions = slices.DeleteFunc(questions, func(q orderQuery) bool {
		return slices.ContainsFunc(o.goals(q), func(goal stepNo) bool {
			offset := o.enter[goal] - o.enter[q.earlier]
			return offset >= 0 && offset < o.span[q.earlier]
		})
	})
	if len(questions) == 0 {
		return nil
	}
	if o.marks == nil {
		o.marks, o.byRank = make([]sweepMark, len(o.time)), make([][]stepNo, len(o.threads))
		for _, n := range o.events {
			o.byRank[o.rankOf(n)] = append(o.byRank[o.rankOf(n)], n)
		}
	}
	questions = o.dropByLaterThread(questions)
	byThread := map[stepNo][]orderQuery{}
	for _, q := range questions {
		byThread[o.owner[q.earlier].first] = append(byThread[o.owner[q.earlier].first], q)
	}
	var failed []orderQuery
	for _, first := range slices.Sorted(maps.Keys(byThread)) {
		if len(failed) >= unprovenKept || o.ctx.Err() != nil {
			break
		}
		open := o.sweep(o.byRank[o.owner[first].rank], byThread[first])
		failed = append(failed, o.sweep(o.events, slices.DeleteFunc(open, o.isNear))...)
	}
	return failed
}

// goals returns the events to one of which a path must lead. They are valid until the next call.
func (o *happensBefore) goals(q orderQuery) []stepNo {
	if !q.beforeReady {
		o.goalList = append(o.goalList[:0], q.later)
		return o.goalList
	}
	o.goalList = o.causes(o.goalList[:0], q.later)
	if o.match[q.later] != noStep { // the last cause is the message, which comes after being ready
		return o.goalList[:len(o.goalList)-1]
	}
	return o.goalList
}

// inThread reports whether later is earlier itself, or follows it in the same thread.
func (o *happensBefore) inThread(earlier, later stepNo) bool {
	return !o.isReturn(later) && earlier <= later && o.owner[earlier] == o.owner[later]
}

// nearEvents bounds the search for a short path, such as that of an acknowledgement.
const nearEvents = 64

func (o *happensBefore) isNear(q orderQuery) bool {
	o.pass++
	queue := append(make([]stepNo, 0, 2*nearEvents), o.goals(q)...)
	for i := 0; i < min(len(queue), nearEvents); i++ {
		n := queue[i]
		if o.inThread(q.earlier, n) {
			return true
		}
		if o.time[n] > o.time[q.earlier] && o.marks[n].pass != o.pass {
			o.marks[n].pass = o.pass
			queue = o.causes(queue, n)
		}
	}
	return false
}

// sweep drops the questions that a path through the given events answers. All are about one earlier thread.
func (o *happensBefore) sweep(events []stepNo, questions []orderQuery) []orderQuery {
	if len(questions) == 0 {
		return nil
	}
	thread, begin, end := o.owner[questions[0].earlier], o.time[questions[0].earlier], int32(0)
	for _, q := range questions {
		begin, end = min(begin, o.time[q.earlier]), max(end, o.time[q.later])
	}
	start, _ := slices.BinarySearchFunc(events, begin, func(n stepNo, time int32) int { return int(o.time[n] - time) })
	o.pass++
	var causes []stepNo
	for _, n := range events[start:] {
		if o.time[n] > end {
			break
		}
		latest := noStep
		causes = o.causes(causes[:0], n)
		for _, cause := range causes {
			if mark := o.marks[cause]; mark.pass == o.pass {
				latest = max(latest, mark.latest)
			}
		}
		if !o.isReturn(n) && o.owner[n] == thread {
			latest = n
		}
		o.marks[n] = sweepMark{o.pass, latest}
	}
	return slices.DeleteFunc(questions, func(q orderQuery) bool {
		return slices.ContainsFunc(o.goals(q), func(goal stepNo) bool {
			return o.marks[goal].pass == o.pass && o.marks[goal].latest >= q.earlier
		})
	})
}

// racyRanks says for each rank whether anything but one thread can touch its memory.
func (r *scheduler) racyRanks() []bool {
	racy := make([]bool, len(r.threads))
	for rank, threads := range r.threads {
		racy[rank] = r.oneSided || len(threads) > 1 || len(threads) == 1 && threads[0].lent
	}
	return racy
}
