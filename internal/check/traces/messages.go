package traces

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// checkLink explains the sends and receives that have no partner. In a trace that is cut short one
// alone may yet get its partner; but on an ordered link, two in the same place are one message.
func (a *audit) checkLink(link *ledger.Link) {
	changed := map[ledger.Ref]bool{}
	for send, receive := range a.Changed(link) {
		if a.Closed || !a.UnorderedLinks {
			changed[send], changed[receive] = true, true
			a.blame(spec.TraceMessages, "changed", func() string {
				return a.Tell(receive) + ", but " + a.Tell(send)
			}, receive, send)
		}
	}
	if !a.Closed {
		return
	}
	for _, send := range link.Sends {
		if a.Unmatched(send) && !changed[send] {
			a.blameEvent(spec.TraceMessages, "lost", send, ", which is never received")
		}
	}
	if slices.ContainsFunc(link.Receives, a.Unmatched) {
		a.checkUnsent(link, changed)
	}
}

func (a *audit) checkUnsent(link *ledger.Link, explained map[ledger.Ref]bool) {
	type content struct {
		round model.Round
		value model.Value
	}
	received := map[content]ledger.Ref{}
	for _, receive := range link.Receives {
		c := content{a.At(receive).Round, a.At(receive).Value}
		switch earlier, again := received[c]; {
		case a.Partner[receive] != ledger.None:
			received[c] = receive
		case explained[receive]:
		case again:
			a.blame(spec.TraceMessages, "duplicate", func() string {
				return a.Tell(receive) + ", more often than it was sent"
			}, receive, earlier)
		default:
			a.blameEvent(spec.TraceMessages, "unsent", receive, ", which was never sent")
		}
	}
}

// cycleLinksShown keeps the message for a long cycle short.
const cycleLinksShown = 4

func (a *audit) checkCausality() {
	_, cycle := a.Causality()
	if cycle == nil || a.overlaps(cycle) {
		return
	}
	a.blame(spec.TraceCausal, "cycle", func() string {
		var links []string
		for _, receive := range cycle[:min(len(cycle), cycleLinksShown)] {
			links = append(links, a.Tell(receive))
		}
		if len(cycle) > cycleLinksShown {
			links = append(links, "the next of "+words.Count(len(cycle), "such receive"))
		}
		return strings.Join(links, ", which is sent only after ") + ", which is sent only after that first receive"
	}, cycle...)
}

// overlaps reports whether, by the clock, some send of a cycle began before the receive that is logged
// ahead of it ended. That is an exchange logged on completion, and it is for the link model to judge.
func (a *audit) overlaps(cycle []ledger.Ref) bool {
	for i, receive := range cycle {
		send, ahead := a.At(a.Partner[receive]), a.At(cycle[(i+1)%len(cycle)])
		if send.HasBegin && ahead.HasEnd && send.Begin < ahead.End {
			return true
		}
	}
	return false
}
