package exec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// tree is the live members in preorder, so the root is first and a subtree is a run of places.
type tree []node

// place is a position in a tree.
type place int

type node struct {
	rank     model.Rank
	parent   place
	children []place
	end      place // just past the subtree
}

// StuckError says who waits for whom in a collective that cannot finish.
type StuckError struct {
	// Waits holds the first few hundred waits.
	Waits []spec.Wait
}

const waitsKept, waitsShown = 256, 5

func (e *StuckError) add(rank, other model.Rank, label string) {
	if len(e.Waits) < waitsKept {
		e.Waits = append(e.Waits, spec.Wait{Rank: rank, For: other, Label: label})
	}
}

func (e *StuckError) Error() string {
	var parts []string
	for _, wait := range e.Waits[:min(len(e.Waits), waitsShown)] {
		parts = append(parts, fmt.Sprintf("rank %d waits for rank %d (%s)", wait.Rank, wait.For, wait.Label))
	}
	total := len(e.Waits)
	if total == waitsKept {
		parts, total = append(parts, "many more"), 0
	}
	return "the collective cannot finish: " + words.List(parts, total)
}

func whyNotLive(g model.Group, rank model.Rank) string {
	if g.Has(rank) {
		return fmt.Sprintf("rank %d is down", rank)
	}
	return fmt.Sprintf("rank %d is not a member", rank)
}

func rootOf(s model.Schedule) (model.Rank, error) {
	if err := s.Validate(); err != nil {
		return 0, err
	}
	root, ok := s.Ingress()
	switch {
	case len(s.Entries) == 0 && s.LiveCount() == 0:
		return 0, errors.New("every member is down")
	case !ok:
		return 0, fmt.Errorf("a collective needs one root, but the schedule has %d", len(s.Entries))
	case !s.IsLive(root):
		return 0, errors.New("the root cannot take part: " + whyNotLive(s.Group, root))
	}
	return root, nil
}

// newTree refuses a schedule that is not a tree over exactly the live members.
func newTree(s model.Schedule, op model.Op) (tree, error) {
	root, err := rootOf(s)
	if err != nil {
		return nil, err
	}
	if s.Op.Inward() {
		s = s.Reverse()
	}
	t, places := walk(s, root)
	if len(t) == s.LiveCount() && len(s.Steps) == len(t)-1 {
		return t, nil
	}
	if stuck := waits(s, op, places); len(stuck.Waits) > 0 {
		return nil, stuck
	}
	return nil, spareStep(s, root)
}

// walk visits the live members that outward steps reach, once each.
func walk(s model.Schedule, root model.Rank) (tree, map[model.Rank]place) {
	below := map[model.Rank][]model.Rank{}
	for _, step := range s.Steps {
		below[step.From] = append(below[step.From], step.To)
	}
	t, places := make(tree, 0, len(s.Steps)+1), make(map[model.Rank]place, len(s.Steps)+1)
	for stack := []node{{rank: root}}; len(stack) > 0; {
		next, here := stack[len(stack)-1], place(len(t))
		stack = stack[:len(stack)-1]
		if _, seen := places[next.rank]; seen || !s.IsLive(next.rank) {
			continue
		}
		t, places[next.rank] = append(t, next), here
		if here > 0 {
			t[next.parent].children = append(t[next.parent].children, here)
		}
		for _, child := range slices.Backward(below[next.rank]) {
			stack = append(stack, node{rank: child, parent: here})
		}
	}
	for i, member := range slices.Backward(t) {
		t[i].end = place(i + 1)
		if len(member.children) > 0 {
			t[i].end = t[member.children[len(member.children)-1]].end
		}
	}
	return t, places
}

// waits works out who would wait for ever if each member followed the steps.
func waits(s model.Schedule, op model.Op, reached map[model.Rank]place) *StuckError {
	stuck, root := &StuckError{}, s.Entries[0]
	parents := map[model.Rank]model.Rank{}
	for _, step := range s.Steps {
		parents[step.To] = step.From
		if (op.Inward() || op == model.AllReduce) && s.IsLive(step.From) && !s.IsLive(step.To) {
			stuck.add(step.From, step.To, whyNotLive(s.Group, step.To))
		}
	}
	for rank := range s.Live() {
		if _, ok := reached[rank]; ok {
			continue
		}
		parent, joined := parents[rank]
		label := fmt.Sprintf("both are cut off from rank %d", root)
		if !joined {
			parent, label = root, "no step joins them"
		} else if !s.IsLive(parent) {
			label = whyNotLive(s.Group, parent)
		}
		switch {
		case !op.Inward():
			stuck.add(rank, parent, label)
		case s.IsLive(parent):
			stuck.add(parent, rank, label)
		default:
			stuck.add(root, rank, strings.Replace(label, " is ", ", its relay, is ", 1))
		}
		if len(stuck.Waits) == waitsKept {
			break
		}
	}
	return stuck
}

// spareStep blames a step too many in a schedule that reaches every live member.
func spareStep(s model.Schedule, root model.Rank) error {
	reached := map[model.Rank]bool{root: true}
	for _, step := range s.Steps {
		for _, rank := range []model.Rank{step.From, step.To} {
			if !s.IsLive(rank) {
				return fmt.Errorf("a step joins ranks %d and %d, but %s", step.From, step.To, whyNotLive(s.Group, rank))
			}
		}
		if reached[step.To] {
			return fmt.Errorf("the steps are not a tree: they reach rank %d twice", step.To)
		}
		reached[step.To] = true
	}
	return errors.New("the steps are not a tree")
}
