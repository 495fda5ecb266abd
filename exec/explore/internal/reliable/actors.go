package reliable

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func (p *Protocol) start() {
	cast := p.store.At(p.callerState, started)
	p.store.Add(p.callerState, started, 1)
	p.store.Set(p.callerState, unacked, int(p.unacked().with(cast)))
	p.hand(cast)
}

// castAgain hands every cast that is not yet acknowledged to the ingress, oldest first.
func (p *Protocol) castAgain() {
	for cast := range p.Rounds {
		if p.unacked().has(cast) && (p.has(Retention) || p.nobodyIsLeft()) {
			p.hand(cast)
		}
	}
}

func (p *Protocol) nobodyIsLeft() bool { return len(p.store.Items(p.known)) == len(p.ranks) }

// hand gives a cast to the ingress of the caller's present view.
func (p *Protocol) hand(cast int) {
	if p.nobodyIsLeft() {
		p.release(cast)
		return
	}
	p.post(p.caller, message{peer: p.ingress(), view: len(p.store.Items(p.known)), cast: cast})
}

// ingress returns the member that the caller hands casts to. Somebody must be left.
func (p *Protocol) ingress() actor {
	if !p.has(Handover) {
		return p.route(0).children[p.caller][0]
	}
	return p.route(len(p.store.Items(p.known))).children[p.caller][0]
}

func (p *Protocol) release(cast int) {
	p.store.Set(p.callerState, unacked, int(p.unacked()&^(1<<cast)))
}

func (p *Protocol) receive(a actor, m message) spec.Findings {
	switch {
	case a == p.caller:
		// An old view's acknowledgement will do: that view had every member of the present one.
		p.release(m.cast)
	case m.ack:
		p.collect(a, m)
	default:
		p.relay(a, m)
		return p.accept(a, m.cast)
	}
	return nil
}

// relay passes a cast down the tree. It does so for a repeat too: the first copy may have been lost below.
func (p *Protocol) relay(member actor, m message) {
	children := p.route(m.view).children[member]
	if len(children) == 0 || !p.has(Convergence) {
		p.acknowledge(member, m)
	}
	for _, child := range children {
		p.post(member, m.withPeer(child))
		ack := message{child, m.view, m.cast, true}.pack()
		if at, found := slices.BinarySearch(p.store.Items(p.awaited[member]), ack); !found && p.has(Convergence) {
			p.store.Insert(p.awaited[member], at, ack)
		}
	}
}

// collect notes a child's acknowledgement, and passes the last one up the tree.
func (p *Protocol) collect(member actor, ack message) {
	at, found := slices.BinarySearch(p.store.Items(p.awaited[member]), ack.pack())
	if !found {
		return
	}
	p.store.Remove(p.awaited[member], at)
	if !slices.ContainsFunc(p.store.Items(p.awaited[member]), func(other int) bool {
		return unpack(other).withPeer(ack.peer) == ack
	}) {
		p.acknowledge(member, ack)
	}
}

func (p *Protocol) acknowledge(member actor, m message) {
	if p.has(Acknowledgements) {
		p.post(member, message{p.route(m.view).parent[member], m.view, m.cast, true})
	}
}

// admit returns the casts that a member delivers, in order, when one arrives, and what it then holds back.
func (p *Protocol) admit(member actor, cast int) (deliver, held casts) {
	delivered, held := casts(p.store.At(p.delivered, int(member))), casts(p.store.At(p.held, int(member)))
	switch repeat := delivered.has(cast); {
	case repeat && p.has(DuplicateSuppression) && p.has(SequenceNumbers):
		return 0, held
	case repeat || !p.has(ReorderBuffer) || !p.has(SequenceNumbers):
		return deliver.with(cast), held
	}
	held = held.with(cast)
	deliver = held & firstCasts(firstMissing(delivered|held))
	return deliver, held &^ deliver
}

func firstMissing(set casts) int { return bits.TrailingZeros(^uint(set)) }

// accept delivers what an arrival allows, and watches the deliveries for repeats and gaps.
func (p *Protocol) accept(member actor, arrived int) (findings spec.Findings) {
	deliver, held := p.admit(member, arrived)
	delivered := casts(p.store.At(p.delivered, int(member)))
	blame := func(law spec.Law, kind spec.Kind, format string, args ...any) {
		rank := p.ranks[member]
		message := fmt.Sprintf("rank %d delivers ", rank) + fmt.Sprintf(format, args...)
		findings.Add(spec.Finding{Law: law, Kind: kind, Ranks: []model.Rank{rank}, Message: message})
	}
	for cast := range p.Rounds {
		switch {
		case !deliver.has(cast):
			continue
		case delivered.has(cast):
			blame(spec.ExploreAtMostOnce, "twice", "cast %d twice", cast)
		case firstMissing(delivered) < cast:
			blame(spec.ExploreInOrder, "early", "cast %d before cast %d", cast, firstMissing(delivered))
		}
		delivered = delivered.with(cast)
	}
	p.store.Set(p.delivered, int(member), int(delivered))
	p.store.Set(p.held, int(member), int(held))
	return findings
}
