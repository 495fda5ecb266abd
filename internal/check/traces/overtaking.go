package traces

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/spec"
)

// checkOvertaking holds a link that is declared FIFO to the two ranks' own orders, which needs no clock.
func (a *audit) checkOvertaking(link *ledger.Link) {
	send, receive, found := a.firstMisfit(link)
	if !found {
		return
	}
	message := func() string {
		return a.Tell(receive) + ", which overtakes an earlier message on a FIFO link: " + a.Tell(send)
	}
	switch {
	case !a.concurrent(link.Sends) && !a.concurrent(link.Receives):
		a.blame(spec.TraceMessages, "overtaken", message, receive, send)
	case slices.ContainsFunc(slices.Concat(link.Sends, link.Receives), a.LacksTimes): // else the link model decides
		a.findings.AddFunc(spec.Finding{Law: spec.TraceMessages, Kind: "overtaken", Unsure: true}, func() string {
			return message() + "; but some calls on that link overlap, and others have no times"
		})
	}
}

// firstMisfit finds the first receive that cannot be of the send in its place, unless a message that is lost,
// changed or never sent explains it. In a trace that is cut short, the send's own receive may be to come.
func (a *audit) firstMisfit(link *ledger.Link) (send, receive ledger.Ref, found bool) {
	if slices.ContainsFunc(link.Receives, a.Unmatched) || a.Closed && slices.ContainsFunc(link.Sends, a.Unmatched) {
		return ledger.None, ledger.None, false
	}
	for i, receive := range link.Receives {
		if !a.Fits(link.Sends[i], receive) {
			return link.Sends[i], receive, true
		}
	}
	return ledger.None, ledger.None, false
}

// concurrent reports whether, by the clock, one of some events began before one that is logged ahead of it
// ended. Calls that are logged on completion need not have taken effect in that order.
func (a *audit) concurrent(events []ledger.Ref) bool {
	var ended *int64
	for _, ref := range events {
		e := a.At(ref)
		if ended != nil && e.HasBegin && e.Begin < *ended {
			return true
		}
		if e.HasEnd {
			ended = &e.End
		}
	}
	return false
}
