package mesh

import (
	"errors"
	"fmt"
	"slices"
)

// Cut deals the axes of one arrangement of device numbers out to levels, which need only their names
// and sizes. A level is complete when its extents multiply to its size; it also takes any axes of
// extent 1 that come next, and its strides are divided by its unit. A lone level takes every axis.
func Cut(levels []Level, axes []Axis) (Mesh, error) {
	unit, err := units(levels)
	if err != nil {
		return Mesh{}, err
	}
	levels = slices.Clone(levels)
	for i := range levels {
		levels[i].Start = 0
	}
	if len(levels) == 1 {
		levels[0].Axes = axes
		return New(levels...)
	}
	for i, level := range levels {
		taken, err := axesOf(level, axes)
		if err != nil {
			return Mesh{}, err
		}
		levels[i].Axes, axes = slices.Clone(axes[:taken]), axes[taken:]
		for k, axis := range levels[i].Axes {
			if axis.Stride%unit[i] != 0 {
				return Mesh{}, fmt.Errorf("%s: the stride %d is not a multiple of the level's unit, %d",
					level.Name, axis.Stride, unit[i])
			}
			levels[i].Axes[k].Stride /= unit[i]
		}
	}
	if len(axes) > 0 {
		return Mesh{}, errors.New("axes are left over after the last level is complete")
	}
	return New(levels...)
}

// axesOf counts the leading axes that belong to a level.
func axesOf(level Level, axes []Axis) (taken int, err error) {
	for room := level.Size; room > 1 || taken < len(axes) && axes[taken].Extent == 1; taken++ {
		if taken == len(axes) {
			return 0, fmt.Errorf("there are too few axes to fill %s, whose size is %d", level.Name, level.Size)
		}
		extent := axes[taken].Extent
		if extent < 1 || room%extent != 0 {
			return 0, fmt.Errorf("an axis of extent %d crosses the boundary of %s, whose size is %d",
				extent, level.Name, level.Size)
		}
		room /= extent
	}
	return taken, nil
}
