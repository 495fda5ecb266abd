package delivery

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/spec"
)

// queues has some events of each process in its own order, and how far each process has got through them.
type queues struct {
	// head is each process's next event, and next is the one after each event. Either may be NoEvent.
	head, next []castlog.Ref
}

func (x *index) newQueues(queued func(castlog.Ref) bool) queues {
	q := queues{head: slices.Repeat([]castlog.Ref{castlog.NoEvent}, len(x.Processes)), next: make([]castlog.Ref, len(x.Events))}
	for ref := castlog.Ref(len(x.Events)) - 1; ref >= 0; ref-- {
		if queued(ref) {
			p := x.Events[ref].Process
			q.next[ref] = q.head[p]
			q.head[p] = ref
		}
	}
	return q
}

// passed reports whether a process has got past one of its events.
func (q queues) passed(a act) bool {
	return q.head[a.process] == castlog.NoEvent || q.head[a.process] > a.event
}

// cycle returns nil if every process has got to its end. Otherwise each that has not must wait, at its head,
// for an event that another has not passed, and cycle returns such events in a ring: each one's process waits
// for the next.
func (q queues) cycle(awaited func(head castlog.Ref) act) []act {
	stuck := slices.IndexFunc(q.head, func(head castlog.Ref) bool { return head != castlog.NoEvent })
	if stuck < 0 {
		return nil
	}
	waitsFor := func(p castlog.Process) []castlog.Process { return []castlog.Process{awaited(q.head[p]).process} }
	// Each process waits for just one other, so there is one cause.
	var ring []act
	for cause := range waits.Causes(slices.Values([]castlog.Process{castlog.Process(stuck)}), waitsFor) {
		for _, p := range cause.Nodes {
			ring = append(ring, awaited(q.head[p]))
		}
	}
	return ring
}

// explainCycle says of each process of a ring that it does its head before the event that is awaited of it.
func (c *checker) explainCycle(q queues, ring []act, opening string, link func(first, second castlog.Ref) string) account {
	var told account
	var links []string
	for _, a := range slices.Backward(ring[:min(len(ring), namesShown)]) {
		links = append(links, link(q.head[a.process], a.event))
		told.culprits = append(told.culprits, a.process)
		told.faults = append(told.faults, q.head[a.process])
		told.causes = append(told.causes, a.event)
	}
	if len(ring) > namesShown {
		links = append(links, fmt.Sprintf("and so on through %d more", len(ring)-namesShown))
	}
	told.message = opening + strings.Join(links, "; ")
	return told
}

// checkTotal takes away, again and again, a cast that is next at every rank that delivers it. All go
// exactly if the ranks' orders have no cycle.
func (c *checker) checkTotal() {
	isFirst := make([]bool, len(c.Events))
	for _, delivery := range c.deliveries.acts {
		isFirst[delivery.event] = true
	}
	q := c.newQueues(func(ref castlog.Ref) bool { return isFirst[ref] })
	atHead := make([]int, len(c.Casts))
	var ready []castlog.CastID
	arrive := func(head castlog.Ref) {
		if head == castlog.NoEvent {
			return
		}
		id := c.Events[head].Cast
		atHead[id]++
		if atHead[id] == len(c.deliveries.of(id)) {
			ready = append(ready, id)
		}
	}
	for _, head := range q.head {
		arrive(head)
	}
	for i := 0; i < len(ready); i++ {
		for _, delivery := range c.deliveries.of(ready[i]) {
			q.head[delivery.process] = q.next[delivery.event]
			arrive(q.head[delivery.process])
		}
	}
	ring := q.cycle(func(head castlog.Ref) act {
		deliveries := c.deliveries.of(c.Events[head].Cast)
		return deliveries[slices.IndexFunc(deliveries, func(a act) bool { return q.head[a.process] != a.event })]
	})
	if ring == nil {
		return
	}
	c.report(spec.Finding{Law: spec.DeliveryOrder, Kind: "cycle"}, func() account {
		return c.explainCycle(q, ring, "no one order fits every rank: ", func(first, second castlog.Ref) string {
			return fmt.Sprintf("%s before %s%s", c.tellAt(first), c.castAt(second), c.at(second))
		})
	})
}

// checkCausal runs each process as far as the causes of its events have happened. All get to their ends exactly
// if one order fits every event. It sets position.
func (c *checker) checkCausal() {
	causesLeft := make([]int32, len(c.Events))
	// resultOf has, for each reply that must precede a result, that result.
	resultOf := slices.Repeat([]castlog.Ref{castlog.NoEvent}, len(c.Events))
	for id := range castlog.CastID(len(c.Casts)) {
		if !c.known(id) {
			continue
		}
		for _, delivery := range c.deliveries.of(id) {
			causesLeft[delivery.event] = 1
		}
		result := c.outcome(id, castlog.Result)
		for _, reply := range c.replies.of(id) {
			if result != castlog.NoEvent && c.owes(reply.process, id) {
				causesLeft[result]++
				resultOf[reply.event] = result
			}
		}
	}
	q := c.newQueues(func(castlog.Ref) bool { return true })
	var runnable []castlog.Process
	for p := range castlog.Process(len(c.Processes)) {
		runnable = append(runnable, p)
	}
	allow := func(a act) {
		causesLeft[a.event]--
		if causesLeft[a.event] == 0 && q.head[a.process] == a.event {
			runnable = append(runnable, a.process)
		}
	}
	c.position = slices.Repeat([]int32{math.MaxInt32}, len(c.Events))
	var done int32
	for i := 0; i < len(runnable); i++ {
		p := runnable[i]
		for ref := q.head[p]; ref != castlog.NoEvent && causesLeft[ref] == 0; ref = q.head[p] {
			c.position[ref] = done
			done++
			q.head[p] = q.next[ref]
			if e := &c.Events[ref]; e.Action == castlog.Cast {
				for _, delivery := range c.deliveries.of(e.Cast) {
					allow(delivery)
				}
			} else if resultOf[ref] != castlog.NoEvent {
				allow(act{c.sender(e.Cast), resultOf[ref]})
			}
		}
	}
	c.reportCausalCycle(q)
}

func (c *checker) reportCausalCycle(q queues) {
	ring := q.cycle(func(head castlog.Ref) act {
		id := c.Events[head].Cast
		if c.Events[head].Action == castlog.Deliver {
			return act{c.sender(id), c.Casts[id].Event}
		}
		replies := c.replies.of(id)
		return replies[slices.IndexFunc(replies, func(a act) bool { return c.owes(a.process, id) && !q.passed(a) })]
	})
	if ring == nil {
		return
	}
	c.report(spec.Finding{Law: spec.DeliveryCausal, Kind: "cycle"}, func() account {
		return c.explainCycle(q, ring, "an event comes before its own cause: ", func(first, second castlog.Ref) string {
			return c.tellAt(first) + " before " + c.tellAt(second)
		})
	})
}
