package programs

import (
	"context"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// stepNo numbers the steps of all ranks, thread after thread.
type stepNo int32

const noStep stepNo = -1

// strand is a thread of a program as it runs.
type strand struct {
	rank   model.Index
	number int32
	steps  program.Thread
	first  stepNo
	// next is the step to run, and published the last one that released dependencies, or -1.
	next, published int32
	// met counts the dependencies of the next step that are known to be released.
	met        int
	dependents []*strand
	// in and out are the connections last used, which are usually the next ones too.
	in, out *wire
	// parked is the list in which it waits to be woken.
	parked *[]*strand
	// listening marks a receive that could take part in a rendezvous; needsRoom a send that is held up.
	listening, needsRoom bool
	// onward is the listener that it would pass a message on to, and since is when it began to listen.
	onward *strand
	since  int
	// fetched only keeps the compiler from dropping the reads of fetch.
	fetched int
	// listed says that it is among the cramped threads, and lent that it has lent a buffer.
	listed, lent bool
}

func (s *strand) done() bool          { return int(s.next) == len(s.steps) }
func (s *strand) step() *program.Step { return &s.steps[s.next] }
func (s *strand) at() stepNo          { return s.first + stepNo(s.next) }

// stepsFetched is how many steps of a thread are brought into the cache at once.
const stepsFetched = 16

// fetch reads the next few steps. When a thousand threads take turns, each step would otherwise be a cache
// miss of its own; read together, the misses overlap.
func (s *strand) fetch() {
	ahead := s.steps[s.next:min(len(s.steps), int(s.next)+stepsFetched)]
	for i := range ahead {
		s.fetched += int(ahead[i].Kind) + len(ahead[i].After)
	}
}

// programRun decides whose turn it is, and records which send each receive matched.
type programRun struct {
	contextWatch
	program *program.Program
	// perform does a step's work on data, and returns what it sends.
	perform func(s *strand, received parcel) payload

	strands [][]strand // by rank
	owner   []*strand  // by step
	wires   map[wireKey]*wire
	// realWires lists the connections in the order of their first use.
	realWires []*wire
	capacity  int
	listens   int
	ready     []*strand
	cramped   []*strand
	// ran lists the steps as they ran, and match holds the send of each receive.
	ran, match []stepNo
	// choices says that some receive may have had more than one match.
	choices bool
}

func newProgramRun(ctx context.Context, p *program.Program, perform func(*strand, parcel) payload) *programRun {
	r := &programRun{contextWatch: contextWatch{ctx: ctx}, program: p, perform: perform, wires: map[wireKey]*wire{}}
	total := 0
	for rank, process := range p.Ranks {
		strands := make([]strand, len(process.Threads))
		for t, steps := range process.Threads {
			strands[t] = strand{rank: model.Index(rank), number: int32(t), steps: steps, first: stepNo(total), published: -1}
			total += len(steps)
			r.ready = append(r.ready, &strands[t])
		}
		r.strands = append(r.strands, strands)
	}
	r.owner = make([]*strand, 0, total)
	for _, s := range r.ready {
		for range s.steps {
			r.owner = append(r.owner, s)
		}
	}
	r.ran, r.match = make([]stepNo, 0, total), slices.Repeat([]stepNo{noStep}, total)
	return r
}

func (r *programRun) finished() bool { return len(r.ran) == len(r.owner) }

func (r *programRun) rank(position model.Index) model.Rank { return r.program.Ranks[position].Rank }

func (r *programRun) stepAt(n stepNo) *program.Step { return &r.owner[n].steps[n-r.owner[n].first] }

func (r *programRun) where(n stepNo) string {
	s := r.owner[n]
	return r.program.Where(program.StepID{Rank: s.rank, Place: program.Place{Thread: s.number, Step: int32(n - s.first)}})
}

// unfinished yields the threads that have steps left.
func (r *programRun) unfinished(yield func(*strand) bool) {
	for _, strands := range r.strands {
		for t := range strands {
			if !strands[t].done() && !yield(&strands[t]) {
				return
			}
		}
	}
}

// advance runs until no thread can go on. The thread woken last goes first, while its data is in the cache.
func (r *programRun) advance() {
	for turn := 0; len(r.ready) > 0 && (turn%asksPerLook != 0 || r.ctx.Err() == nil); turn++ {
		s := r.ready[len(r.ready)-1]
		r.ready = r.ready[:len(r.ready)-1]
		for going := true; going && !s.done() && !r.over; {
			going = r.attempt(s)
		}
	}
}

func (r *programRun) wantsRoom() bool {
	return slices.ContainsFunc(r.cramped, func(s *strand) bool { return s.needsRoom })
}

func (r *programRun) addRoom() {
	if r.capacity++; r.capacity == 1 {
		r.cramped = slices.Collect(r.unfinished) // what each waits for changes with the end of rendezvous
	}
	for _, s := range r.cramped {
		s.listed = false
	}
	r.ready, r.cramped = append(r.ready, r.cramped...), r.cramped[:0]
}

func (r *programRun) park(s *strand, list *[]*strand) {
	if s.parked != list {
		s.parked, *list = list, append(*list, s)
	}
}

func (r *programRun) wake(list *[]*strand) {
	for _, s := range *list {
		if s.parked == list {
			s.parked, r.ready = nil, append(r.ready, s)
		}
	}
	*list = (*list)[:0]
}

func (r *programRun) wire(key wireKey) *wire {
	w := r.wires[key]
	if w != nil {
		return w
	}
	w = &wire{wireKey: key}
	if r.wires[key] = w; key.from != program.Any {
		w.any = r.wire(wireKey{program.Any, key.to, key.channel})
		w.any.feeds, r.realWires = append(w.any.feeds, w), append(r.realWires, w)
	}
	return w
}

// connect points a thread at the connections of its next step.
func (r *programRun) connect(s *strand, step *program.Step) {
	if key := (wireKey{step.From, s.rank, step.Channel}); step.Kind.Receives() && (s.in == nil || s.in.wireKey != key) {
		s.in = r.wire(key)
		r.claim(s.in, &s.in.receiver, s)
		r.choices = r.choices || step.From == program.Any
	}
	if key := (wireKey{s.rank, step.To, step.Channel}); step.Kind.Sends() && (s.out == nil || s.out.wireKey != key) {
		s.out = r.wire(key)
		r.claim(s.out, &s.out.sender, s)
	}
}

func (r *programRun) claim(w *wire, end **strand, s *strand) {
	if *end == nil {
		*end = s
	} else if *end != s {
		w.shared, r.choices = true, true
	}
}

// awaited returns the first dependency of a thread's next step that is not yet released.
func (r *programRun) awaited(s *strand) (program.Place, bool) {
	for after := s.step().After; s.met < len(after); s.met++ {
		if on := after[s.met]; r.strands[s.rank][on.Thread].published < on.Step {
			return on, true
		}
	}
	return program.Place{}, false
}

// attempt tries a thread's next step. It reports false once the thread is left where it will be woken.
func (r *programRun) attempt(s *strand) bool {
	step := s.step()
	if on, waits := r.awaited(s); waits {
		r.park(s, &r.strands[s.rank][on.Thread].dependents)
		return false
	}
	r.connect(s, step)
	if r.capacity == 0 && (step.Kind.Sends() || step.Kind.Receives()) {
		return r.rendezvous(s)
	}
	s.needsRoom = false
	var from *wire
	var position int
	if step.Kind.Receives() {
		if from, position = s.in.find(step.Tag); from == nil {
			r.park(s, &s.in.waiting)
			return false
		}
	}
	if step.Kind.Sends() && len(s.out.queue) >= r.capacity {
		r.cramp(s)
		return false
	}
	received := parcel{sender: noStep}
	if from != nil {
		received = from.take(position)
		r.wake(&from.waiting)
	}
	if sent := r.execute(s, received); step.Kind.Sends() {
		s.out.queue = append(s.out.queue, sent)
		r.wake(&s.out.waiting)
		r.wake(&s.out.any.waiting)
	}
	return true
}

func (r *programRun) cramp(s *strand) {
	if s.needsRoom = true; !s.listed {
		s.listed, r.cramped = true, append(r.cramped, s)
	}
	r.park(s, &s.out.waiting)
}

func (r *programRun) execute(s *strand, received parcel) parcel {
	step := s.step()
	sent := parcel{s.at(), step.Tag, r.perform(s, received)}
	r.ran, r.match[s.at()] = append(r.ran, s.at()), received.sender
	if step.Kind.Sends() {
		s.out.sent++
	}
	if !step.Unpublished {
		s.published = s.next
		r.wake(&s.dependents)
	}
	if s.next++; s.next%stepsFetched == 0 {
		s.fetch()
	}
	s.met, s.listening, s.needsRoom, s.parked = 0, false, false, nil
	return sent
}
