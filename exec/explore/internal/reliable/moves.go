package reliable

import (
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/spec"
)

// The actions of a move.
const (
	send    = iota // the first message of the outbox
	receive        // Choice is the message, packed
	crash
	start // the caller begins its next cast
	learn // Choice is the member that the caller learns has crashed
	timeOut
)

// Moves implements [search.System].
func (p *Protocol) Moves(moves []search.Move) []search.Move {
	moves = p.callerMoves(moves)
	for a := range p.caller + 1 {
		if p.isSending(a) {
			moves = p.faults.Sending(moves, search.Move{Actor: int32(a), Action: send})
			continue
		}
		inbox := p.store.Items(p.inbox[a])
		for i, packed := range inbox {
			if p.mayTake(inbox, i) {
				moves = append(moves, search.Move{Actor: int32(a), Action: receive, Choice: packed})
			}
		}
	}
	for member := p.caller - 1; member >= 0 && p.faults.Left(search.Crash); member-- {
		moves = p.crashing(moves, member)
	}
	return moves
}

// Possible implements [search.System].
func (p *Protocol) Possible(move search.Move) bool { return slices.Contains(p.Moves(nil), move) }

// Ample implements [search.System]. An actor with something to send does nothing else until it has
// sent it or crashed, and both commute with all that others do meanwhile. A mailbox is the exception:
// it shows who sent first.
func (p *Protocol) Ample(moves []search.Move) []search.Move {
	for a := actor(0); a <= p.caller && p.Network != search.Mailbox; a++ {
		if p.isSending(a) {
			return p.crashing(p.faults.Sending(moves, search.Move{Actor: int32(a), Action: send}), a)
		}
	}
	return p.Moves(moves)
}

func (p *Protocol) crashing(moves []search.Move, a actor) []search.Move {
	if a == p.caller || !p.faults.Left(search.Crash) || p.isDead(a) {
		return moves
	}
	return append(moves, search.Move{Actor: int32(a), Action: crash, Fault: search.Crash})
}

func (p *Protocol) callerMoves(moves []search.Move) []search.Move {
	if p.isSending(p.caller) {
		return moves
	}
	caller := int32(p.caller)
	if p.store.At(p.callerState, started) < p.Rounds {
		moves = append(moves, search.Move{Actor: caller, Action: start})
	}
	for member := range p.caller {
		if p.isDead(member) && p.has(Rerouting) && !slices.Contains(p.store.Items(p.known), int(member)) {
			moves = append(moves, search.Move{Actor: caller, Action: learn, Choice: int(member)})
		}
	}
	if p.unacked() == 0 || !p.has(Timeouts) {
		return moves
	}
	// A retry that met no fault and still failed would fail again, so the run ends there.
	if p.store.At(p.callerState, retried) == 0 && p.isQuiet() {
		moves = append(moves, search.Move{Actor: caller, Action: timeOut})
	}
	if p.faults.Left(search.EarlyTimeout) {
		moves = append(moves, search.Move{Actor: caller, Action: timeOut, Fault: search.EarlyTimeout})
	}
	return moves
}

// Do implements [search.System].
func (p *Protocol) Do(move search.Move) spec.Findings {
	p.faults.Spend(move)
	if move.Fault == search.Crash || move.Fault == search.Drop {
		p.store.Set(p.callerState, retried, 0)
	}
	switch a := actor(move.Actor); move.Action {
	case send:
		m := unpack(p.store.Remove(p.outbox[a], 0))
		for range move.Copies() {
			p.transmit(m.withPeer(a), m.peer)
		}
	case receive:
		p.store.Remove(p.inbox[a], slices.Index(p.store.Items(p.inbox[a]), move.Choice))
		return p.receive(a, unpack(move.Choice))
	case crash:
		p.crash(a)
	case start:
		p.start()
	case learn:
		p.store.Append(p.known, move.Choice)
		p.castAgain()
	case timeOut:
		if move.Fault == search.NoFault {
			p.store.Set(p.callerState, retried, 1)
		}
		p.castAgain()
	}
	return nil
}

func (p *Protocol) crash(member actor) {
	p.store.Set(p.crashed, int(member), 1)
	p.store.Set(p.delivered, int(member), 0)
	p.store.Set(p.held, int(member), 0)
	p.store.Clear(p.inbox[member])
	p.store.Clear(p.outbox[member])
	p.store.Clear(p.awaited[member])
}
