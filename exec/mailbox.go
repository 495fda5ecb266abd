package exec

import (
	"runtime"
	"sync"

	"github.com/tilecheck/tilecheck/model"
)

// label tells a mailbox's messages apart: in one round, one member sends another at most one.
type label struct {
	from  place
	round model.Round
}

type message[T any] struct {
	label
	payload[T]
}

// mailbox has no bound, so a sender never waits.
type mailbox[T any] struct {
	mutex    sync.Mutex
	queue    []message[T]
	sleeping bool
	wake     chan struct{}
}

func (a *actor[T]) send(to place, content payload[T]) {
	a.dawdle()
	event := a.begin(model.Send, a.round, content)
	event.Peer = a.tree[to].rank
	box := &a.actors[to].mailbox
	box.mutex.Lock()
	for range a.copies() {
		box.queue = append(box.queue, message[T]{label{a.here, a.round}, content})
	}
	if box.sleeping {
		// The sleeper is counted as busy by its waker, so the count cannot touch 0 in between.
		box.sleeping = false
		a.busy.Add(1)
		box.wake <- struct{}{}
	}
	box.mutex.Unlock()
	a.record(event)
}

// receive waits for this round's message from one member, and sets aside any others.
func (a *actor[T]) receive(from place) payload[T] {
	wanted := label{from, a.round}
	content, found := a.early[wanted]
	for a.awaited = from; !found; {
		for _, m := range a.drain() {
			event := a.begin(model.Receive, m.round, m.payload)
			event.Peer = a.tree[m.from].rank
			a.record(event)
			if m.label == wanted {
				content, found = m.payload, true
			} else {
				a.setAside(m.label, m.payload)
			}
		}
	}
	delete(a.early, wanted)
	if a.suffers(FaultCountTwice) {
		a.setAside(wanted, content)
	}
	return content
}

func (a *actor[T]) setAside(l label, content payload[T]) {
	if a.early == nil {
		a.early = map[label]payload[T]{}
	}
	a.early[l] = content
}

// drain empties the mailbox, or sleeps until there may be something in it.
func (a *actor[T]) drain() []message[T] {
	box := &a.mailbox
	box.mutex.Lock()
	arrived := box.queue
	box.queue, box.sleeping = nil, len(arrived) == 0
	box.mutex.Unlock()
	if len(arrived) == 0 {
		a.rest()
		select {
		case <-box.wake:
		case <-a.ctx.Done():
			runtime.Goexit()
		}
	}
	return arrived
}
