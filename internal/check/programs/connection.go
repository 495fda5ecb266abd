package programs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// endpoints names a connection.
type endpoints struct {
	from, to model.Index
	channel  program.Channel
}

// connection carries messages from one rank to another, in order. A receive from any rank uses a connection
// whose from is [program.Any]. That holds no messages itself: it looks in its sources.
type connection struct {
	endpoints
	queue []message
	// sent counts every message that was ever sent on it.
	sent int32
	// waiting holds the threads to wake when anything changes at either end.
	waiting waitList
	// listeners holds the threads that are ready for a rendezvous on it.
	listeners []*thread
	// any is the connection from any rank that has this one among its sources, at some position.
	any      *connection
	position int
	sources  []*connection
	// awaitedSources holds the sources on which a thread may be waiting. awaited is true of each.
	awaitedSources []*connection
	awaited        bool
	// sender and receiver are the first threads that used each end.
	sender, receiver *thread
}

// message is on its way from a send to a receive.
type message struct {
	sender  stepNo
	tag     program.Tag
	payload payload
}

// noMessage is what a step that does not receive is given.
var noMessage = message{sender: noStep}

// await puts a thread to sleep until something changes at either end.
func (w *connection) await(t *thread) {
	w.waiting.add(t)
	if w.any != nil && !w.awaited {
		w.awaited = true
		w.any.awaitedSources = append(w.any.awaitedSources, w)
	}
}

// find returns the oldest message with a tag, as its connection and its position there.
func (w *connection) find(tag program.Tag) (*connection, int) {
	for i := range w.queue {
		if w.queue[i].tag == tag {
			return w, i
		}
	}
	for _, feed := range w.sources {
		if found, i := feed.find(tag); found != nil {
			return found, i
		}
	}
	return nil, 0
}

func (w *connection) take(position int) message {
	taken := w.queue[position]
	if len(w.queue) == 1 {
		w.queue = w.queue[:0]
		return taken
	}
	copy(w.queue[1:], w.queue[:position])
	w.queue = w.queue[1:]
	return taken
}

// network is the connections of one run. Each is made when a step first names it.
type network struct {
	connectionAt map[endpoints]*connection
	// connections lists those between two ranks, in the order of their first use.
	connections []*connection
	// mayChoose is true once a step receives from any rank, or two threads use one end of a connection.
	// Until then, timing cannot change which send a receive matches.
	mayChoose bool
	// sharesEnds is true once two threads use one end of a connection.
	sharesEnds bool
}

func newNetwork() network { return network{connectionAt: map[endpoints]*connection{}} }

func (n *network) connection(ends endpoints) *connection {
	c := n.connectionAt[ends]
	if c != nil {
		return c
	}
	c = &connection{endpoints: ends}
	n.connectionAt[ends] = c
	if ends.from != program.Any {
		c.any = n.connection(endpoints{program.Any, ends.to, ends.channel})
		c.position = len(c.any.sources)
		c.any.sources = append(c.any.sources, c)
		n.connections = append(n.connections, c)
	}
	return c
}

// connect points a thread at the connections of its next step.
func (n *network) connect(t *thread, step *program.Step) {
	in := endpoints{step.From, t.rank, step.Channel}
	if step.Kind.Receives() && (t.in == nil || t.in.endpoints != in) {
		t.in = n.connection(in)
		n.claim(&t.in.receiver, t)
		n.mayChoose = n.mayChoose || step.From == program.Any
	}
	out := endpoints{t.rank, step.To, step.Channel}
	if step.Kind.Sends() && (t.out == nil || t.out.endpoints != out) {
		t.out = n.connection(out)
		n.claim(&t.out.sender, t)
	}
}

// claim records that a thread uses one end of a connection.
func (n *network) claim(end **thread, t *thread) {
	if *end == nil {
		*end = t
	} else if *end != t {
		n.mayChoose = true
		n.sharesEnds = true
	}
}

// envelope is a connection and a tag: what a send and a receive must share.
type envelope struct {
	endpoints
	tag program.Tag
}

func (l envelope) fromAny() envelope {
	l.from = program.Any
	return l
}

func sendEnvelope(s *thread, step *program.Step) envelope {
	return envelope{endpoints{s.rank, step.To, step.Channel}, step.Tag}
}

func receiveEnvelope(s *thread, step *program.Step) envelope {
	return envelope{endpoints{step.From, s.rank, step.Channel}, step.Tag}
}

// label names a envelope's tag and channel, unless they are the default.
func (l envelope) label() (text string) {
	if l.tag != 0 {
		text += fmt.Sprintf(" with tag %d", l.tag)
	}
	if l.channel != 0 {
		text += fmt.Sprintf(" on channel %d", l.channel)
	}
	return text
}
