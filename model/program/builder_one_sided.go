package program

import "github.com/tilecheck/tilecheck/model"

// Store copies src to a peer's dst, and is done when the step is.
func (t *ThreadBuilder) Store(to model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: Store, To: t.peer(to), Src: src, Dst: dst}, count)
}

// Load copies a peer's src to dst, and is done when the step is.
func (t *ThreadBuilder) Load(from model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: Load, From: t.peer(from), Src: src, Dst: dst}, count)
}

// LoadCombine sets dst to dst + a peer's src.
func (t *ThreadBuilder) LoadCombine(from model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: LoadCombine, From: t.peer(from), Src: src, Dst: dst}, count)
}

// Put is a Store that is made at any later time.
func (t *ThreadBuilder) Put(to model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: Put, To: t.peer(to), Src: src, Dst: dst}, count)
}

// Get is a Load that is made at any later time.
func (t *ThreadBuilder) Get(from model.Rank, dst, src Slot, count int) *Step {
	return t.add(Step{Kind: Get, From: t.peer(from), Src: src, Dst: dst}, count)
}

// Flush waits for the rank's earlier puts, gets and signals with a peer, or with every peer for [AnyRank].
func (t *ThreadBuilder) Flush(peer model.Rank) *Step {
	return t.add(Step{Kind: Flush, To: t.peer(peer)}, 0)
}

// Fence puts the rank's later puts and signals to a peer behind its earlier ones. [AnyRank] does so for each peer.
func (t *ThreadBuilder) Fence(peer model.Rank) *Step {
	return t.add(Step{Kind: Fence, To: t.peer(peer)}, 0)
}

// Signal changes a flag of a rank, which may be the thread's own.
func (t *ThreadBuilder) Signal(to model.Rank, flag Flag) *Step {
	return t.add(Step{Kind: Signal, To: t.peer(to), Detail: &Detail{Flag: flag}}, 0)
}

// Await adds a [Wait] for a flag of the thread's own rank.
func (t *ThreadBuilder) Await(flag Flag) *Step {
	return t.add(Step{Kind: Wait, Detail: &Detail{Flag: flag}}, 0)
}
