package delivery

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

func (c *checker) checkOrder() {
	if c.Order == castlog.None {
		c.found.Skip(spec.DeliveryOrder, "the header promises no order")
		return
	}
	var faults []orderFault
	followers := newFollowers(c.index)
	delivered := newLookup(c.Log)
	for sender, casts := range c.castsOf {
		followers.reset()
		for position, id := range slices.Backward(casts) {
			if c.ctx.Err() != nil {
				return
			}
			followers.addThoseOf(castlog.Process(sender), position)
			delivered.load(c.deliveries.of(id))
			faults = append(faults, c.orderFaults(id, delivered, followers.earliest)...)
		}
	}
	slices.SortStableFunc(faults, func(a, b orderFault) int { return cmp.Compare(c.position[a.early], c.position[b.early]) })
	overtaken := false
	for _, fault := range faults {
		overtaken = overtaken || fault.late != castlog.NoEvent
		c.reportOrder(fault)
	}
	// A cast that overtakes another is likely to make a cycle too, which would only say the same again.
	if c.Order == castlog.Total && !overtaken {
		c.checkTotal()
	}
}

// followers is the set of casts that one cast must precede.
//
// Claim: going through one sender's casts from last to first, the set only grows, so all of them together cost
// one visit to each delivery. That holds because a cast leads to its sender's next, and so to all that the next
// leads to. And a process's casts in the set are always its last ones, so a count stands for them. Nothing here
// needs the log to be free of cycles. TestAgreesWithThePlainChecker compares this with a transitive closure.
type followers struct {
	*index
	// earliest has each process's first delivery of any cast in the set.
	earliest *lookup
	// taken counts each process's casts that are in the set. It is above 0 for those in takenFrom.
	taken     []int
	takenFrom []castlog.Process
	// unvisited are in the set, but their deliveries are not yet in earliest.
	unvisited []castlog.CastID
}

func newFollowers(x *index) *followers {
	return &followers{index: x, earliest: newLookup(x.Log), taken: make([]int, len(x.Processes))}
}

func (f *followers) reset() {
	f.earliest.clear()
	for _, p := range f.takenFrom {
		f.taken[p] = 0
	}
	f.takenFrom = f.takenFrom[:0]
}

// addThoseOf adds what the cast at a position among a sender's casts must precede.
func (f *followers) addThoseOf(sender castlog.Process, position int) {
	id := f.castsOf[sender][position]
	f.addCastsAfter(act{sender, f.Casts[id].Event})
	causal := f.Order == castlog.Causal
	if causal {
		for _, delivery := range f.deliveries.of(id) {
			f.addCastsAfter(delivery)
		}
	}
	for len(f.unvisited) > 0 {
		next := f.unvisited[len(f.unvisited)-1]
		f.unvisited = f.unvisited[:len(f.unvisited)-1]
		for _, delivery := range f.deliveries.of(next) {
			if earlier := f.earliest.get(delivery.process); earlier != castlog.NoEvent && earlier < delivery.event {
				continue
			}
			f.earliest.set(delivery)
			if causal {
				f.addCastsAfter(delivery)
			}
		}
	}
}

func (f *followers) addCastsAfter(a act) {
	casts := f.castsOf[a.process]
	for f.taken[a.process] < len(casts) {
		id := casts[len(casts)-1-f.taken[a.process]]
		if f.Casts[id].Event <= a.event {
			return
		}
		if f.taken[a.process] == 0 {
			f.takenFrom = append(f.takenFrom, a.process)
		}
		f.taken[a.process]++
		f.unvisited = append(f.unvisited, id)
	}
}

// An orderFault is a cast that some ranks had not delivered when they delivered one that it must precede.
type orderFault struct {
	cast castlog.CastID
	// early is the first such rank's delivery of the other cast, and late is its delivery of this one, or NoEvent.
	early, late castlog.Ref
	ranks       int
	// doubt, unless it is empty, is why this may be no fault.
	doubt string
}

// orderFaults returns at most one fault of each kind for a cast.
func (c *checker) orderFaults(id castlog.CastID, delivered, earliest *lookup) (faults []orderFault) {
	failed := c.failed(id)
	mayFail := !c.whole[c.sender(id)] && c.outcome(id, castlog.Result) == castlog.NoEvent
	for _, p := range c.Casts[id].To.Members {
		fault := orderFault{cast: id, early: earliest.get(p), late: delivered.get(p), ranks: 1}
		skipped := fault.late == castlog.NoEvent
		switch {
		case fault.early == castlog.NoEvent, skipped && failed, !skipped && fault.late <= fault.early:
			continue
		case skipped && mayFail:
			fault.doubt = "it may yet fail, since its sender's log is not whole"
		case skipped && c.Damaged(p):
			fault.doubt = "that delivery may be on a damaged line"
		case skipped && c.survived[p] && c.chargeToLoss(id, spec.DeliveryOrder):
			continue
		}
		alike := slices.IndexFunc(faults, func(f orderFault) bool {
			return f.doubt == fault.doubt && (f.late == castlog.NoEvent) == skipped
		})
		if alike >= 0 {
			faults[alike].ranks++
		} else {
			faults = append(faults, fault)
		}
	}
	return faults
}

func (c *checker) reportOrder(f orderFault) {
	finding := spec.Finding{Law: spec.DeliveryOrder, Kind: "overtaken", Unsure: f.doubt != ""}
	if f.late == castlog.NoEvent {
		finding.Kind = "skipped"
	}
	c.report(finding, func() account {
		first := c.castName(f.cast)
		message := fmt.Sprintf("%s but never %s", c.tellAt(f.early), first)
		if f.late != castlog.NoEvent {
			message = fmt.Sprintf("%s before %s%s", c.tellAt(f.early), first, c.at(f.late))
		}
		second := c.Events[f.early].Cast
		chain := []castlog.Ref{c.Casts[f.cast].Event, c.Casts[second].Event}
		if c.sender(f.cast) == c.sender(second) && chain[0] < chain[1] {
			message += fmt.Sprintf(", though %s cast %s first", c.actor(chain[0]), first)
		} else {
			chain = c.chain(f.cast, second)
			message += fmt.Sprintf(", though %s leads to %s", first, c.castName(second))
		}
		if f.ranks > 1 {
			message += "; it is out of order at " + words.Count(f.ranks-1, "other rank") + " too"
		}
		if f.doubt != "" {
			message += "; but " + f.doubt
		}
		return c.blame(f.early, message, append([]castlog.Ref{f.late}, chain...)...)
	})
}

// chain returns the casts and deliveries by which one cast leads to another.
func (x *index) chain(from, to castlog.CastID) []castlog.Ref {
	reached := newFollowers(x)
	// cause has, for each cast that is reached, the earlier event of its sender that leads to it.
	cause := map[castlog.CastID]castlog.Ref{}
	follow := func(a act) {
		before := len(reached.unvisited)
		reached.addCastsAfter(a)
		for _, id := range reached.unvisited[before:] {
			cause[id] = a.event
		}
	}
	reached.unvisited = append(reached.unvisited, from)
	follow(act{x.sender(from), x.Casts[from].Event})
	for i := 0; i < len(reached.unvisited); i++ {
		for _, delivery := range x.deliveries.of(reached.unvisited[i]) {
			follow(delivery)
		}
	}
	chain := []castlog.Ref{x.Casts[from].Event}
	for id := to; id != from; id = x.Events[cause[id]].Cast {
		chain = append(chain, x.Casts[id].Event, cause[id])
	}
	return chain
}
