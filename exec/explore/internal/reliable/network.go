package reliable

import (
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
)

// message is a cast or its acknowledgement.
type message struct {
	// peer is the sender in an inbox, and the receiver in an outbox.
	peer       actor
	view, cast int
	ack        bool
}

const (
	fieldBits = 16
	fieldMask = 1<<fieldBits - 1
)

// pack puts the peer in the highest bits, so that messages sort by peer first.
func (m message) pack() int {
	packed := ((int(m.peer)<<fieldBits|m.view)<<fieldBits | m.cast) << 1
	if m.ack {
		packed++
	}
	return packed
}

func unpack(packed int) message {
	fields := packed >> 1
	return message{actor(fields >> (2 * fieldBits)), fields >> fieldBits & fieldMask, fields & fieldMask, packed&1 == 1}
}

func (m message) withPeer(peer actor) message {
	m.peer = peer
	return m
}

// transmit puts a message in an inbox. The inbox is kept sorted as far as the network does not keep
// its order, so states that differ only in an order that nobody can observe are one.
func (p *Protocol) transmit(m message, to actor) {
	if p.isDead(to) {
		return
	}
	inbox := p.store.Items(p.inbox[to])
	at := len(inbox)
	switch p.Network {
	case search.Unordered:
		at, _ = slices.BinarySearch(inbox, m.pack())
	case search.FIFO:
		for at > 0 && unpack(inbox[at-1]).peer > m.peer {
			at--
		}
	}
	p.store.Insert(p.inbox[to], at, m.pack())
}

// mayTake reports whether the network lets the message at an index of an inbox come next.
func (p *Protocol) mayTake(inbox []int, index int) bool {
	switch {
	case index == 0:
		return true
	case p.Network == search.Unordered:
		return inbox[index] != inbox[index-1]
	case p.Network == search.FIFO:
		return unpack(inbox[index]).peer != unpack(inbox[index-1]).peer
	}
	return false
}

func (p *Protocol) post(from actor, m message) { p.store.Append(p.outbox[from], m.pack()) }

func (p *Protocol) isSending(a actor) bool { return len(p.store.Items(p.outbox[a])) > 0 }

// isQuiet reports whether no message is on its way or about to be.
func (p *Protocol) isQuiet() bool {
	for a := range p.caller + 1 {
		if p.isSending(a) || len(p.store.Items(p.inbox[a])) > 0 {
			return false
		}
	}
	return true
}
