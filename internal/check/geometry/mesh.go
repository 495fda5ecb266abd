package geometry

import (
	"slices"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

// The mesh checkers take levels as [mesh.Mesh.Levels] gives them, and list every position.

// axisModes puts the fastest axis first.
func axisModes(axes []mesh.Axis, unit int) (modes []layout.Mode) {
	for _, axis := range slices.Backward(axes) {
		modes = append(modes, layout.Mode{Extent: axis.Extent, Stride: axis.Stride * unit})
	}
	return modes
}

// devices lists the device numbers in order.
func devices(levels ...mesh.Level) ([]int, error) {
	var modes []layout.Mode
	first, unit := 0, 1
	for _, level := range slices.Backward(levels) {
		modes = append(modes, axisModes(level.Axes, unit)...)
		first, unit = first+level.Start*unit, unit*level.Size
	}
	offsets, err := table(modes)
	if err != nil {
		return nil, err
	}
	return sums(offsets, []int{first})
}

func sameDevices(law spec.Law, got []mesh.Level, want []int) spec.Findings {
	have, err := devices(got...)
	if err != nil {
		return tooLarge(law)
	}
	if len(have) != len(want) {
		return spec.Found(law, "count", "%v has %d devices, but should have %d", got, len(have), len(want))
	}
	for i := range have {
		if have[i] != want[i] {
			return spec.Found(law, "device", "point %d of %v is device %d, but should be device %d", i, got, have[i], want[i])
		}
	}
	return nil
}

// MeshCut checks mesh/cut on the levels that an arrangement of device numbers was cut into.
func MeshCut(arrangement []mesh.Axis, got []mesh.Level) spec.Findings {
	want, err := table(axisModes(arrangement, 1))
	if err != nil {
		return tooLarge(spec.MeshCut)
	}
	return sameDevices(spec.MeshCut, got, want)
}

// MeshSlice checks mesh/slice, given the half-open ranges that were taken of the first axes.
func MeshSlice(whole []mesh.Level, ranges [][2]int, got []mesh.Level) spec.Findings {
	all, err := devices(whole...)
	if err != nil {
		return tooLarge(spec.MeshSlice)
	}
	var axes []mesh.Axis
	for _, level := range whole {
		axes = append(axes, level.Axes...)
	}
	var want []int
	for rest, device := range all {
		chosen := true
		for k, axis := range slices.Backward(axes) {
			index := rest % axis.Extent
			chosen = chosen && (k >= len(ranges) || ranges[k][0] <= index && index < ranges[k][1])
			rest /= axis.Extent
		}
		if chosen {
			want = append(want, device)
		}
	}
	return sameDevices(spec.MeshSlice, got, want)
}

func levelNames(levels []mesh.Level) []string {
	names := make([]string, len(levels))
	for i, level := range levels {
		names[i] = level.Name
	}
	return names
}

// replacesSuffix reports whether inner's levels are the last of outer's, and not all of them.
func replacesSuffix(outer, inner []mesh.Level) bool {
	return len(inner) < len(outer) && slices.Equal(levelNames(outer[len(outer)-len(inner):]), levelNames(inner))
}

// MeshMerge checks mesh/merge on one answer, which is levels or a refusal. Any merge that would
// leave a level with more positions than its size may be refused.
func MeshMerge(outer, inner, got []mesh.Level, refusal error) spec.Findings {
	law, names := spec.MeshMerge, levelNames(inner)
	kept := slices.DeleteFunc(slices.Clone(outer), func(l mesh.Level) bool { return slices.Contains(names, l.Name) })
	want := slices.Concat(kept, inner)
	lawful := len(kept) == len(outer) || len(kept) == 0 || replacesSuffix(outer, inner)
	switch {
	case !lawful && refusal == nil:
		return spec.Found(law, "accepted", "entering %v inside %v must be refused, but gives %v", inner, outer, got)
	case lawful && refusal != nil && !slices.ContainsFunc(want, overfull):
		return spec.Found(law, "refused", "entering %v inside %v is lawful, but is refused: %v", inner, outer, refusal)
	case refusal != nil:
		return nil
	case !slices.Equal(levelNames(got), levelNames(want)):
		return spec.Found(law, "levels", "entering %v inside %v gives the levels %v, not %v",
			inner, outer, levelNames(got), levelNames(want))
	}
	for i, level := range want {
		if got[i].Start != level.Start {
			return spec.Found(law, "start", "entering %v inside %v moves the start of %s from %d to %d",
				inner, outer, level.Name, level.Start, got[i].Start)
		}
		if got[i].Size != level.Size || !slices.Equal(got[i].Axes, level.Axes) {
			return spec.Found(law, "arrangement", "entering %v inside %v changes the size or the axes of %s",
				inner, outer, level.Name)
		}
	}
	return nil
}

func overfull(level mesh.Level) bool {
	room := level.Size
	for _, axis := range level.Axes {
		room /= axis.Extent
	}
	return room == 0
}

// MeshScope checks mesh/scope on one verdict.
func MeshScope(scope, value []mesh.Level, covered bool) spec.Findings {
	same, nested := true, true
	for _, level := range value {
		i := slices.Index(levelNames(scope), level.Name)
		same = same && i >= 0 && scope[i].Size == level.Size
		if !same {
			break
		}
		have, haveErr := devices(scope[i])
		need, needErr := devices(level)
		if haveErr != nil || needErr != nil {
			return tooLarge(spec.MeshScope)
		}
		slices.Sort(have)
		slices.Sort(need)
		same = slices.Equal(have, need)
		nested = nested && injective(have) && stacks(axisModes(level.Axes, 1)) && stacks(axisModes(scope[i].Axes, 1))
	}
	switch {
	case covered && !same:
		return spec.Found(spec.MeshScope, "covered", "%v is said to cover %v, whose positions differ", scope, value)
	case !covered && same && nested:
		return spec.Found(spec.MeshScope, "uncovered", "%v is said not to cover %v, whose positions it has", scope, value)
	}
	return nil
}

// MeshContainment checks mesh/containment on a mesh that is entered inside another.
func MeshContainment(outer, inner []mesh.Level) spec.Findings {
	law := spec.MeshContainment
	if !replacesSuffix(outer, inner) {
		return nil
	}
	for i, enclosing := range outer[len(outer)-len(inner):] {
		var held [2][]int
		for k, level := range []mesh.Level{enclosing, inner[i]} {
			positions, err := devices(level)
			if err != nil {
				return tooLarge(law)
			}
			held[k] = distinctOffsets(positions)
			if slices.Max(positions)-level.Start >= len(held[k]) {
				return spec.Found(law, "gap", "%v has gaps", level)
			}
		}
		for _, position := range held[1] {
			if _, within := slices.BinarySearch(held[0], position); !within {
				return spec.Found(law, "outside", "%v holds position %d, which the enclosing %v does not",
					inner[i], position, enclosing)
			}
		}
	}
	return nil
}
