package model

import (
	"errors"
	"fmt"
)

// Step is one message of a schedule.
type Step struct{ From, To Rank }

// Flip returns the step in the other direction.
func (s Step) Flip() Step { return Step{s.To, s.From} }

func (s Step) String() string { return fmt.Sprintf("%d→%d", s.From, s.To) }

// Schedule claims to be a tree over a group's live members. Nothing here checks the claim.
type Schedule struct {
	Group
	// Op gives the direction of the steps: towards the root if it is [Op.Inward]. Empty means [Broadcast].
	Op Op
	// Entries holds the root, which is also called the ingress. It is empty when every member is down.
	// When a caller outside the group sends to several members itself, it lists them all.
	Entries []Rank
	Steps   []Step
}

// Ingress returns the root of a schedule that has exactly one entry.
func (s Schedule) Ingress() (Rank, bool) {
	if len(s.Entries) != 1 {
		return 0, false
	}
	return s.Entries[0], true
}

// Reverse flips every step and reverses the list, so that a list that ran from top to bottom still
// does. A broadcast becomes a reduce, a scatter a gather, and the other way round.
func (s Schedule) Reverse() Schedule {
	steps := make([]Step, len(s.Steps))
	for i, step := range s.Steps {
		steps[len(steps)-1-i] = step.Flip()
	}
	s.Steps = steps
	switch s.Op {
	case Reduce:
		s.Op = Broadcast
	case Gather:
		s.Op = Scatter
	case Scatter:
		s.Op = Gather
	default:
		s.Op = Reduce
	}
	return s
}

// Tree returns the routed view: the tree that the steps form from the ingress, with each rank's
// children in step order (last to first, for an inward schedule). It refuses steps that form no
// such tree, but does not compare them with the members.
func (s Schedule) Tree() (*Tree[Rank], error) {
	ingress, ok := s.Ingress()
	if !ok {
		return nil, errors.New("the schedule does not have one ingress")
	}
	if s.Op.Inward() {
		s = s.Reverse()
	}
	root := &Tree[Rank]{Value: ingress}
	nodes := map[Rank]*Tree[Rank]{ingress: root}
	for _, step := range s.Steps {
		if nodes[step.To] != nil {
			return nil, fmt.Errorf("the steps are not a tree: they reach rank %d twice", step.To)
		}
		nodes[step.To] = &Tree[Rank]{Value: step.To}
	}
	for _, step := range s.Steps {
		if parent := nodes[step.From]; parent != nil {
			parent.Children = append(parent.Children, nodes[step.To])
		}
	}
	if root.Len() != len(nodes) {
		return nil, fmt.Errorf("the steps are not a tree: some are not connected to rank %d", ingress)
	}
	return root, nil
}
