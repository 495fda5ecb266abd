package torch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/source"
)

// tensor is a view of a rank's memory. Its numbers count elements.
type tensor struct {
	Shape   []int `json:"shape"`
	Strides []int `json:"strides"`
	Start   int   `json:"start"`
	// Own is true if the tensor's storage starts where it does, and false if that is the whole memory.
	Own bool `json:"own"`
}

func dtypeOf(c library.Case) string { return cmp.Or(c.Type.Name, "int32") }

// tensorsOf gives a tensor for each region of a buffer. If any rank has a transposed view, all have two columns.
func tensorsOf(c library.Case, m library.Memory, side library.Side) []tensor {
	shape := c.Function.Row().Input
	if side == library.ReceiveSide {
		shape = c.Function.Row().Output
	}
	list := []tensor{}
	for _, region := range m.Buffers[side].Regions {
		step := 1
		if region.View == library.Strided {
			step = 2
		}
		t := tensor{Shape: []int{region.Length}, Strides: []int{step}, Start: region.Start, Own: region.View == library.Contiguous}
		if c.Paired() {
			rows := region.Length / 2
			t.Shape, t.Strides = []int{rows, 2}, []int{2 * step, step}
			if region.View == library.Transposed {
				t.Strides = []int{1, rows}
			}
		}
		if n := c.Tile.Len(); c.Stacked && shape.PerMember() {
			t.Shape[0] /= n
			t.Strides = slices.Insert(t.Strides, 0, t.Shape[0]*t.Strides[0])
			t.Shape = slices.Insert(t.Shape, 0, n)
		}
		list = append(list, t)
	}
	return list
}

var atRoot = regexp.MustCompile(`AT_ROOT\((receive|send|objects|receive\[0\]\.tolist\(\)|\[.*\])\)`)

// statements is the Python with which one member makes a call. The worker runs the very text that a reproducer shows.
func statements(c library.Case, m library.Memory, member int) string {
	python := table[slices.IndexFunc(table, func(f function) bool { return f.Function == c.Function })].python
	if member == c.Root {
		python = atRoot.ReplaceAllString(python, "$1")
	} else {
		python = atRoot.ReplaceAllString(python, "None")
	}
	group := "group=group"
	if c.Async {
		group += ", async_op=True"
	} else {
		python = strings.TrimPrefix(python, "work = ") // a blocking call must be complete without a wait
	}
	splits := ""
	if len(slices.Compact(slices.Clone(c.Chunks))) > 1 || c.Count == 0 {
		splits = fmt.Sprintf("[%s], [%s], ", rowsOf(c, m, library.ReceiveSide), rowsOf(c, m, library.SendSide))
	}
	return strings.NewReplacer(
		"=OP", "=dist.ReduceOp."+strings.ToUpper(c.Operator.String()),
		"=ROOT", fmt.Sprint("=", c.Members()[c.Root]),
		"SPLITS", splits,
		"GROUP", group,
	).Replace(python)
}

// rowsOf lists the size of each block along the first dimension.
func rowsOf(c library.Case, m library.Memory, side library.Side) string {
	var rows []int
	for _, region := range m.Buffers[side].Regions {
		for _, block := range region.Blocks {
			if c.Paired() {
				block.Count /= 2
			}
			rows = append(rows, block.Count)
		}
	}
	return source.Commas(rows)
}
