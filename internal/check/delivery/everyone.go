package delivery

import (
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/spec"
)

// findLosses finds the casts that break delivery/everyone. They are reported once the other laws have charged
// them with their consequences.
func (c *checker) findLosses() {
	for id := range castlog.CastID(len(c.Casts)) {
		if c.known(id) && c.survived[c.sender(id)] && !c.failed(id) && !c.allSurvivorsAmong(id, c.deliveries.of(id)) {
			c.losses[id] = nil
		}
	}
}

// chargeToLoss reports whether a cast is lost, and if so notes that the loss breaks another law.
func (c *checker) chargeToLoss(id castlog.CastID, law spec.Law) bool {
	breaks, lost := c.losses[id]
	if lost && !slices.Contains(breaks, law) {
		c.losses[id] = append(breaks, law)
	}
	return lost
}

func (c *checker) reportLosses() {
	for _, id := range slices.Sorted(maps.Keys(c.losses)) {
		c.report(spec.Finding{Law: spec.DeliveryEveryone, Kind: "missed", Breaks: c.losses[id]}, func() account {
			return c.explainLoss(id)
		})
	}
}
