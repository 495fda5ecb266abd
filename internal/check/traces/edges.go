package traces

import (
	"cmp"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
)

// relation is what must happen before what in a trace, kept apart by the reason.
type relation struct {
	*ledger.Ledger
	graph
	// needs has the last edge of each path from a start to a finish whose result is made from it.
	needs []edge
	// guessed joins sends to receives where another pairing of look-alike messages is possible. These are
	// not in the graph.
	guessed []edge
	// overlapping has the edges of the ranks' own orders that are not in the graph, because calls overlap.
	overlapping []edge
}

func relationOf(l *ledger.Ledger) *relation {
	r := &relation{Ledger: l, graph: graph{nodes: len(l.Events), edges: make([]edge, 0, 2*len(l.Events))}}
	burstOf := make([]int32, len(l.Events))
	for _, log := range l.Logs {
		r.addOwnOrder(log.Events, burstOf)
	}
	for _, link := range l.Links {
		r.addMessages(link, burstOf)
	}
	for _, calls := range l.Calls {
		r.addNeeds(calls)
	}
	return r
}

// addOwnOrder orders one rank's events. Calls that overlap by the clock, such as the two halves of an
// exchange, may be logged on completion and need not take effect in that order. So the log is cut into
// bursts wherever nothing ahead of the cut ends after something behind it begins, and each burst follows
// the one before. Without overlap, each event is a burst.
func (r *relation) addOwnOrder(events []ledger.Ref, burstOf []int32) {
	firstBegin := make([]int64, len(events)+1)
	firstBegin[len(events)] = math.MaxInt64
	for i, ref := range slices.Backward(events) {
		firstBegin[i] = firstBegin[i+1]
		if e := r.At(ref); e.HasBegin {
			firstBegin[i] = min(firstBegin[i], e.Begin)
		}
	}
	const none = node(-1)
	previous := none
	lastEnd := int64(math.MinInt64)
	from := 0
	for i, ref := range events {
		burstOf[ref] = int32(from)
		if previous != none {
			r.add(previous, node(ref))
		}
		if e := r.At(ref); e.HasEnd {
			lastEnd = max(lastEnd, e.End)
		}
		if lastEnd <= firstBegin[i+1] {
			previous = r.closeBurst(events[from : i+1])
			from = i + 1
		}
	}
}

// closeBurst adds what is known of the order inside a burst, and returns a node that follows all of it.
func (r *relation) closeBurst(burst []ledger.Ref) node {
	if len(burst) == 1 {
		return node(burst[0])
	}
	after := r.junction()
	for i, ref := range burst {
		r.add(node(ref), after)
		switch {
		case i == 0:
		case keepOrder(r.At(burst[i-1]), r.At(ref)):
			r.add(node(burst[i-1]), node(ref))
		default:
			r.overlapping = append(r.overlapping, edge{node(burst[i-1]), node(ref)})
		}
	}
	return after
}

// keepOrder reports whether two neighbours in a burst took effect in the order of the log: the clock
// shows that they do not overlap, or it is too coarse to tell them apart and they are no exchange.
func keepOrder(a, b *model.Event) bool {
	apart := a.Latest() <= b.Earliest() || b.Latest() < a.Earliest()
	tied := a.Span == b.Span && (!ledger.IsMessage(a) || !ledger.IsMessage(b))
	return apart || tied
}

// addMessages puts each send before its receive.
//
// Where messages look alike, the ledger pairs the nth send with the nth receive. That is certain if the
// link's sends are in different bursts and so are its receives: whatever the true pairing, n receives need
// n sends, so the nth send precedes the nth receive. It fails where they overlap, or where ends without
// values are out of step, and then the pairing is only a guess. TestHappensBeforeAgreesWithASearch guards this.
func (r *relation) addMessages(link *ledger.Link, burstOf []int32) {
	inTurn := func(events []ledger.Ref) bool {
		for i := 1; i < len(events); i++ {
			if burstOf[events[i-1]] == burstOf[events[i]] {
				return false
			}
		}
		return true
	}
	inStep := slices.EqualFunc(link.Sends, link.Receives, r.Fits)
	if !inTurn(link.Sends) || !inTurn(link.Receives) {
		r.addLookAlikes(link, true)
		return
	}
	if !inStep {
		r.addLookAlikes(link, false)
		return
	}
	for i, send := range link.Sends {
		r.add(node(send), node(link.Receives[i]))
	}
}

// addLookAlikes joins the ends of each class of messages that could be taken for one another.
func (r *relation) addLookAlikes(link *ledger.Link, overlap bool) {
	type content struct {
		round model.Round
		value model.Value
	}
	ends := slices.Concat(link.Sends, link.Receives)
	bare := map[model.Round]bool{}
	for _, ref := range ends {
		if e := r.At(ref); e.Value == "" {
			bare[e.Round] = true
		}
	}
	classOf := func(ref ledger.Ref) content {
		if e := r.At(ref); !bare[e.Round] {
			return content{e.Round, e.Value}
		}
		return content{round: r.At(ref).Round}
	}
	var classes []content
	sends := map[content][]ledger.Ref{}
	for _, send := range link.Sends {
		class := classOf(send)
		if sends[class] == nil {
			classes = append(classes, class)
		}
		sends[class] = append(sends[class], send)
	}
	for _, class := range classes {
		r.addClass(sends[class], overlap)
	}
}

func (r *relation) addClass(sends []ledger.Ref, overlap bool) {
	var paired, receives []ledger.Ref
	sentValues := map[model.Value]bool{}
	receivedValues := map[model.Value]bool{}
	for _, send := range sends {
		sentValues[r.At(send).Value] = true
		if receive := r.Partner[send]; receive != ledger.None {
			paired = append(paired, send)
			receives = append(receives, receive)
			receivedValues[r.At(receive).Value] = true
		}
	}
	uniform := len(sentValues) == 1 && len(receivedValues) == 1
	if len(sends) == 1 || uniform && !overlap {
		for i, send := range paired {
			r.add(node(send), node(receives[i]))
		}
		return
	}
	if uniform { // the likeliest pairing joins the first to begin with the first to end
		slices.SortStableFunc(paired, func(a, b ledger.Ref) int { return cmp.Compare(r.At(a).Earliest(), r.At(b).Earliest()) })
		slices.SortStableFunc(receives, func(a, b ledger.Ref) int { return cmp.Compare(r.At(a).Latest(), r.At(b).Latest()) })
	}
	for i, send := range paired {
		r.guessed = append(r.guessed, edge{node(send), node(receives[i])})
	}
}

// addNeeds puts the starts that a result is made from before its finish.
func (r *relation) addNeeds(calls *ledger.Calls) {
	// upTo[i] follows the first i+1 inputs.
	upTo := make([]node, len(calls.Inputs))
	for i, start := range calls.Inputs {
		upTo[i] = r.junction()
		r.add(node(start), upTo[i])
		if i > 0 {
			r.add(upTo[i-1], upTo[i])
		}
	}
	first := len(r.edges)
	for _, finish := range calls.Finishes {
		rank := r.At(finish).Rank
		if !r.GetsResult(rank) {
			continue
		}
		begin, end := r.Sources(calls, rank)
		if begin == 0 && end > 0 {
			r.add(upTo[end-1], node(finish))
			continue
		}
		for _, start := range calls.Inputs[begin:end] {
			r.add(node(start), node(finish))
		}
	}
	r.needs = append(r.needs, r.edges[first:]...)
}
