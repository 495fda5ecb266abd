package programs

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// scheduler decides whose turn it is, and records the run. It knows nothing of data.
type scheduler struct {
	contextWatch
	program *program.Program
	// perform does a step's work on data, and returns what it sends.
	perform func(t *thread, received message) payload

	// threads is indexed by rank and thread, and owner by step.
	threads [][]thread
	owner   []*thread
	network
	flagTable
	// oneSided is true once a one-sided step has been reached.
	oneSided bool

	// capacity is how many messages a connection holds for now. With 0, every send is a rendezvous.
	capacity int
	// ready holds the threads that may be able to take a step.
	ready []*thread
	// blockedSenders holds the threads to try again when the capacity grows.
	blockedSenders []*thread
	// listens counts the receives that have become ready for a rendezvous.
	listens int

	// ran lists the steps in the order in which they ran.
	ran []stepNo
	// ranAfter lists those of them that have dependencies.
	ranAfter []stepNo
	// match holds, by step, the send whose message it received, or noStep.
	match []stepNo
}

func newScheduler(ctx context.Context, p *program.Program, perform func(*thread, message) payload) *scheduler {
	r := &scheduler{contextWatch: contextWatch{ctx: ctx}, program: p, perform: perform, network: newNetwork()}
	total := 0
	for rank, process := range p.Ranks {
		threads := make([]thread, len(process.Threads))
		for number, steps := range process.Threads {
			threads[number] = thread{
				rank: model.Index(rank), number: int32(number), steps: steps, first: stepNo(total), published: -1,
				index: int32(len(r.ready)),
			}
			total += len(steps)
			r.ready = append(r.ready, &threads[number])
		}
		r.threads = append(r.threads, threads)
	}
	r.owner = make([]*thread, 0, total)
	for _, t := range r.ready {
		for range t.steps {
			r.owner = append(r.owner, t)
		}
	}
	r.ran = make([]stepNo, 0, total)
	r.match = slices.Repeat([]stepNo{noStep}, total)
	return r
}

func (r *scheduler) finished() bool { return len(r.ran) == len(r.owner) }

func (r *scheduler) rank(position model.Index) model.Rank { return r.program.Ranks[position].Rank }

func (r *scheduler) stepAt(n stepNo) *program.Step { return &r.owner[n].steps[n-r.owner[n].first] }

// unfinished yields the threads that have steps left.
func (r *scheduler) unfinished(yield func(*thread) bool) {
	for _, threads := range r.threads {
		for i := range threads {
			if !threads[i].done() && !yield(&threads[i]) {
				return
			}
		}
	}
}

// advance runs until no thread can go on. The thread woken last goes first, while its data is in the cache.
func (r *scheduler) advance() {
	for turn := 0; len(r.ready) > 0; turn++ {
		if turn%asksPerLook == 0 && r.ctx.Err() != nil {
			return
		}
		t := r.ready[len(r.ready)-1]
		r.ready = r.ready[:len(r.ready)-1]
		for going := true; going && !t.done() && !r.over; {
			going = r.attempt(t)
		}
	}
}

// wake makes the threads of a list ready, and empties it.
func (r *scheduler) wake(list *waitList) {
	for _, t := range *list {
		if t.waitList == list {
			t.waitList = nil
			r.ready = append(r.ready, t)
		}
	}
	*list = (*list)[:0]
}

// attempt tries a thread's next step. If it reports false, the thread is in a list from which it will be woken.
func (r *scheduler) attempt(t *thread) bool {
	step := t.step()
	if on, waits := r.awaited(t); waits {
		r.threads[t.rank][on.Thread].dependents.add(t)
		return false
	}
	if step.Kind.OneSided() {
		return r.attemptOneSided(t, step)
	}
	r.connect(t, step)
	if r.capacity == 0 && (step.Kind.Sends() || step.Kind.Receives()) {
		return r.rendezvous(t)
	}

	// A step that receives and sends does both or neither, so it looks before it takes.
	t.needsRoom = false
	var source *connection
	var position int
	if step.Kind.Receives() {
		source, position = t.in.find(step.Tag)
		if source == nil {
			t.in.await(t)
			return false
		}
	}
	if step.Kind.Sends() && len(t.out.queue) >= r.capacity {
		r.blockSender(t)
		return false
	}

	received := noMessage
	if source != nil {
		received = source.take(position)
		r.wake(&source.waiting)
	}
	sent := r.execute(t, received)
	if step.Kind.Sends() {
		t.out.queue = append(t.out.queue, sent)
		r.wake(&t.out.waiting)
		r.wake(&t.out.any.waiting)
	}
	return true
}

// awaited returns the first dependency of a thread's next step that is not yet released.
func (r *scheduler) awaited(t *thread) (program.Place, bool) {
	after := t.step().After
	for ; t.dependenciesMet < len(after); t.dependenciesMet++ {
		on := after[t.dependenciesMet]
		if r.threads[t.rank][on.Thread].published < on.Step {
			return on, true
		}
	}
	return program.Place{}, false
}

// execute carries out a step that can run, and returns the message that it sends, if it sends.
func (r *scheduler) execute(t *thread, received message) message {
	step, n := t.step(), t.at()
	sent := message{sender: n, tag: step.Tag, payload: r.perform(t, received)}
	r.ran = append(r.ran, n)
	if len(step.After) > 0 {
		r.ranAfter = append(r.ranAfter, n)
	}
	r.match[n] = received.sender
	if step.Kind.Sends() {
		t.out.sent++
	}
	if !step.Unpublished {
		t.published = t.next
		r.wake(&t.dependents)
	}
	t.advance()
	return sent
}

// blockSender puts a thread to sleep until its connection changes or the capacity grows.
func (r *scheduler) blockSender(t *thread) {
	t.needsRoom = true
	if !t.queued {
		t.queued = true
		r.blockedSenders = append(r.blockedSenders, t)
	}
	t.out.await(t)
}

// wantsRoom reports whether a larger capacity would let some thread go on.
func (r *scheduler) wantsRoom() bool {
	return slices.ContainsFunc(r.blockedSenders, func(t *thread) bool { return t.needsRoom })
}

// addRoom lets each connection hold one more message.
func (r *scheduler) addRoom() {
	r.capacity++
	if r.capacity == 1 { // the end of rendezvous changes what every thread waits for
		r.blockedSenders = slices.Collect(r.unfinished)
	}
	for _, t := range r.blockedSenders {
		t.queued = false
	}
	r.ready = append(r.ready, r.blockedSenders...)
	r.blockedSenders = r.blockedSenders[:0]
}
