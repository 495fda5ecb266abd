package mesh

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
)

// Axis is one direction of an arrangement. Its name may be empty.
type Axis struct {
	Name   string `json:"name,omitempty"`
	Extent int    `json:"extent"`
	Stride int    `json:"stride"`
}

// Level is a name and a size, with the positions in it that a mesh holds: Start plus any number of
// steps along each axis. Positions are counted inside the level alone, last axis fastest.
type Level struct {
	Name  string `json:"name"`
	Size  int    `json:"size"`
	Axes  []Axis `json:"axes"`
	Start int    `json:"start,omitempty"`
}

// String writes "thread (2,32):(32,1)@64".
func (l Level) String() string {
	arrangement, _ := l.arrangement()
	if l.Start == 0 {
		return fmt.Sprintf("%s %v", l.Name, arrangement)
	}
	return fmt.Sprintf("%s %v@%d", l.Name, arrangement, l.Start)
}

// arrangement lists the axes as written, for questions in which their order does not matter.
func (l Level) arrangement() (layout.Layout, error) {
	modes := make([]layout.Mode, len(l.Axes))
	for i, axis := range l.Axes {
		modes[i] = layout.Mode{Extent: axis.Extent, Stride: axis.Stride}
	}
	return layout.FromModes(modes...)
}

// extent returns the number of positions in a level of a mesh, and the highest of them.
func (l Level) extent() (count, highest int) {
	arrangement, _ := l.arrangement()
	return arrangement.Size(), l.Start + arrangement.Cosize() - 1
}

// Mesh is levels, outermost first. A mesh never changes. The zero value has no levels, and holds device 0.
type Mesh struct {
	levels []Level
	sliced []bool // for each level, whether it came from a slice
}

var errOverflow = fmt.Errorf("a start or the number of devices is not below the limit of %s", words.Limit(model.RankLimit))

// New makes a mesh of levels that are already arranged. It refuses a name that is used twice, a
// size or an extent below 1, a negative stride or start, and anything past the limits of a tile.
func New(levels ...Level) (Mesh, error) {
	if _, err := units(levels); err != nil {
		return Mesh{}, err
	}
	m := Mesh{cloneLevels(levels), make([]bool, len(levels))}
	if axes := len(m.axes()); axes > model.MaxDims {
		return Mesh{}, fmt.Errorf("%d axes are past the limit of %d", axes, model.MaxDims)
	}
	for _, level := range levels {
		if _, err := level.arrangement(); err != nil {
			return Mesh{}, fmt.Errorf("%s: %w", level.Name, err)
		}
		if level.Start < 0 {
			return Mesh{}, fmt.Errorf("%s: the start %d is negative", level.Name, level.Start)
		}
		if _, highest := level.extent(); max(level.Start, highest) >= model.RankLimit {
			return Mesh{}, errOverflow
		}
	}
	return m, nil
}

// units checks the names and sizes, and returns for each level the product of the sizes after it.
func units(levels []Level) ([]int, error) {
	if len(levels) > model.MaxDims {
		return nil, fmt.Errorf("%d levels are past the limit of %d", len(levels), model.MaxDims)
	}
	all, unit := make([]int, len(levels)), 1
	for i, level := range slices.Backward(levels) {
		switch {
		case level.Name == "":
			return nil, errors.New("a level has no name")
		case find(levels, level.Name) != i:
			return nil, fmt.Errorf("the level %s is listed twice", level.Name)
		case level.Size < 1:
			return nil, fmt.Errorf("%s: the size %d is not positive", level.Name, level.Size)
		case level.Size > (model.RankLimit-1)/unit:
			return nil, errOverflow
		}
		all[i], unit = unit, unit*level.Size
	}
	return all, nil
}

func find(levels []Level, name string) int {
	return slices.IndexFunc(levels, func(l Level) bool { return l.Name == name })
}

func cloneLevels(levels []Level) []Level {
	clones := slices.Clone(levels)
	for i := range clones {
		clones[i].Axes = slices.Clone(clones[i].Axes)
	}
	return clones
}

// Levels returns a copy of the levels.
func (m Mesh) Levels() []Level { return cloneLevels(m.levels) }

func (m Mesh) axes() (all []Axis) {
	for _, level := range m.levels {
		all = append(all, level.Axes...)
	}
	return all
}

// Dim returns the dimension of [Mesh.Tile] that a name stands for. It must be the name of just one
// axis, or of a level that has just one.
func (m Mesh) Dim(name string) (int, error) {
	var named []int
	dim := 0
	for _, level := range m.levels {
		for _, axis := range level.Axes {
			if axis.Name == name || level.Name == name {
				named = append(named, dim)
			}
			dim++
		}
	}
	if len(named) != 1 {
		return 0, fmt.Errorf("%.40q names %d axes of %v, not one", name, len(named), m)
	}
	return named[0], nil
}

// Tile returns the mesh's device numbers, with one dimension for each axis. A device's number is the
// sum, over the levels, of its position times the sizes of the later levels. It refuses a position
// outside its level, and two points on one device.
func (m Mesh) Tile() (model.Tile, error) {
	unit, _ := units(m.levels)
	var sizes, strides []int
	root := 0
	for i, level := range m.levels {
		if _, highest := level.extent(); highest >= level.Size {
			return model.Tile{}, fmt.Errorf("%v reaches position %d, but the level's size is %d", level, highest, level.Size)
		}
		root += level.Start * unit[i]
		for _, axis := range level.Axes {
			// Only an axis of extent 1 can have a stride above the size, and its stride is never used.
			sizes, strides = append(sizes, axis.Extent), append(strides, min(axis.Stride, level.Size)*unit[i])
		}
	}
	return model.NewTile(model.Rank(root), sizes, strides)
}

// String writes "cta (1,1):(2,1)@2, thread (2,32):(32,1)@64".
func (m Mesh) String() string {
	parts := make([]string, len(m.levels))
	for i, level := range m.levels {
		parts[i] = level.String()
	}
	return strings.Join(parts, ", ")
}
