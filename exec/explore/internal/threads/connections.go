package threads

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// threadID numbers the threads of all ranks.
type threadID int32

// wiring is what can be known of a program before it runs.
type wiring struct {
	threads []thread
	// firstThread has each rank's first thread, and then the number of threads.
	firstThread []threadID
	steps       []step
	ports       []*port
	streams     []*stream
	// borrowers has, for each rank, the ranks that it lends a buffer to.
	borrowers [][]model.Index
	// loans has, for each rank, the numbers of its steps that lend.
	loans [][]int
	// readers and writers have the threads that touch each cell of a rank with several threads.
	readers, writers           map[program.Cell][]use
	connections, payloadChunks int
	oneSided                   bool
}

type thread struct {
	rank model.Index
	// Its steps are those from first up to end.
	first, end int
}

type step struct {
	*program.Step
	id     program.StepID
	thread threadID
	// number is its position among the steps of all threads.
	number int
	// in is where it receives, and from is the stream there unless it receives from any rank.
	in   *port
	from *stream
	// out is where it sends, and payload where its message is kept.
	out     *stream
	payload int
	// alike counts this step and those right after it that add a message from any rank into the same place.
	alike int
	oneSidedStep
}

// use says that a thread has a certain kind of step, for the last time as its step number last.
type use struct {
	thread threadID
	last   int
}

// port is the messages to one rank that have one channel and one tag.
type port struct {
	index              int
	rank               model.Index
	senders, receivers []use
	// anyReceivers are those of the receivers that name no rank.
	anyReceivers []use
	sends        int
	// lenders are the ranks that lend a buffer to it.
	lenders []model.Index
	// open says that some step receives here from any rank. Then arrivals has all its streams' messages,
	// oldest first; that order is part of the state only in a mailbox.
	open     bool
	arrivals search.List
}

// stream is the messages of a port that come from one rank, oldest first.
type stream struct {
	*port
	from                    model.Index
	senders, namedReceivers []use
	connection              *connection
	queue                   search.List
}

func (l *stream) takers() []use { return slices.Concat(l.namedReceivers, l.anyReceivers) }

// connection is what a buffer bounds: the streams of one sender, receiver and channel.
type connection struct {
	index   int
	senders []use
	streams []*stream
}

type address struct {
	from, to model.Index
	channel  program.Channel
	tag      program.Tag
}

// directory finds the ports, streams and connections, and makes each when it is first named.
type directory struct {
	*System
	portAt       map[address]*port
	streamAt     map[address]*stream
	connectionAt map[address]*connection
}

func (d directory) port(a address) *port {
	a.from = program.Any
	if d.portAt[a] == nil {
		d.portAt[a] = &port{index: len(d.ports), rank: a.to}
		d.ports = append(d.ports, d.portAt[a])
	}
	return d.portAt[a]
}

func (d directory) stream(a address) *stream {
	if d.streamAt[a] == nil {
		l := &stream{port: d.port(a), from: a.from, connection: d.connection(a), queue: d.store.NewList(nil)}
		d.streamAt[a], d.streams, l.connection.streams = l, append(d.streams, l), append(l.connection.streams, l)
	}
	return d.streamAt[a]
}

func (d directory) connection(a address) *connection {
	a.tag = 0
	if d.connectionAt[a] == nil {
		d.connectionAt[a] = &connection{index: d.connections}
		d.connections++
	}
	return d.connectionAt[a]
}

func (s *System) connect() {
	d := directory{s, map[address]*port{}, map[address]*stream{}, map[address]*connection{}}
	s.borrowers = make([][]model.Index, len(s.Program.Ranks))
	s.loans = make([][]int, len(s.Program.Ranks))
	s.readers, s.writers = map[program.Cell][]use{}, map[program.Cell][]use{}
	steps := 0
	for rank, process := range s.Program.Ranks {
		s.firstThread = append(s.firstThread, threadID(len(s.threads)))
		for _, code := range process.Threads {
			s.threads = append(s.threads, thread{model.Index(rank), steps, steps + len(code)})
			steps += len(code)
		}
	}
	s.firstThread = append(s.firstThread, threadID(len(s.threads)))
	s.oneSided = programs.IsOneSided(s.Program)
	if s.oneSided {
		steps *= 2 // steps point at each other, so the list must not move when effects are added
	}
	s.steps = make([]step, 0, steps)
	for id, code := range s.Program.Steps {
		st := step{Step: code, id: id, number: len(s.steps), thread: s.firstThread[id.Rank] + threadID(id.Thread)}
		d.connect(&st)
		s.steps = append(s.steps, st)
	}
	if s.oneSided {
		s.addEffects(transfers.Of(s.Program))
		s.findFlags()
		s.addCauseState()
	}
	for i := range s.steps {
		s.noteAccesses(&s.steps[i])
	}
	for _, p := range s.ports {
		if s.showsOrder(p) {
			p.arrivals = s.store.NewList(nil)
		} else if p.open {
			p.arrivals = s.store.NewHiddenList(nil)
		}
	}
	s.findFolds()
}

// showsOrder reports whether it matters which of two ranks sends to a port first.
func (s *System) showsOrder(p *port) bool { return p.open && s.Network == search.Mailbox }

func (d directory) connect(st *step) {
	rank := st.id.Rank
	if st.Kind.Receives() {
		a := address{st.From, rank, st.Channel, st.Tag}
		st.in = d.port(a)
		if st.From == program.Any {
			st.in.open, st.in.anyReceivers = true, noteUse(st.in.anyReceivers, st)
		} else {
			st.from = d.stream(a)
			st.from.namedReceivers = noteUse(st.from.namedReceivers, st)
		}
		st.in.receivers = noteUse(st.in.receivers, st)
	}
	if !st.Kind.Sends() {
		return
	}
	out := d.stream(address{rank, st.To, st.Channel, st.Tag})
	out.senders, out.port.senders = noteUse(out.senders, st), noteUse(out.port.senders, st)
	out.connection.senders = noteUse(out.connection.senders, st)
	out.sends++
	st.out, st.payload = out, d.payloadChunks
	d.payloadChunks += st.Len()
	if st.Lend {
		d.loans[rank] = append(d.loans[rank], st.number)
		out.lenders, d.borrowers[rank] = withRank(out.lenders, rank), withRank(d.borrowers[rank], st.To)
	}
}

func withRank(ranks []model.Index, rank model.Index) []model.Index {
	if len(ranks) > 0 && ranks[len(ranks)-1] == rank { // a repeat further back does no harm
		return ranks
	}
	return append(ranks, rank)
}

// noteUse relies on steps coming thread by thread, in order.
func noteUse(uses []use, st *step) []use {
	if n := len(uses); n > 0 && uses[n-1].thread == st.thread {
		uses = uses[:n-1]
	}
	if st.issuer != nil {
		return append(uses, use{st.thread, 0})
	}
	return append(uses, use{st.thread, int(st.id.Step)})
}

func (s *System) findFolds() {
	for i := len(s.steps) - 1; i >= 0; i-- {
		st := &s.steps[i]
		if s.oneSided || st.Kind != program.ReceiveCombine || st.From != program.Any || st.Src != st.Dst {
			continue
		}
		st.alike = 1
		if i+1 == s.threads[st.thread].end {
			continue
		}
		if next := &s.steps[i+1]; next.in == st.in && next.Dst == st.Dst && next.Count == st.Count &&
			next.Call == st.Call && len(next.After) == 0 {
			st.alike += next.alike
		}
	}
}

func (w *wiring) threadsOf(rank model.Index) iter.Seq[threadID] {
	return func(yield func(threadID) bool) {
		for t := w.firstThread[rank]; t < w.firstThread[rank+1]; t++ {
			if !yield(t) {
				return
			}
		}
	}
}

func (w *wiring) hasSiblings(t threadID) bool {
	rank := w.threads[t].rank
	return w.firstThread[rank+1]-w.firstThread[rank] > 1
}
