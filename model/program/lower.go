package program

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Lowering says how a schedule becomes a program. The zero value is one round, in step order.
type Lowering struct {
	// AnyOrder has a parent combine its children's values as they arrive. It does not affect a gather,
	// where the sender decides the slot.
	AnyOrder bool
	// Rounds is the number of calls, back to back. Round i uses tag 2i, and 2i+1 away from the root.
	Rounds int
}

// Lower returns the program that a schedule stands for: a call of one chunk a member, over the live
// members, with one thread each. A wrong schedule gives a wrong program, except that a scatter or a
// gather that is no tree over the live members is refused, since nothing says what its steps carry.
// With several entries the first is the root, and stands in for the caller that serves the others.
func Lower(s model.Schedule, how Lowering) (*Program, error) {
	if s.Members == nil || len(s.Entries) == 0 || s.LiveCount() <= 0 {
		return nil, errors.New("the schedule has no live root, so there is nothing to run")
	}
	rounds := max(1, how.Rounds)
	if s.Members.Len() > MaxRanks || rounds > MaxChunks/(4*(s.Members.Len()+len(s.Steps))) {
		return nil, fmt.Errorf("%d members and %d rounds are past the limits of a program, %s ranks and %s chunks",
			s.Members.Len(), rounds, words.Limit(MaxRanks), words.Limit(MaxChunks))
	}
	live := slices.Collect(s.Live())
	members, err := model.List(live...)
	if err != nil {
		return nil, err
	}
	call := model.Call{Op: cmp.Or(s.Op, model.Broadcast), Members: members, Root: s.Entries[0], Count: 1}
	l := lowering{Lowering: how, call: call}
	if err := errors.Join(call.Validate(), l.link(s)); err != nil {
		return nil, err
	}
	b := NewBuilder(string(call.Op), slices.Repeat([]model.Call{call}, rounds)...)
	for i, rank := range live {
		t := b.Thread(rank)
		for round := range rounds {
			t.Call = int32(round)
			l.round(t, rank, Input.At(round*call.InputLen(model.Index(i))), Output.At(round*call.OutputLen(model.Index(i))))
		}
	}
	return b.Build()
}

type lowering struct {
	Lowering
	call              model.Call
	parents, children map[model.Rank][]model.Rank
	// For a scatter or a gather: the ranks in preorder, and the size of each one's subtree.
	preorder []model.Rank
	below    map[model.Rank]int
}

func (l *lowering) link(s model.Schedule) error {
	if s.Op.Inward() {
		s = s.Reverse()
	}
	outward := model.Schedule{Entries: s.Entries[:1]}
	for _, entry := range s.Entries[1:] {
		outward.Steps = append(outward.Steps, model.Step{From: s.Entries[0], To: entry})
	}
	outward.Steps = append(outward.Steps, s.Steps...)
	l.parents, l.children = map[model.Rank][]model.Rank{}, map[model.Rank][]model.Rank{}
	for _, step := range outward.Steps {
		l.parents[step.To] = append(l.parents[step.To], step.From)
		l.children[step.From] = append(l.children[step.From], step.To)
	}
	if !l.call.Op.Blocked() {
		return nil
	}
	tree, err := outward.Tree()
	if err != nil {
		return err
	}
	for node := range tree.Preorder() {
		if !s.IsLive(node.Value) {
			return fmt.Errorf("the steps name rank %d, which is not a live member", node.Value)
		}
		l.preorder = append(l.preorder, node.Value)
	}
	l.below = map[model.Rank]int{}
	for _, rank := range slices.Backward(l.preorder) {
		l.below[rank]++
		for _, parent := range l.parents[rank] {
			l.below[parent] += l.below[rank]
		}
	}
	return nil
}

func (l *lowering) round(t *ThreadBuilder, rank model.Rank, in, out Slot) {
	isRoot := rank == l.call.Root
	switch l.call.Op {
	case model.Scatter:
		l.scatter(t, rank, in, out)
	case model.Gather:
		l.gather(t, rank, in, out)
	case model.Reduce:
		if !isRoot {
			out = Scratch.At(0)
		}
		l.reduce(t, rank, in, out)
	case model.AllReduce:
		l.reduce(t, rank, in, out)
		l.broadcast(t, rank, out)
	default:
		if isRoot {
			t.Copy(out, in, 1)
		}
		l.broadcast(t, rank, out)
	}
}

func (l *lowering) broadcast(t *ThreadBuilder, rank model.Rank, out Slot) {
	t.Tag = Tag(2*t.Call + 1)
	for _, parent := range l.parents[rank] {
		t.Receive(parent, out, 1)
	}
	for _, child := range l.children[rank] {
		t.Send(child, out, 1)
	}
}

func (l *lowering) reduce(t *ThreadBuilder, rank model.Rank, in, sum Slot) {
	t.Tag = Tag(2 * t.Call)
	t.Copy(sum, in, 1)
	for _, child := range l.children[rank] {
		if l.AnyOrder {
			child = AnyRank
		}
		t.ReceiveCombine(child, sum, sum, 1)
	}
	for _, parent := range l.parents[rank] {
		t.Send(parent, sum, 1)
	}
}

// scatter keeps the items of a rank's subtree in scratch, in preorder, and so does gather.
func (l *lowering) scatter(t *ThreadBuilder, rank model.Rank, in, out Slot) {
	t.Tag = Tag(2*t.Call + 1)
	if rank == l.call.Root {
		for i, owner := range l.preorder {
			t.Copy(Scratch.At(i), l.blockOf(in, owner), 1)
		}
	}
	for _, parent := range l.parents[rank] {
		t.Receive(parent, Scratch.At(0), l.below[rank])
	}
	t.Copy(out, Scratch.At(0), 1)
	next := 1
	for _, child := range l.children[rank] {
		t.Send(child, Scratch.At(next), l.below[child])
		next += l.below[child]
	}
}

func (l *lowering) gather(t *ThreadBuilder, rank model.Rank, in, out Slot) {
	t.Tag = Tag(2 * t.Call)
	t.Copy(Scratch.At(0), in, 1)
	next := 1
	for _, child := range l.children[rank] {
		t.Receive(child, Scratch.At(next), l.below[child])
		next += l.below[child]
	}
	for _, parent := range l.parents[rank] {
		t.Send(parent, Scratch.At(0), next)
	}
	if rank == l.call.Root {
		for i, owner := range l.preorder {
			t.Copy(l.blockOf(out, owner), Scratch.At(i), 1)
		}
	}
}

func (l *lowering) blockOf(buffer Slot, owner model.Rank) Slot {
	member, _ := l.call.Members.IndexOf(owner)
	return buffer.Plus(int(member))
}
