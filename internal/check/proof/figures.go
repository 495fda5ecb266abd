package proof

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Figures is how deep and how wide a proved plan is, and how wide failures can make it.
type Figures struct {
	// Extent is exact, with no rank down.
	Extent
	// WorstFanOut is the most that one rank sends under any set of failed ranks. Unless Exact, it is
	// only a bound.
	WorstFanOut int
	// Exact is set when every child is a stretch of coordinate order, as with the built-in tilings.
	// Then WorstSender sends that often when the first WorstPrefix members are down, a chosen root aside.
	Exact       bool
	WorstSender model.Rank
	WorstPrefix int
	// AnyPriorityFanOut is the most that one rank sends under any priority and any set of failed ranks.
	AnyPriorityFanOut int
}

// Figures describes the plan whose priority is coordinate order.
func (p *Proof) Figures() Figures {
	own := p.whole.own
	return p.figures(own, own.worst.sender)
}

// FiguresFrom describes the plan that puts a live root first, and the rest in coordinate order.
// The root represents every tile that holds it; the tiles beside those are routed as without it.
func (p *Proof) FiguresFrom(root model.Rank) (Figures, error) {
	index, ok := p.tile.IndexOf(root)
	if !ok {
		return Figures{}, fmt.Errorf("the root, rank %d, is not a member of %v", root, p.tile)
	}
	var beside peaks
	own := load{sender: int(index)}
	sizes := p.tile.Sizes()
	for shape, offset := p.whole, 0; shape.members > 1; {
		holder, nth := shape.holderOf(sizes, int(index)-offset)
		for i, run := range shape.siblings() {
			own.sends += run.count
			if i != holder || nth > 0 {
				beside.include(run.shape.own, offset+run.offset)
			} else if run.count > 1 {
				beside.include(run.shape.own, offset+run.offset+run.step)
			}
		}
		if anchor := shape.anchor(); holder < len(shape.siblings()) {
			// The holder needs no step, but the tile's own root now does.
			own.sends += anchor.hops
			beside.include(anchor.below, offset)
		}
		next := shape.children[holder]
		shape, offset = next.shape, offset+next.offset+nth*next.step
	}
	all := peaks{depth: beside.depth + min(own.sends, 1), fanOut: own, worst: own}
	all.fanOut.raise(beside.fanOut, 0)
	if beside.worst.sends > own.sends {
		all.worst = beside.worst
		return p.figures(all, all.worst.sender), nil
	}
	return p.figures(all, 0), nil
}

func (p *Proof) figures(top peaks, prefix int) Figures {
	rank := func(l load) model.Rank { return p.tile.RankAt(model.Index(l.sender)) }
	figures := Figures{
		Extent:      Extent{Depth: top.depth, FanOut: top.fanOut.sends, Busiest: rank(top.fanOut)},
		WorstFanOut: p.whole.own.anyPriority, AnyPriorityFanOut: p.whole.own.anyPriority,
	}
	if p.inStretches {
		figures.Exact, figures.WorstFanOut = true, top.worst.sends
		figures.WorstSender, figures.WorstPrefix = rank(top.worst), prefix
	}
	return figures
}

// load is how often a member sends. The sender is its index, less that of the root of the tile in question.
type load struct{ sends, sender int }

// raise keeps the heavier load, and of equals the earlier sender, which takes the fewest failures.
func (l *load) raise(other load, offset int) {
	other.sender += offset
	if cmp.Or(other.sends-l.sends, l.sender-other.sender) > 0 {
		*l = other
	}
}

// peaks are the greatest figures within one tile or several.
type peaks struct {
	depth, anyPriority int
	fanOut, worst      load
}

func (p *peaks) include(other peaks, offset int) {
	p.depth, p.anyPriority = max(p.depth, other.depth), max(p.anyPriority, other.anyPriority)
	p.fanOut.raise(other.fanOut, offset)
	p.worst.raise(other.worst, offset)
}

// shapeFigures describe the hop tree of one shape. They are all zero for a single member.
type shapeFigures struct {
	hops       int   // its children: its siblings, its anchor's siblings, and so on
	own, below peaks // within the shape, and within those children
}

func (s *provenShape) siblings() []provenRun { return s.children[:len(s.children)-1] }
func (s *provenShape) anchor() *provenShape  { return s.children[len(s.children)-1].shape }

// measureShapes works from the smallest shape up, and reports whether every child is a stretch.
func measureShapes(shapes []*provenShape) (inStretches bool) {
	slices.SortFunc(shapes, func(a, b *provenShape) int { return cmp.Compare(a.members, b.members) })
	inStretches = true
	for _, shape := range shapes[1:] { // the first is the single member
		shape.measure()
		inStretches = inStretches && shape.order != nil
	}
	return inStretches
}

func (s *provenShape) measure() {
	s.hops, s.below = s.anchor().hops, s.anchor().below
	for _, run := range s.siblings() {
		s.hops += run.count
		s.below.include(run.shape.own, run.offset)
	}
	s.own = peaks{depth: s.below.depth + 1, fanOut: load{sends: s.hops}, anyPriority: s.hops + s.below.anyPriority}
	s.own.fanOut.raise(s.below.fanOut, 0)
	// With all before it down, a member sends to each later child here, besides its load within its own.
	later := 0
	for _, i := range slices.Backward(s.order) {
		run := s.children[i]
		later += run.count
		within := run.shape.own.worst
		s.own.worst.raise(load{within.sends + later - 1, within.sender}, run.offset)
	}
}

// holderOf returns the run, and the child in it, that holds a member. The member is given as an
// index in the whole tile, less that of this shape's root.
func (s *provenShape) holderOf(whole []int, index int) (holder, nth int) {
	point := region{Box: model.Box{Start: make(model.Point, len(whole)), Sizes: slices.Repeat([]int{1}, len(whole))}}
	for d, size := range slices.Backward(whole) {
		point.Start[d], index = index%size, index/size
	}
	for i, run := range s.answer.Siblings {
		if box, _ := extent(run, s.sizes); point.liesIn(box) {
			return i, (point.Start[run.Dim] - box.Start[run.Dim]) / run.First.Sizes[run.Dim]
		}
	}
	return len(s.answer.Siblings), 0
}
