// Package reliable models a cast layer that survives crashes, drops and duplicates, as a system to
// search. Each of its mechanisms can be taken away, to show what it is for.
package reliable

import (
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// Mechanism is a part of the protocol.
type Mechanism string

// The mechanisms.
const (
	SequenceNumbers      Mechanism = "sequence-numbers"
	ReorderBuffer        Mechanism = "reorder-buffer"
	DuplicateSuppression Mechanism = "duplicate-suppression"
	Acknowledgements     Mechanism = "acknowledgements"
	Convergence          Mechanism = "convergence"
	Rerouting            Mechanism = "rerouting"
	Timeouts             Mechanism = "timeouts"
	Retention            Mechanism = "retention"
	Handover             Mechanism = "handover"
)

// The limits, which let a message and a set of casts each fit in one integer.
const (
	MaxMembers = 1<<fieldBits - 1
	MaxRounds  = 60
)

// Config is what to model.
type Config struct {
	// Plan must be lawful, and have between 1 and [MaxMembers] live members.
	Plan    tiling.Plan
	Rounds  int
	Network search.Network
	Faults  search.Budget
	Without []Mechanism
}

// Laws are the laws that the protocol is held to.
func Laws() []spec.Law {
	return []spec.Law{spec.ExploreAtMostOnce, spec.ExploreInOrder, spec.ExploreDelivered, spec.ExploreSettles}
}

// actor is a live member's position in the plan, or the caller, which comes after them all.
type actor int

// casts is a set of sequence numbers, a bit each.
type casts int

func (c casts) has(cast int) bool   { return c>>cast&1 == 1 }
func (c casts) with(cast int) casts { return c | 1<<cast }

// firstCasts returns the sequence numbers below count.
func firstCasts(count int) casts { return 1<<count - 1 }

// The items of the caller's list.
const (
	started = iota // how many casts it has begun
	unacked        // the casts that it waits for
	retried        // 1 if no fault has struck since a wait last timed out
	callerItems
)

// Protocol is a [search.System].
type Protocol struct {
	Config
	ranks  []model.Rank
	caller actor
	routes *route

	store  search.Store
	faults search.Faults
	// An actor takes no message until it has sent all of its outbox, one at a time.
	inbox, outbox []search.List
	// awaited has, for each member and in order, the acknowledgements that it still waits for.
	awaited []search.List
	// These have an item for each member. Delivered is what its user has seen; held is its reorder buffer.
	crashed, delivered, held search.List
	callerState              search.List
	// known lists the crashes that the caller has learnt of. A view is a length of this list.
	known search.List
}

// New returns the protocol in its first state.
func New(config Config) *Protocol {
	p := &Protocol{Config: config, ranks: slices.Collect(config.Plan.Group().Live())}
	p.caller = actor(len(p.ranks))
	p.routes = p.plan(nil)
	p.faults = search.NewFaults(&p.store, config.Faults)
	for range p.caller + 1 {
		p.inbox = append(p.inbox, p.store.NewList(nil))
		p.outbox = append(p.outbox, p.store.NewList(nil))
		p.awaited = append(p.awaited, p.store.NewList(nil))
	}
	p.crashed = p.store.NewList(make([]int, p.caller+1))
	p.delivered = p.store.NewList(make([]int, p.caller))
	p.held = p.store.NewList(make([]int, p.caller))
	p.callerState = p.store.NewList(make([]int, callerItems))
	p.known = p.store.NewList(nil)
	return p
}

// Store implements [search.System].
func (p *Protocol) Store() *search.Store { return &p.store }

func (p *Protocol) has(mechanism Mechanism) bool { return !slices.Contains(p.Without, mechanism) }

func (p *Protocol) isDead(a actor) bool { return p.store.At(p.crashed, int(a)) == 1 }

func (p *Protocol) unacked() casts { return casts(p.store.At(p.callerState, unacked)) }
