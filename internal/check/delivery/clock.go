package delivery

import (
	"fmt"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// checkClock decides linear/log. A cast has two histories: itself with its deliveries, and its survivors' replies
// with its result. In each, every cause must take effect before any effect.
//
// Claim: such a history is linearizable exactly if its last cause to begin and its first effect to end are. If they
// are, there is an instant between the two, and every cause can take effect by then and every effect from then on.
// So porcupine is given only that pair, and only if they do not begin in the right order.
// TestAgreesWithThePlainChecker compares this with trying every pair.
func (c *checker) checkClock() {
	var pairs, untimed int
	count := func(cause, effect castlog.Ref) {
		pairs++
		if !c.Spans[cause].HasBegin || !c.Spans[effect].HasEnd {
			untimed++
		}
	}
	for id := castlog.CastID(0); int(id) < len(c.Casts) && c.ctx.Err() == nil; id++ {
		if !c.known(id) {
			continue
		}
		cast := c.Casts[id].Event
		first := castlog.NoEvent
		for _, delivery := range c.deliveries.of(id) {
			count(cast, delivery.event)
			if first == castlog.NoEvent || c.Spans[delivery.event].Latest() < c.Spans[first].Latest() {
				first = delivery.event
			}
		}
		c.checkPair(cast, first)
		result := c.outcome(id, castlog.Result)
		last := castlog.NoEvent
		for _, reply := range c.replies.of(id) {
			if result == castlog.NoEvent || !c.owes(reply.process, id) {
				continue
			}
			count(reply.event, result)
			if last == castlog.NoEvent || c.Spans[reply.event].Earliest() > c.Spans[last].Earliest() {
				last = reply.event
			}
		}
		c.checkPair(last, result)
	}
	if untimed > 0 {
		c.found.Skip(spec.LinearLog, fmt.Sprintf("%s of %s lack the begin of the cause or the end of the effect; "+
			"the times that are given show no fault", words.Number(untimed), words.Count(pairs, "pair")))
	}
}

// inert swaps the characters of markup for look-alikes, since porcupine's page shows a description as HTML.
var inert = strings.NewReplacer("<", "‹", ">", "›", "&", "＆")

func (c *checker) checkPair(cause, effect castlog.Ref) {
	if cause == castlog.NoEvent || effect == castlog.NoEvent || !c.Spans[cause].HasBegin || !c.Spans[effect].HasEnd {
		return
	}
	// Such a pair is its own witness. A search for each would cost more than all the rest of a log of small casts.
	if c.Spans[cause].Begin <= c.Spans[effect].Earliest() {
		return
	}
	// The state is whether the cause has taken effect.
	causeFirst := porcupine.Model{
		Init:              func() any { return false },
		Step:              func(state, input, _ any) (bool, any) { return input == cause || state == true, true },
		DescribeOperation: func(input, _ any) string { return inert.Replace(c.tell(input.(castlog.Ref))) },
	}
	var history []porcupine.Operation
	for client, ref := range []castlog.Ref{cause, effect} {
		span := c.Spans[ref]
		history = append(history, porcupine.Operation{ClientId: client, Input: ref, Call: span.Earliest(), Return: span.Latest()})
	}
	if porcupine.CheckOperations(causeFirst, history) {
		return
	}
	c.report(spec.Finding{Law: spec.LinearLog, Kind: "too-early"}, func() account {
		told := c.blame(effect, fmt.Sprintf("%s by the time %d%s, but %s no earlier than %d%s",
			c.tell(effect), c.Spans[effect].End, c.at(effect), c.tell(cause), c.Spans[cause].Begin, c.at(cause)), cause)
		told.faults = append(told.faults, cause) // either time may be the wrong one
		told.history = func() string {
			_, info := porcupine.CheckOperationsVerbose(causeFirst, history, 0)
			var page strings.Builder
			_ = porcupine.Visualize(causeFirst, info, &page) // a Builder does not fail
			return page.String()
		}
		return told
	})
}
