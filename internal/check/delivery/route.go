package delivery

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
)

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
	if told, found := c.explainStop(id, r, missing); found {
		return told
	}
	var ends []castlog.Process
	for _, p := range slices.Sorted(maps.Keys(r.got)) {
		if _, sent := r.sentBy[p]; !sent {
			ends = append(ends, p)
		}
	}
	// A destination may be a leaf of the tree, unless no other has the cast. Any other rank has the cast only to pass it on.
	for _, p := range ends {
		if p != c.sender(id) && (!c.Casts[id].To.Has(p) || len(r.got) == 2) {
			told := c.keptBy(id, r, p, "")
			told.message += fmt.Sprintf(", so %s it", c.subject(missing, "misses", "miss"))
			return told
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

// A stop is where a cast ended on its way to a rank.
type stop struct {
	// event is the last that is known of the cast on that way, or NoEvent if the way is unknown.
	event castlog.Ref
	// next is the process that should have had the cast next, or that should have delivered it.
	next castlog.Process
}

// stopsOf goes back from each rank that misses a cast, along the way that such casts take, to a process
// that had it or was sent it.
func (c *checker) stopsOf(id castlog.CastID, r route, missing []castlog.Process) map[castlog.Process]stop {
	relays := c.usualRelays(id)
	stops := map[castlog.Process]stop{}
	var stopOf func(castlog.Process) stop
	stopOf = func(p castlog.Process) stop {
		if known, ok := stops[p]; ok {
			return known
		}
		stops[p] = stop{castlog.NoEvent, p} // which also ends a way that goes round in a circle
		got, had := r.got[p]
		send, wasSent := r.sentTo[p]
		relay, hasRelay := relays[p]
		relayGot, relayHad := r.got[relay]
		switch {
		case had:
			stops[p] = stop{got, p}
		case wasSent:
			stops[p] = stop{send, p}
		case hasRelay && relayHad:
			stops[p] = stop{relayGot, p}
		case hasRelay:
			stops[p] = stopOf(relay)
		}
		return stops[p]
	}
	for _, p := range missing {
		stopOf(p)
	}
	return stops
}

// explainStop blames the first stop that is known, and says which of the ranks that miss the cast it explains.
func (c *checker) explainStop(id castlog.CastID, r route, missing []castlog.Process) (told account, found bool) {
	stops := c.stopsOf(id, r, missing)
	first := slices.IndexFunc(missing, func(p castlog.Process) bool { return stops[p].event != castlog.NoEvent })
	if first < 0 {
		return told, false
	}
	s := stops[missing[first]]
	var explained, others []castlog.Process
	for _, p := range missing {
		if stops[p].event == s.event {
			explained = append(explained, p)
		} else {
			others = append(others, p)
		}
	}
	consequence := fmt.Sprintf(", so %s it", c.subject(explained, "misses", "miss"))
	switch last := c.Events[s.event]; {
	case last.Process == s.next && (last.Action != castlog.Send || last.Peer != s.next):
		message := fmt.Sprintf("%s had %s%s and never delivered it", c.Name(s.next), c.castName(id), c.at(s.event))
		told = c.blame(s.event, message, c.pathTo(r, s.next)...)
		if len(explained) > 1 {
			told.message += " or passed it on" + consequence
		}
	case last.Action == castlog.Send && last.Peer == s.next:
		fate := "has no event for it"
		if c.Processes[s.next].Crashed {
			fate = "crashed"
		}
		message := fmt.Sprintf("%s sent %s to %s%s, which %s", c.actor(s.event), c.castName(id), c.Name(s.next), c.at(s.event), fate)
		told = c.blame(s.event, message+consequence, c.pathTo(r, s.next)...)
	default:
		told = c.keptBy(id, r, last.Process, c.Name(s.next))
		told.message += consequence
	}
	if len(others) > 0 {
		told.message += fmt.Sprintf("; %s it too", c.subject(others, "misses", "miss"))
	}
	return told, true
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
