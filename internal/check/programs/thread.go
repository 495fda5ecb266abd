package programs

import (
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// stepNo numbers the steps of all ranks, thread after thread.
type stepNo int32

const noStep stepNo = -1

// thread is a thread of a program as it runs.
type thread struct {
	rank model.Index
	// number counts the threads of its rank, and index those of all ranks.
	number, index int32
	steps         program.Thread
	// first is the number of steps[0].
	first stepNo

	// next is the position of the step to run.
	next int32
	// published is the position of the last step that released dependencies, or -1.
	published int32
	// lent is true once the thread has lent a buffer.
	lent bool

	// in and out are the connections that it used last, which are usually the next ones too.
	in, out *connection
	// dependents holds the threads that wait for this one to publish a step.
	dependents waitList
	// queued is true while the thread is in scheduler.blockedSenders.
	queued bool

	nextStep
	prefetcher
}

// nextStep is how far a thread has got with its next step. It starts afresh with each step.
type nextStep struct {
	// dependenciesMet counts the entries of Step.After that are known to be released.
	dependenciesMet int
	// waitList is the list from which the thread will be woken, if it is asleep.
	waitList *waitList
	// needsRoom is true of a send that is blocked until its connection has room, or a receiver.
	needsRoom bool
	// listening is true of a receive that is ready for a rendezvous.
	listening bool
	// onward is the listener to which a listening step would pass its message on.
	onward *thread
	// since orders listeners by when they began to listen.
	since int
}

func (t *thread) done() bool          { return int(t.next) == len(t.steps) }
func (t *thread) step() *program.Step { return &t.steps[t.next] }
func (t *thread) at() stepNo          { return t.first + stepNo(t.next) }

// advance moves on to the step after the next one.
func (t *thread) advance() {
	t.next++
	t.nextStep = nextStep{}
	t.prefetch(t.steps, int(t.next))
}

// waitList is the threads that sleep until something changes. An entry is stale, and ignored, if its thread
// has since moved to another list.
type waitList []*thread

func (l *waitList) add(t *thread) {
	if t.waitList != l {
		t.waitList = l
		*l = append(*l, t)
	}
}

// prefetcher is only for speed. When a thousand threads take turns, each step would be a cache miss of its
// own; if a few steps are read together, their misses overlap.
type prefetcher struct {
	// sink keeps the compiler from dropping the reads.
	sink int
}

const stepsPrefetched = 16

func (p *prefetcher) prefetch(steps program.Thread, next int) {
	if next%stepsPrefetched != 0 {
		return
	}
	ahead := steps[next:min(len(steps), next+stepsPrefetched)]
	for i := range ahead {
		p.sink += int(ahead[i].Kind) + len(ahead[i].After)
	}
}
