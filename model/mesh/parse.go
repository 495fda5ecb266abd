package mesh

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
)

// Parse reads a mesh typed as LEVELS[(SHAPE)[:(STRIDES)]][[KEYS]], such as "cta=4,thread=128" or
// "cta=4,thread=128(2,2,warp=4,lane=32)[1,0,2:4]". Without a shape each level is one axis, and
// without strides the last axis is fastest. The shape is dealt out by [Cut], unless it is one
// bracketed group for each level. "OUTER / INNER" enters one mesh inside another, by [Merge].
func Parse(text string) (Mesh, error) { return parse(text, func(_, _ Mesh) error { return nil }) }

// ParseContained is [Parse], but also holds each merge to [CheckContainment].
func ParseContained(text string) (Mesh, error) { return parse(text, CheckContainment) }

func parse(text string, check func(outer, inner Mesh) error) (Mesh, error) {
	var scope Mesh
	for part := range strings.SplitSeq(text, "/") {
		inner, err := parseOne(part)
		if err != nil || part == text {
			return inner, err
		}
		if err := check(scope, inner); err != nil {
			return Mesh{}, err
		}
		scope, err = Merge(scope, inner)
		if err != nil {
			return Mesh{}, err
		}
	}
	return scope, nil
}

var errSyntax = errors.New("a mesh is typed LEVELS, then any (SHAPE), then any [KEYS], " +
	"such as cta=4,thread=128 or thread=128(4,32)[1]")

func parseOne(text string) (Mesh, error) {
	head, keys, isSlice := strings.Cut(text, "[")
	levelsText, shape, isArranged := strings.Cut(head, "(")
	levels, err := parseLevels(levelsText)
	if err != nil {
		return Mesh{}, err
	}
	m, err := New(levels...)
	if isArranged && err == nil {
		m, err = arrange(levels, "("+shape)
	}
	if isSlice && err == nil {
		for keys := range strings.SplitSeq(keys, "[") {
			m, err = m.sliceBy(keys)
			if err != nil {
				break
			}
		}
	}
	return m, err
}

var (
	levelPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\s*([\pL_][\pL\d_.-]*)\s*=\s*(-?\d+)\s*$`)
	})
	axisPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:([\pL_][\pL\d_.-]*)\s*=\s*)?(\d+)`)
	})
)

func parseLevels(text string) (levels []Level, err error) {
	for item := range strings.SplitSeq(text, ",") {
		match := levelPattern().FindStringSubmatch(item)
		if match == nil {
			return nil, errSyntax
		}
		size, err := strconv.Atoi(match[2])
		if err != nil {
			return nil, errOverflow
		}
		levels = append(levels, Level{Name: match[1], Size: size, Axes: []Axis{{Extent: size, Stride: 1}}})
	}
	return levels, nil
}

func arrange(levels []Level, text string) (Mesh, error) {
	shape, strides, hasStrides := strings.Cut(text, ":")
	names := axisPattern().FindAllStringSubmatch(shape, -1)
	text = axisPattern().ReplaceAllString(shape, "$2")
	if hasStrides {
		text += ":" + strides
	}
	arrangement, err := layout.Parse(text)
	if err != nil {
		return Mesh{}, fmt.Errorf("in %.80q: %w", text, err)
	}
	if len(names) > model.MaxDims {
		return Mesh{}, fmt.Errorf("%d axes are past the limit of %d", len(names), model.MaxDims)
	}
	nextAxes := func(l layout.Layout) []Axis {
		if !hasStrides {
			l, _ = cOrder(l.Shape().Flat()) // no larger than the layout that was read
		}
		var axes []Axis
		for _, mode := range l.Modes() {
			axes, names = append(axes, Axis{names[0][1], mode.Extent, mode.Stride}), names[1:]
		}
		return axes
	}
	groups := arrangement.Parts()
	if len(groups) != len(levels) || slices.ContainsFunc(groups, isPlain) {
		return Cut(levels, nextAxes(arrangement))
	}
	for i, group := range groups {
		levels[i].Axes = nextAxes(group)
	}
	return New(levels...)
}

// sliceBy takes keys and their closing bracket.
func (m Mesh) sliceBy(text string) (Mesh, error) {
	text, closed := strings.CutSuffix(strings.TrimSpace(text), "]")
	if !closed {
		return Mesh{}, errSyntax
	}
	var keys []Key
	for item := range strings.SplitSeq(text, ",") {
		key, err := parseKey(item)
		if err != nil {
			return Mesh{}, err
		}
		keys = append(keys, key)
	}
	return m.Slice(keys...)
}
