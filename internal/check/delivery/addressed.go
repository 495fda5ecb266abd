package delivery

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/spec"
)

// checkDeliveries decides delivery/addressed and delivery/at-most-once.
func (c *checker) checkDeliveries() {
	for id := range castlog.CastID(len(c.Casts)) {
		switch deliveries := c.deliveries.of(id); {
		case c.known(id):
			for _, delivery := range deliveries {
				c.checkAddress(delivery.event)
			}
		case len(deliveries) > 0:
			c.reportNeverCast(deliveries[0].event)
		}
	}
	for _, r := range c.redeliveries {
		e := c.Events[r.again]
		if c.known(e.Cast) && e.Value != c.Events[r.first].Value {
			c.checkAddress(r.again)
		}
		c.report(spec.Finding{Law: spec.DeliveryAtMostOnce, Kind: "twice"}, func() account {
			message := fmt.Sprintf("%s and again%s", c.tellAt(r.first), c.at(r.again))
			arrivals := c.arrivals(r.again)
			if len(arrivals) > 1 {
				message += fmt.Sprintf(", having received %d copies", len(arrivals))
			}
			return c.blame(r.again, message, append([]castlog.Ref{r.first, c.Casts[e.Cast].Event}, arrivals...)...)
		})
	}
}

// arrivals returns the hops by which a delivery's process had received the cast.
func (x *index) arrivals(delivery castlog.Ref) (refs []castlog.Ref) {
	d := x.Events[delivery]
	for ref := range delivery {
		if e := &x.Events[ref]; e.Action == castlog.Receive && e.Process == d.Process && e.Cast == d.Cast {
			refs = append(refs, ref)
		}
	}
	return refs
}

func (c *checker) reportNeverCast(delivery castlog.Ref) {
	c.report(spec.Finding{Law: spec.DeliveryAddressed, Kind: "never-cast", Unsure: !c.allWhole}, func() account {
		why := ", which nobody cast"
		if !c.allWhole {
			why = `, which no log has the cast of; its sender's log may be missing or cut short`
		}
		return c.blame(delivery, c.tellAt(delivery)+why, c.arrivals(delivery)...)
	})
}

func (c *checker) checkAddress(delivery castlog.Ref) {
	e := &c.Events[delivery]
	cast := &c.Casts[e.Cast]
	if !cast.To.Has(e.Process) {
		c.report(spec.Finding{Law: spec.DeliveryAddressed, Kind: "not-addressed"}, func() account {
			message := fmt.Sprintf("%s, which is not for it: %s", c.tellAt(delivery), c.tellAt(cast.Event))
			return c.blame(delivery, message, append(c.arrivals(delivery), cast.Event)...)
		})
	}
	if e.Value == "" {
		return
	}
	if sent := c.Events[cast.Event].Value; sent != "" && sent != e.Value {
		c.report(spec.Finding{Law: spec.DeliveryAddressed, Kind: "changed"}, func() account {
			return c.blame(delivery, fmt.Sprintf("%s with the value %s%s, but %s cast it with %s%s", c.tell(delivery),
				show(e.Value), c.at(delivery), c.actor(cast.Event), show(sent), c.at(cast.Event)), cast.Event)
		})
	}
}
