package programs

import (
	"math"
	"slices"
)

// fanIn is how many threads must ask about one later thread for a backward sweep to be worth its cost.
const fanIn = 8

// dropByLaterThread drops the questions whose answer is yes, where many threads ask about one: as when a rank
// lends a buffer to all the others and then overwrites it. A forward sweep would be needed for each of them.
func (o *happensBefore) dropByLaterThread(questions []orderQuery) []orderQuery {
	target := func(q orderQuery) stepNo {
		if o.isReturn(q.later) {
			return q.later
		}
		return o.owner[q.later].first
	}
	askers, targets := map[stepNo]map[*thread]bool{}, []stepNo{}
	all := map[*thread]bool{}
	for _, q := range questions {
		if askers[target(q)] == nil {
			askers[target(q)] = map[*thread]bool{}
			targets = append(targets, target(q))
		}
		askers[target(q)][o.owner[q.earlier]] = true
		all[o.owner[q.earlier]] = true
	}
	if len(targets)*fanIn > len(all) {
		return questions
	}
	for _, first := range targets {
		if len(askers[first]) < fanIn || o.ctx.Err() != nil {
			continue
		}
		begin, end := int32(math.MaxInt32), int32(0)
		for _, q := range questions {
			if target(q) == first {
				begin = min(begin, o.time[q.earlier])
				end = max(end, o.time[q.later])
			}
		}
		o.sweepBackward(o.events[min(begin, end):end+1], first)
		questions = slices.DeleteFunc(questions, func(q orderQuery) bool {
			mark := o.marks[q.earlier]
			return target(q) == first && mark.pass == o.pass && (mark.latest < q.later || mark.latest == q.later && !q.beforeReady)
		})
	}
	return questions
}

// sweepBackward marks each event with the earliest event of a target that it happens before. The target is a
// thread, named by its first step, or a return.
func (o *happensBefore) sweepBackward(events []stepNo, target stepNo) {
	o.pass++
	var causes []stepNo
	for _, n := range slices.Backward(events) {
		if n == target || !o.isReturn(n) && o.owner[n].first == target {
			o.marks[n] = sweepMark{o.pass, n}
		}
		if o.marks[n].pass != o.pass {
			continue
		}
		causes = o.causes(causes[:0], n)
		for _, cause := range causes {
			if mark := o.marks[cause]; mark.pass != o.pass || mark.latest > o.marks[n].latest {
				o.marks[cause] = o.marks[n]
			}
		}
	}
}
