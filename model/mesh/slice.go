package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Key picks a half-open range of one axis. A negative number counts from the end, and nil is the
// axis's own beginning or end.
type Key struct{ Begin, End *int }

// At picks one index. The axis stays, with extent 1.
func At(index int) Key {
	if index == -1 {
		return Key{Begin: &index}
	}
	return Range(index, index+1)
}

// Range picks the indices from begin up to but not end.
func Range(begin, end int) Key { return Key{&begin, &end} }

func (k Key) String() string {
	text := func(bound *int) string {
		if bound == nil {
			return ""
		}
		return strconv.Itoa(*bound)
	}
	return text(k.Begin) + ":" + text(k.End)
}

// parseKey reads INDEX or BEGIN:END, as Python writes them.
func parseKey(text string) (Key, error) {
	var bounds [3]*int
	parts := strings.Split(text, ":")
	for i, part := range parts {
		part = strings.TrimSpace(part)
		if part == "" && len(parts) > 1 {
			continue
		}
		number, err := strconv.Atoi(part)
		if err != nil || len(parts) > len(bounds) {
			return Key{}, fmt.Errorf("the key %.40q is not INDEX or BEGIN:END", text)
		}
		bounds[i] = &number
	}
	if len(parts) == 1 {
		return At(*bounds[0]), nil
	}
	if step := bounds[2]; step != nil && *step != 1 {
		return Key{}, fmt.Errorf("the key %.40q has a step other than 1", text)
	}
	return Key{bounds[0], bounds[1]}, nil
}

func (k Key) within(extent int) (begin, end int, err error) {
	resolve := func(bound *int, byDefault int) int {
		switch {
		case bound == nil:
			return byDefault
		case *bound < 0:
			return *bound + extent
		}
		return *bound
	}
	begin, end = resolve(k.Begin, 0), resolve(k.End, extent)
	if min(begin, end) < 0 || max(begin, end) > extent {
		return 0, 0, fmt.Errorf("the range %v is outside an axis of extent %d", k, extent)
	}
	if begin >= end {
		return 0, 0, fmt.Errorf("the range %v is empty", k)
	}
	return begin, end, nil
}

// Slice applies keys to the axes of all levels in order; axes without a key stay whole. Only extents
// and starts change. It refuses too many keys, a key out of range, an empty range, and slicing a slice.
func (m Mesh) Slice(keys ...Key) (Mesh, error) {
	if slices.Contains(m.sliced, true) {
		return Mesh{}, errors.New("a slice cannot be sliced again")
	}
	if axes := len(m.axes()); len(keys) > axes {
		return Mesh{}, fmt.Errorf("there are more keys (%d) than axes (%d)", len(keys), axes)
	}
	levels := m.Levels()
	for i := range levels {
		level := &levels[i]
		for k := 0; k < len(level.Axes) && len(keys) > 0; k, keys = k+1, keys[1:] {
			begin, end, err := keys[0].within(level.Axes[k].Extent)
			if err != nil {
				return Mesh{}, fmt.Errorf("%s: %w", level.Name, err)
			}
			level.Axes[k].Extent = end - begin
			level.Start += begin * level.Axes[k].Stride
		}
	}
	return Mesh{levels, slices.Repeat([]bool{true}, len(levels))}, nil
}
