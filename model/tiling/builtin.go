package tiling

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Block makes a sibling of each index but 0 of the first active dimension.
type Block struct{}

// Bisection makes a sibling of the upper half of the first active dimension.
type Bisection struct{}

// Fanout makes at most that many siblings, or one for each active dimension if that is more.
// Its anchor is the root alone.
type Fanout int

func (Block) String() string     { return "block" }
func (Bisection) String() string { return "bisection" }
func (k Fanout) String() string  { return "fanout:" + strconv.Itoa(int(k)) }

// Parse reads "block", "bisection" or "fanout:K".
func Parse(text string) (model.Tiling, error) {
	switch name, bound, _ := strings.Cut(words.Fold(text), ":"); {
	case name == "block" && bound == "":
		return Block{}, nil
	case name == "bisection" && bound == "":
		return Bisection{}, nil
	case name == "fanout" || name == "fan-out":
		if k, err := strconv.Atoi(strings.TrimSpace(bound)); err == nil && k >= 1 {
			return Fanout(k), nil
		}
	}
	return nil, fmt.Errorf("%.40q is not block, bisection or fanout:K with K at least 1", text)
}

// Split implements [model.Tiling].
func (Block) Split(sizes []int) model.Split {
	d := firstActive(sizes)
	return model.Split{
		Siblings: []model.Run{{First: slab(sizes, d, 1, 1), Dim: d, Count: sizes[d] - 1}},
		Anchor:   slab(sizes, d, 0, 1),
	}
}

// Split implements [model.Tiling].
func (Bisection) Split(sizes []int) model.Split {
	d := firstActive(sizes)
	half := sizes[d] / 2
	return model.Split{
		Siblings: []model.Run{{First: slab(sizes, d, half, sizes[d]-half), Dim: d, Count: 1}},
		Anchor:   slab(sizes, d, 0, half),
	}
}

// Split implements [model.Tiling].
func (k Fanout) Split(sizes []int) model.Split {
	spare := int(k)
	for _, size := range sizes {
		if size > 1 && spare > 0 {
			spare--
		}
	}
	var siblings []model.Run
	rest := slices.Clone(sizes) // with the dimensions dealt so far fixed at index 0
	for d, size := range sizes {
		if size == 1 {
			continue
		}
		groups := 1 + min(max(spare, 0), size-2)
		spare -= groups - 1
		length, longer := (size-1)/groups, (size-1)%groups
		if longer > 0 {
			siblings = append(siblings, model.Run{First: slab(rest, d, 1, length+1), Dim: d, Count: longer})
		}
		shorter := slab(rest, d, 1+longer*(length+1), length)
		siblings = append(siblings, model.Run{First: shorter, Dim: d, Count: groups - longer})
		rest[d] = 1
	}
	return model.Split{Siblings: siblings, Anchor: model.Box{Start: make(model.Point, len(sizes)), Sizes: rest}}
}

// firstActive returns the first dimension whose size is above 1, or -1.
func firstActive(sizes []int) int {
	return slices.IndexFunc(sizes, func(size int) bool { return size > 1 })
}

// slab is length indices of dimension d from start, with the other dimensions whole.
func slab(sizes []int, d, start, length int) model.Box {
	box := model.Box{Start: make(model.Point, len(sizes)), Sizes: slices.Clone(sizes)}
	box.Start[d], box.Sizes[d] = start, length
	return box
}
