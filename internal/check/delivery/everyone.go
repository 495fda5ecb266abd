package delivery

import (
	"fmt"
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

// A route is the hops of one cast.
type route struct {
	// got has the event by which a process first had the cast.
	got map[castlog.Process]castlog.Ref
	// sentTo has the last send to each process, and sentBy the last from it.
	sentTo, sentBy map[castlog.Process]castlog.Ref
	hops           int
}

func (c *checker) routeOf(id castlog.CastID) route {
	r := route{
		got:    map[castlog.Process]castlog.Ref{c.sender(id): c.Casts[id].Event},
		sentTo: map[castlog.Process]castlog.Ref{}, sentBy: map[castlog.Process]castlog.Ref{},
	}
	for ref := range castlog.Ref(len(c.Events)) {
		e := &c.Events[ref]
		if e.Cast != id {
			continue
		}
		if _, had := r.got[e.Process]; !had {
			r.got[e.Process] = ref
		}
		if e.Action == castlog.Send {
			r.sentTo[e.Peer] = ref
			r.sentBy[e.Process] = ref
		}
		if e.Action == castlog.Send || e.Action == castlog.Receive {
			r.hops++
		}
	}
	return r
}

// pathTo returns the hops that brought the cast to a process, last first.
func (c *checker) pathTo(r route, p castlog.Process) (path []castlog.Ref) {
	for len(path) < eventsDrawn {
		if got, ok := r.got[p]; ok {
			path = append(path, got)
		}
		send, ok := r.sentTo[p]
		if !ok {
			break
		}
		path = append(path, send)
		p = c.Events[send].Process
	}
	return path
}

// usualRelays says who passes a cast on to each process, going by the hops of the casts that are most like one:
// those of its sender to the same ranks, or else any to those ranks, or else any of its sender.
func (c *checker) usualRelays(id castlog.CastID) map[castlog.Process]castlog.Process {
	relays := map[castlog.Process]castlog.Process{}
	best := map[castlog.Process]int{}
	for i := range c.Events {
		e := &c.Events[i]
		if e.Action != castlog.Send && e.Action != castlog.Receive || !c.known(e.Cast) {
			continue
		}
		likeness := 0
		if c.Casts[e.Cast].To == c.Casts[id].To {
			likeness += 2
		}
		if c.sender(e.Cast) == c.sender(id) {
			likeness++
		}
		from, to := e.Process, e.Peer
		if e.Action == castlog.Receive {
			from, to = to, from
		}
		if likeness > best[to] {
			best[to] = likeness
			relays[to] = from
		}
	}
	return relays
}

// explainLoss follows the hops, if there are any, to where the cast was last seen.
func (c *checker) explainLoss(id castlog.CastID) account {
	missing := c.absent(id, c.deliveries.of(id), c.isSurvivor)
	cast := c.Casts[id].Event
	r := c.routeOf(id)
	if r.hops == 0 {
		return account{
			message:  fmt.Sprintf("%s, but %s it", c.tellAt(cast), c.subject(missing, "never delivers", "never deliver")),
			culprits: missing[:min(len(missing), namesShown)], faults: []castlog.Ref{cast},
		}
	}
	consequence := fmt.Sprintf(", so %s it", c.subject(missing, "misses", "miss"))
	if stop, found := c.stopOnWayTo(id, r, missing); found {
		stop.message += consequence
		return stop
	}
	var ends []castlog.Process
	for _, p := range slices.Sorted(maps.Keys(r.got)) {
		if _, sent := r.sentBy[p]; !sent {
			ends = append(ends, p)
		}
	}
	// A destination may be a leaf of the tree, but any other rank has the cast only to pass it on.
	for _, p := range ends {
		if p != c.sender(id) && (!c.Casts[id].To.Has(p) || c.Processes[p].Crashed) {
			stop := c.keptBy(id, r, p, "")
			stop.message += consequence
			return stop
		}
	}
	told := account{faults: []castlog.Ref{cast}}
	told.message = fmt.Sprintf("%s, but nobody sent it on to %s", c.tellAt(cast), c.names(missing))
	if len(ends) > 0 {
		told.message += fmt.Sprintf("; it got no further than %s", c.names(ends))
	}
	for _, p := range ends[:min(len(ends), namesShown)] {
		told.causes = append(told.causes, c.pathTo(r, p)...)
	}
	return told
}

// stopOnWayTo goes back from each rank that misses a cast, along the way that such casts take, to a rank
// that had it or was sent it.
func (c *checker) stopOnWayTo(id castlog.CastID, r route, missing []castlog.Process) (account, bool) {
	relays := c.usualRelays(id)
	seen := map[castlog.Process]bool{}
	for _, p := range missing {
		if got, ok := r.got[p]; ok {
			message := fmt.Sprintf("%s had %s%s and never delivered it", c.Name(p), c.castName(id), c.at(got))
			return c.blame(got, message, c.pathTo(r, p)...), true
		}
		for !seen[p] {
			seen[p] = true
			if send, ok := r.sentTo[p]; ok {
				fate := "has no event for it"
				if c.Processes[p].Crashed {
					fate = "crashed"
				}
				message := fmt.Sprintf("%s sent %s to %s%s, which %s", c.actor(send), c.castName(id), c.Name(p), c.at(send), fate)
				return c.blame(send, message, c.pathTo(r, p)...), true
			}
			relay, ok := relays[p]
			if !ok {
				break
			}
			if _, had := r.got[relay]; had {
				return c.keptBy(id, r, relay, c.Name(p)), true
			}
			p = relay
		}
	}
	return account{}, false
}

// keptBy blames a process that had a cast and did not pass it on to the next.
func (c *checker) keptBy(id castlog.CastID, r route, p castlog.Process, next string) account {
	verb := "received"
	if p == c.sender(id) {
		verb = "cast"
	}
	message := fmt.Sprintf("%s %s %s%s and never passed it on", c.Name(p), verb, c.castName(id), c.at(r.got[p]))
	if _, sent := r.sentBy[p]; sent {
		message += " to " + next
	}
	if c.Processes[p].Crashed {
		message += " before it crashed"
	}
	return c.blame(r.got[p], message, c.pathTo(r, p)...)
}
