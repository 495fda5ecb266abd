package mesh

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model/layout"
)

// Merge returns the scope in force when inner is entered inside outer. With no level in common, the
// inner levels go after the outer ones. If inner has every outer level, it is the result. If its
// levels are the last of outer's, only those change. Any other overlap is refused.
// Every level that survives keeps its arrangement, its axis names and its start.
func Merge(outer, inner Mesh) (Mesh, error) {
	kept, ok := survivors(outer, inner)
	if !ok {
		return Mesh{}, fmt.Errorf("%v shares levels with %v, but neither has all of them nor is its last levels",
			inner, outer)
	}
	merged, err := New(slices.Concat(outer.levels[:kept], inner.levels)...)
	if err != nil {
		return Mesh{}, err
	}
	merged.sliced = slices.Concat(outer.sliced[:kept], inner.sliced)
	for _, level := range merged.levels {
		if count, _ := level.extent(); count > level.Size && !slices.Contains(merged.sliced, true) {
			return Mesh{}, fmt.Errorf("%v has %d positions, but the level's size is %d", level, count, level.Size)
		}
	}
	return merged, nil
}

// survivors counts the outer levels that a merge keeps.
func survivors(outer, inner Mesh) (kept int, ok bool) {
	shared := 0
	for _, level := range outer.levels {
		if find(inner.levels, level.Name) >= 0 {
			shared++
		}
	}
	kept = len(outer.levels) - shared
	sameName := func(a, b Level) bool { return a.Name == b.Name }
	return kept, shared == 0 || kept == 0 || slices.EqualFunc(outer.levels[kept:], inner.levels, sameName)
}

// CheckContainment applies the containment rule, which [Merge] does not. Where inner replaces the
// last levels of outer, but not all of them, it refuses a selection with gaps, old or new, and a new
// selection that leaves the old. It accepts every other pair.
func CheckContainment(outer, inner Mesh) error {
	kept, ok := survivors(outer, inner)
	if !ok || kept == 0 {
		return nil
	}
	for i, old := range outer.levels[kept:] {
		entered := inner.levels[i]
		for _, level := range []Level{old, entered} {
			arrangement, _ := level.arrangement()
			if gap, found := arrangement.FirstGap(); found {
				return fmt.Errorf("%v has a gap at position %d", level, level.Start+gap)
			}
		}
		_, oldLast := old.extent()
		if _, last := entered.extent(); entered.Start < old.Start || last > oldLast {
			return fmt.Errorf("%s %d to %d is not within the enclosing %[1]s %[4]d to %d",
				old.Name, entered.Start, last, old.Start, oldLast)
		}
	}
	return nil
}

// Covers reports whether each level of a value's mesh is in this scope, with the same normal form.
// That is equality per level, not inclusion. The scope may have more levels.
func (m Mesh) Covers(value Mesh) bool {
	for _, level := range value.levels {
		i := find(m.levels, level.Name)
		if i < 0 || m.levels[i].Size != level.Size || m.levels[i].Start != level.Start ||
			!slices.Equal(m.levels[i].normalForm(), level.normalForm()) {
			return false
		}
	}
	return true
}

// normalForm sorts the axes by stride and then extent, drops those of extent 1, and fuses neighbours.
func (l Level) normalForm() []layout.Mode {
	l.Axes = slices.SortedFunc(slices.Values(l.Axes), func(a, b Axis) int {
		return cmp.Or(cmp.Compare(a.Stride, b.Stride), cmp.Compare(a.Extent, b.Extent))
	})
	sorted, _ := l.arrangement()
	return layout.Coalesce(sorted).Modes()
}
