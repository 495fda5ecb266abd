package delivery

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/spec"
)

func repliesFinding(kind spec.Kind, unsure bool) spec.Finding {
	return spec.Finding{Law: spec.DeliveryReplies, Kind: kind, Unsure: unsure}
}

func (c *checker) checkReplies() {
	for _, r := range c.secondReplies {
		c.report(repliesFinding("replies-twice", false), func() account {
			return c.blame(r.again, fmt.Sprintf("%s and replies again%s", c.tellAt(r.first), c.at(r.again)), r.first)
		})
	}
	delivered := newLookup(c.Log)
	for id := range castlog.CastID(len(c.Casts)) {
		if c.ctx.Err() != nil {
			return
		}
		if len(c.replies.of(id)) > 0 {
			delivered.load(c.deliveries.of(id))
		}
		for _, reply := range c.replies.of(id) {
			c.checkReplyFollows(reply, delivered.get(reply.process))
		}
		c.checkResults(id)
		if result := c.outcome(id, castlog.Result); result != castlog.NoEvent {
			c.checkValue(id, result, delivered)
		}
	}
}

func (c *checker) checkReplyFollows(reply act, delivery castlog.Ref) {
	if delivery != castlog.NoEvent && delivery < reply.event {
		return
	}
	unsure := delivery == castlog.NoEvent && c.Damaged(reply.process)
	c.report(repliesFinding("reply-before-delivery", unsure), func() account {
		message := c.tellAt(reply.event) + ", which it has not delivered"
		if unsure {
			message += ", unless that is on a damaged line"
		}
		return c.blame(reply.event, message, delivery, c.Casts[c.Events[reply.event].Cast].Event)
	})
}

// checkResults checks how many results a cast has, and where.
func (c *checker) checkResults(id castlog.CastID) {
	cast := c.Casts[id]
	results := c.results.of(id)
	for i, result := range results {
		switch ref := result.event; {
		case !c.known(id) || result.process != c.sender(id) || ref < cast.Event:
			c.report(repliesFinding("stray-result", !c.known(id) && c.Damaged(result.process)), func() account {
				return c.blame(ref, c.tellAt(ref)+", but has not made that cast", cast.Event)
			})
		case i > 0:
			c.report(repliesFinding("second-result", false), func() account {
				message := fmt.Sprintf("%s has two results: %s, and %s", c.castName(id), c.tellAt(results[0].event), c.tellAt(ref))
				return c.blame(ref, message, results[0].event, cast.Event)
			})
		}
	}
	if len(results) == 0 && cast.Replies && c.survived[c.sender(id)] && !c.chargeToLoss(id, spec.DeliveryReplies) {
		c.report(repliesFinding("no-result", false), func() account {
			message := c.tellAt(cast.Event) + " and ends without its result"
			silent := c.absent(id, c.replies.of(id), func(castlog.Process) bool { return true })
			if len(silent) > 0 {
				message += "; " + c.names(silent) + " never replied"
			}
			return c.blame(cast.Event, message)
		})
	}
}

// checkValue checks that a result combines the replies that it should. It overwrites scratch.
func (c *checker) checkValue(id castlog.CastID, result castlog.Ref, scratch *lookup) {
	replies := c.replies.of(id)
	if !c.allSurvivorsAmong(id, replies) {
		c.reportSilentSurvivors(id, result, scratch)
		return
	}
	to := c.Casts[id].To
	parts := make([]part, 0, len(replies))
	// unheard counts the destinations that have neither a reply nor a whole log.
	unheard := c.census(to).open
	for _, reply := range replies {
		if !to.Has(reply.process) {
			continue
		}
		parts = append(parts, part{c.Events[reply.event].Value, c.survived[reply.process], reply.event})
		if !c.whole[reply.process] {
			unheard--
		}
	}
	operator := operatorOf(c.Header)
	value := c.Events[result].Value
	verdict := operator.fits(value, parts)
	if verdict == spec.Holds {
		return
	}
	c.report(repliesFinding("wrong-result", verdict == spec.Inconclusive || unheard > 0), func() account {
		why, suspect := operator.explain(value, parts, c.actor)
		told := c.blame(result, fmt.Sprintf("the result of %s is %s%s, %s", c.castName(id), show(value), c.at(result), why),
			c.Casts[id].Event)
		if unheard > 0 {
			lost := c.absent(id, replies, func(p castlog.Process) bool { return !c.whole[p] })
			told.message += fmt.Sprintf("; but %s may have replied without logging it", c.names(lost))
		} else if verdict == spec.Inconclusive {
			told.message += "; " + operator.doubt(value, parts)
		}
		if suspect != castlog.NoEvent {
			told.causes = append(told.causes, suspect)
			return told
		}
		for _, p := range parts[:min(len(parts), placesShown)] {
			told.causes = append(told.causes, p.reply)
		}
		return told
	})
}

func (c *checker) reportSilentSurvivors(id castlog.CastID, result castlog.Ref, replied *lookup) {
	replied.load(c.replies.of(id))
	silentAfterDelivery := slices.ContainsFunc(c.deliveries.of(id), func(a act) bool {
		return c.owes(a.process, id) && replied.get(a.process) == castlog.NoEvent
	})
	if !silentAfterDelivery && c.chargeToLoss(id, spec.DeliveryReplies) {
		return
	}
	c.report(repliesFinding("no-reply", false), func() account {
		silent := c.absent(id, c.replies.of(id), c.isSurvivor)
		message := fmt.Sprintf("%s, but %s survived and never replied", c.tellAt(result), c.names(silent))
		return c.blame(result, message, c.Casts[id].Event, eventOf(silent[0], c.deliveries.of(id)))
	})
}
