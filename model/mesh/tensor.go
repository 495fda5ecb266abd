package mesh

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
)

// Span is the part of one tensor axis that a window takes: Size elements from Start, Step apart.
type Span struct {
	Start int `json:"start"`
	Size  int `json:"size"`
	Step  int `json:"step"`
}

// ErrNoLayout is for a window that is inside its tensor, but cuts across the modes of a group.
var ErrNoLayout = errors.New("the window has no layout")

func isPlain(axis layout.Layout) bool { return len(axis.Shape().Items()) == 0 }

// Window returns the offset and the layout of a part of a tensor, given one span for each axis.
// An axis that is a group of modes is counted with its smallest stride fastest, and can only be cut
// into aligned blocks of whole modes; any other span of it is [ErrNoLayout].
func Window(tensor layout.Layout, spans ...Span) (offset int, window layout.Layout, err error) {
	axes := tensor.Parts()
	if len(spans) != len(axes) {
		return 0, window, fmt.Errorf("a window of %v needs one span for each of its axes", tensor)
	}
	for i, s := range spans {
		extent := axes[i].Size()
		if s.Start < 0 || s.Start >= extent || s.Size < 1 || s.Step < 1 || s.Size-1 > (extent-1-s.Start)/s.Step {
			return 0, window, fmt.Errorf("axis %d: start %d, size %d and step %d do not fit its extent, %d",
				i, s.Start, s.Size, s.Step, extent)
		}
		cut, from := groupWindow, 0
		if isPlain(axes[i]) {
			cut = plainWindow
		}
		from, axes[i], err = cut(axes[i].Modes(), s)
		if err != nil {
			return 0, window, fmt.Errorf("axis %d: %w", i, err)
		}
		offset += from
	}
	if isPlain(tensor) {
		return offset, axes[0], nil
	}
	window, err = layout.Join(axes...)
	return offset, window, err
}

func plainWindow(modes []layout.Mode, s Span) (int, layout.Layout, error) {
	stride := modes[0].Stride
	if stride > (model.RankLimit-1)/s.Step {
		return 0, layout.Layout{}, fmt.Errorf("the stride times the step is not below the limit of %s", words.Limit(model.RankLimit))
	}
	window, err := layout.FromModes(layout.Mode{Extent: s.Size, Stride: stride * s.Step})
	return s.Start * stride, window, err
}

func groupWindow(modes []layout.Mode, s Span) (offset int, window layout.Layout, err error) {
	if s.Step != 1 || s.Start%s.Size != 0 {
		return 0, window, fmt.Errorf("%w: a group needs a step of 1, and a start that is a multiple of the size",
			ErrNoLayout)
	}
	order := make([]int, len(modes))
	for k := range order {
		order[k] = k
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(modes[a].Stride, modes[b].Stride) })
	var kept []int
	size, rest := 1, s.Start
	for _, k := range order {
		offset, rest = offset+rest%modes[k].Extent*modes[k].Stride, rest/modes[k].Extent
		if size < s.Size {
			kept, size = append(kept, k), size*modes[k].Extent
		}
	}
	if size != s.Size {
		return 0, window, fmt.Errorf("%w: the size %d is not a product of the group's smallest-stride modes",
			ErrNoLayout, s.Size)
	}
	slices.Sort(kept)
	window, err = listOf(modes, kept)
	return offset, window, err
}

// listOf brackets the chosen modes, even if there is only one.
func listOf(modes []layout.Mode, chosen []int) (layout.Layout, error) {
	parts := make([]layout.Layout, len(chosen))
	for i, k := range chosen {
		parts[i], _ = layout.FromModes(modes[k]) // each is a mode of a layout already
	}
	return layout.Join(parts...)
}

// cOrder lays a shape out with its last axis fastest.
func cOrder(shape []int) (layout.Layout, error) {
	tile, err := model.RowMajor(shape...)
	if err != nil || len(shape) == 0 {
		return layout.Layout{}, err
	}
	return layout.New(layout.Ints(shape...), layout.Ints(tile.Strides()...))
}

// Transpose returns the view of a tensor in C order whose axis k is the tensor's axis perm[k].
func Transpose(shape, perm []int) (layout.Layout, error) {
	source, err := cOrder(shape)
	if err != nil {
		return layout.Layout{}, err
	}
	isPermutation := len(perm) == len(shape)
	for axis := range shape {
		isPermutation = isPermutation && slices.Contains(perm, axis)
	}
	if !isPermutation {
		return layout.Layout{}, fmt.Errorf("%v is not a permutation of the axes of the shape %v", perm, shape)
	}
	return listOf(source.Modes(), perm)
}
