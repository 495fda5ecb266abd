package castrun

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
)

// Fault is a bug that every actor has.
type Fault string

// The faults. One shows only if the casts give it a chance, as its comment says.
const (
	Duplicate      Fault = "duplicate"        // a cast is delivered twice
	NoRelay        Fault = "no-relay"         // a rank passes no cast on; it needs a slice of two
	NoBuffer       Fault = "no-buffer"        // casts are delivered as they arrive; it needs two of one sender
	StreamPerSlice Fault = "stream-per-slice" // each slice is numbered apart; it needs one sender's overlapping slices
	DrainOne       Fault = "drain-one"        // filling a gap frees only one waiting cast; it needs three of one sender
	EarlyFlush     Fault = "early-flush"      // a rank answers without its last part; it needs a slice of two
)

// faults lists the faults that can be planted.
func faults() []Fault {
	return []Fault{Duplicate, NoRelay, NoBuffer, StreamPerSlice, DrainOne, EarlyFlush}
}

// A stream is the casts that a rank delivers in the order of their sequence numbers.
type stream struct {
	sender castlog.Process
	epoch  int
	// slice is nil except under StreamPerSlice.
	slice *slice
}

// An envelope is a cast on its way. It does not change once it is sent.
type envelope struct {
	id     castlog.CastID
	slice  *slice
	stream stream
	// sequence has, for each destination, how many earlier casts of the stream were for it.
	sequence map[castlog.Process]int
}

type messageKind int

const (
	down   messageKind = iota // the cast itself
	up                        // the sum of a subtree's replies
	answer                    // the sum of all replies, for the sender
)

type message struct {
	kind     messageKind
	from, to castlog.Process
	cast     *envelope
	sum      int64
}

// A batch is the messages that reach an actor in one tick.
type batch struct {
	messages []message
	handled  *sync.WaitGroup
}

// reorderBuffer holds the casts of a stream that have come before their turn.
type reorderBuffer struct {
	next    int
	waiting map[int]*envelope
}

// A join adds up a rank's own reply and those of its children.
type join struct {
	parent  castlog.Process
	awaited int
	sum     int64
}

type actor struct {
	self    castlog.Process
	fault   Fault
	mailbox chan batch

	casts      int
	numbered   map[stream]map[castlog.Process]int
	unanswered map[castlog.CastID]bool
	buffers    map[stream]*reorderBuffer
	joins      map[castlog.CastID]*join

	// events and outbox are what the actor has done since the mesh last collected them.
	events []castlog.Event
	outbox []message
}

func startActor(self castlog.Process, fault Fault) *actor {
	a := &actor{
		self: self, fault: fault, mailbox: make(chan batch, 1),
		numbered: map[stream]map[castlog.Process]int{}, unanswered: map[castlog.CastID]bool{},
		buffers: map[stream]*reorderBuffer{}, joins: map[castlog.CastID]*join{},
	}
	go func() {
		for b := range a.mailbox {
			for _, msg := range b.messages {
				a.handle(msg)
			}
			b.handled.Done()
		}
	}()
	return a
}

func (a *actor) record(action castlog.Action, id castlog.CastID, value model.Value) {
	a.events = append(a.events, castlog.Event{Process: a.self, Action: action, Cast: id, Value: value})
}

func (a *actor) recordHop(action castlog.Action, id castlog.CastID, peer castlog.Process) {
	a.events = append(a.events, castlog.Event{Process: a.self, Action: action, Cast: id, Peer: peer})
}

func (a *actor) cast(id castlog.CastID, s *slice, epoch int) {
	a.casts++
	if len(s.children) == 0 {
		a.record(castlog.Fail, id, `"every destination is down"`)
		return
	}
	e := &envelope{id: id, slice: s, stream: stream{sender: a.self, epoch: epoch}, sequence: map[castlog.Process]int{}}
	if a.fault == StreamPerSlice {
		e.stream.slice = s
	}
	if a.numbered[e.stream] == nil {
		a.numbered[e.stream] = map[castlog.Process]int{}
	}
	for p := range s.children {
		e.sequence[p] = a.numbered[e.stream][p]
		a.numbered[e.stream][p]++
	}
	a.unanswered[id] = true
	a.passOn(e, s.root)
}

func (a *actor) passOn(e *envelope, to castlog.Process) {
	a.recordHop(castlog.Send, e.id, to)
	a.outbox = append(a.outbox, message{kind: down, from: a.self, to: to, cast: e})
}

func (a *actor) handle(msg message) {
	switch msg.kind {
	case down:
		a.receive(msg.cast, msg.from)
	case up:
		a.add(msg.cast, msg.sum)
	case answer:
		delete(a.unanswered, msg.cast.id)
		a.record(castlog.Result, msg.cast.id, model.Value(fmt.Sprint(msg.sum)))
	}
}

// receive passes a cast on at once, and delivers it in its turn.
func (a *actor) receive(e *envelope, from castlog.Process) {
	a.recordHop(castlog.Receive, e.id, from)
	children := e.slice.children[a.self]
	a.joins[e.id] = &join{parent: from, awaited: 1 + len(children)}
	if a.fault == EarlyFlush && len(children) > 0 {
		a.joins[e.id].awaited--
	}
	for _, child := range children {
		if a.fault != NoRelay {
			a.passOn(e, child)
		}
	}
	if a.fault == NoBuffer {
		a.deliver(e)
		return
	}
	buffer := a.buffers[e.stream]
	if buffer == nil {
		buffer = &reorderBuffer{waiting: map[int]*envelope{}}
		a.buffers[e.stream] = buffer
	}
	buffer.waiting[e.sequence[a.self]] = e
	for freed := 0; buffer.waiting[buffer.next] != nil && (a.fault != DrainOne || freed <= 1); freed++ {
		a.deliver(buffer.waiting[buffer.next])
		delete(buffer.waiting, buffer.next)
		buffer.next++
	}
}

func (a *actor) deliver(e *envelope) {
	a.record(castlog.Deliver, e.id, "")
	if a.fault == Duplicate {
		a.record(castlog.Deliver, e.id, "")
	}
	reply := int64(a.self) + 1 // distinct and not 0, so that a sum shows whose is missing
	a.record(castlog.Reply, e.id, model.Value(fmt.Sprint(reply)))
	a.add(e, reply)
}

// add takes one part of a rank's answer, and sends the answer up once it is whole.
func (a *actor) add(e *envelope, part int64) {
	j := a.joins[e.id]
	if j == nil { // it was flushed early
		return
	}
	j.sum += part
	j.awaited--
	if j.awaited > 0 {
		return
	}
	delete(a.joins, e.id)
	msg := message{kind: up, from: a.self, to: j.parent, cast: e, sum: j.sum}
	if a.self == e.slice.root {
		msg.kind = answer
	}
	a.outbox = append(a.outbox, msg)
}

// giveUp fails the casts that have no result.
func (a *actor) giveUp() {
	for _, id := range slices.Sorted(maps.Keys(a.unanswered)) {
		a.record(castlog.Fail, id, `"a member crashed"`)
	}
	clear(a.unanswered)
}
