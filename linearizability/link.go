package linearizability

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"slices"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// transfer is a send and its receive.
type transfer struct{ send, receive operation }

// sentBy and receivedFrom narrow the spans by the fact that a send takes effect before its receive.
func (t transfer) sentBy() int64       { return min(t.send.end, t.receive.end) }
func (t transfer) receivedFrom() int64 { return max(t.send.begin, t.receive.begin) }

// checkLink models a link as a queue, or an unordered one as a queue for each message.
func (c *checker) checkLink(link *ledger.Link) {
	transfers, unmatched := c.transfers(link)
	name := fmt.Sprint("link ", link.Step)
	switch {
	case c.UnorderedLinks:
		for _, t := range c.pairedByTime(transfers) {
			c.judge(c.queue(name, []transfer{t}, nil))
		}
		c.judge(c.queue(name, nil, unmatched))
	case len(unmatched) > 0 || c.ctx.Err() != nil:
		c.judge(c.queue(name, queueOrder(transfers), unmatched))
	default:
		h := c.queue(name, queueOrder(transfers), nil)
		if h.linearizable() {
			return
		}
		// Where messages look alike, another pairing of sends with receives may be legal.
		result := porcupine.Illegal
		if c.ambiguous(link) {
			result = c.pairAnew(transfers)
		}
		if result == porcupine.Illegal {
			c.blame(h)
		} else if result != porcupine.Ok {
			c.unsure(spec.LinearLink, name+": the search for an order of its look-alike messages ran out")
		}
	}
}

// pairAnew decides whether any pairing of the transfers' ends is legal. If the clock gives the sends only
// one order, and the receives too, a queue pairs the nth with the nth, and nothing is left to search.
func (c *checker) pairAnew(transfers []transfer) porcupine.CheckResult {
	var sends, receives []ledger.Ref
	for _, t := range transfers {
		sends = append(sends, t.send.event)
		receives = append(receives, t.receive.event)
	}
	sends, sendsApart := c.byClock(sends)
	receives, receivesApart := c.byClock(receives)
	if !sendsApart || !receivesApart {
		return c.search(transfers)
	}
	for i, send := range sends {
		if !c.Fits(send, receives[i]) || c.At(receives[i]).Latest() < c.At(send).Earliest() {
			return porcupine.Illegal
		}
	}
	return porcupine.Ok
}

// byClock sorts events by time, and reports whether each ends before the next begins.
func (c *checker) byClock(events []ledger.Ref) (sorted []ledger.Ref, apart bool) {
	sorted = slices.Clone(events)
	slices.SortFunc(sorted, func(a, b ledger.Ref) int { return cmp.Compare(c.At(a).Earliest(), c.At(b).Earliest()) })
	for i := 1; i < len(sorted); i++ {
		if c.At(sorted[i-1]).Latest() >= c.At(sorted[i]).Earliest() {
			return sorted, false
		}
	}
	return sorted, true
}

// transfers leaves out the unmatched ends of a trace that is cut short: their partners may be to come.
func (c *checker) transfers(link *ledger.Link) (transfers []transfer, unmatched []operation) {
	transfers = make([]transfer, 0, len(link.Sends))
	for _, send := range link.Sends {
		if receive := c.Partner[send]; receive != ledger.None {
			transfers = append(transfers, transfer{c.operation(giving, send), c.operation(taking, receive)})
		} else if c.Closed {
			unmatched = append(unmatched, c.operation(giving, send))
		}
	}
	for _, receive := range link.Receives {
		if c.Partner[receive] == ledger.None && c.Closed {
			op := c.operation(taking, receive)
			op.wrong = true
			unmatched = append(unmatched, op)
		}
	}
	return transfers, unmatched
}

type content struct {
	round model.Round
	value model.Value
}

// ambiguous reports whether some receive might be of more than one send.
func (c *checker) ambiguous(link *ledger.Link) bool {
	bare := slices.ContainsFunc(slices.Concat(link.Sends, link.Receives), func(ref ledger.Ref) bool {
		return c.At(ref).Value == ""
	})
	seen := map[content]bool{}
	for _, send := range link.Sends {
		key := content{c.At(send).Round, c.At(send).Value}
		if bare {
			key.value = ""
		}
		if seen[key] {
			return true
		}
		seen[key] = true
	}
	return false
}

// pairedByTime pairs equal messages anew, the first to begin with the first to end, which is legal on
// an unordered link if any pairing is.
func (c *checker) pairedByTime(transfers []transfer) []transfer {
	receives := map[content][]operation{}
	of := func(t transfer) content { return content{c.At(t.send.event).Round, c.At(t.send.event).Value} }
	slices.SortStableFunc(transfers, func(a, b transfer) int { return cmp.Compare(a.receive.end, b.receive.end) })
	for _, t := range transfers {
		receives[of(t)] = append(receives[of(t)], t.receive)
	}
	slices.SortStableFunc(transfers, func(a, b transfer) int { return cmp.Compare(a.send.begin, b.send.begin) })
	for i, t := range transfers {
		transfers[i].receive, receives[of(t)] = receives[of(t)][0], receives[of(t)][1:]
	}
	return transfers
}

// queueOrder finds an order in which the transfers can pass through a queue, if there is one. Next
// comes one whose send need not follow that of any other, and of those the first that can be received.
func queueOrder(transfers []transfer) []transfer {
	byBegin, byEnd := slices.Clone(transfers), slices.Clone(transfers)
	slices.SortStableFunc(byBegin, func(a, b transfer) int { return cmp.Compare(a.send.begin, b.send.begin) })
	slices.SortStableFunc(byEnd, func(a, b transfer) int { return cmp.Compare(a.sentBy(), b.sentBy()) })
	order, placed := make([]transfer, 0, len(transfers)), make(map[ledger.Ref]bool, len(transfers))
	var free candidates
	for range transfers {
		for placed[byEnd[0].send.event] {
			byEnd = byEnd[1:]
		}
		for len(byBegin) > 0 && (len(free) == 0 || byBegin[0].send.begin <= byEnd[0].sentBy()) {
			heap.Push(&free, &byBegin[0])
			byBegin = byBegin[1:]
		}
		next := *heap.Pop(&free).(*transfer)
		order, placed[next.send.event] = append(order, next), true
	}
	return order
}

// candidates is a heap of transfers, by when they can be received.
type candidates []*transfer

func (h candidates) Len() int           { return len(h) }
func (h candidates) Less(i, j int) bool { return h[i].receivedFrom() < h[j].receivedFrom() }
func (h candidates) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *candidates) Push(t any)        { *h = append(*h, t.(*transfer)) }

func (h *candidates) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}

// queue weaves the sends and the receives together, each as early as the order of transfers lets it be.
func (c *checker) queue(name string, order []transfer, unmatched []operation) history {
	ops := make([]operation, 0, 2*len(order)+len(unmatched)+1)
	sent, now := 0, int64(math.MinInt64)
	for slot, t := range order {
		now = max(now, t.receivedFrom())
		for ; sent < len(order) && order[sent].send.begin <= now; sent++ {
			ops = append(ops, order[sent].send)
		}
		t.receive.slot = slot
		ops = append(ops, t.receive)
	}
	for _, op := range unmatched {
		op.end = closeOperation.end // whatever its time, the close or the operation itself fails
		ops = append(ops, op)
	}
	if c.Closed {
		ops = append(ops, closeOperation)
	}
	return history{
		law: spec.LinearLink, name: name, ops: ops, outstanding: "at the close, a message is still in the queue",
		allows: func(state tally, op operation) bool {
			return op.role == giving || op.role == taking && op.slot == state.taken ||
				op.role == closing && state.given == state.taken
		},
	}
}
