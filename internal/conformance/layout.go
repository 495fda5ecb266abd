package conformance

import (
	"errors"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

func layoutTopic() *topic {
	var laws []spec.Law
	for _, op := range layout.Ops() {
		laws = append(laws, geometry.LayoutLaw(op))
	}
	return &topic{
		name: "layout", laws: append(slices.Compact(laws), spec.LayoutAnswers),
		answer: answerLayout, judge: judge.layout, validate: validateLayout,
		small: smallLayouts, sample: sampleLayout, samples: 1500, simpler: simplerLayouts,
	}
}

func (r Request) call() layout.Call { return layout.Call{Op: layout.Op(r.Op), A: r.A, B: r.B, N: r.N} }

func layoutOf(c layout.Call) Request {
	r := Request{Type: "layout", Op: string(c.Op), A: c.A, B: c.B, N: c.N}
	if c.Op == layout.OpCrd2Idx {
		r.N = nil // in the vectors it is the coordinate's index, which would give half the answer away
	}
	return r
}

func answerLayout(r Request) (Answer, error) {
	got, err := layout.Apply(r.call())
	answer := Answer{"result": got.Result}
	if got.Offsets != nil {
		answer["offsets"] = got.Offsets
	}
	return answer, err
}

func validateLayout(r Request) error {
	if !slices.Contains(layout.Ops(), layout.Op(r.Op)) {
		return errors.New(`"op" is not an operation on layouts`)
	}
	_, err := layout.Parse(r.A)
	return err
}

// layoutMeasures returns the elements of a request's layouts, their modes, and the sum of their strides.
func layoutMeasures(r Request) (size, modes, strides int) {
	for _, text := range []string{r.A, r.B} {
		if l, err := layout.Parse(text); err == nil && (text == r.A || r.Op != string(layout.OpCrd2Idx)) {
			size, modes = max(size, l.Size()), modes+len(l.Modes())
			for _, mode := range l.Modes() {
				strides += mode.Stride + mode.Extent
			}
		}
	}
	return size, modes, strides
}

// readLayoutAnswer leaves its complaints in the reply.
func readLayoutAnswer(r Request, reply *adapter.Reply) (got layout.Answer) {
	offsets, result := reply.Get("offsets"), reply.Get("result")
	if offsets.Given() {
		got.Offsets = adapter.ListOf(reply, offsets, reply.Whole)
		if len(got.Offsets) == 0 {
			reply.Complain(offsets, "at least one offset")
		}
	}
	// Where no layout has the lawful offsets, an implementation may still list them.
	if result.Given() || !offsets.Given() || geometry.LayoutLaw(r.call().Op) == spec.LayoutIndex {
		got.Result = reply.Text(result)
		if got.Result == "" {
			reply.Complain(result, "a layout, a coordinate or a number")
		}
	}
	return got
}

func (j judge) layout(r Request, reply *adapter.Reply) spec.Findings {
	got := readLayoutAnswer(r, reply)
	if findings := geometry.LayoutAnswer(r.call(), got); len(findings) > 0 || j.level != Exact {
		return findings
	}
	if want, err := layout.Apply(r.call()); err == nil && got.Result != want.Result {
		return spec.Found(spec.ConformExact, "differs", "the result is written %.200q, where the model has %q",
			got.Result, want.Result)
	}
	return nil
}

// smallLayouts takes the operations that need no coordinate over small flat layouts.
func smallLayouts(hello) iter.Seq[Request] {
	var all []Request
	for _, a := range gen.SmallLayouts(2, 3, 4) {
		for _, op := range []layout.Op{layout.OpCoalesce, layout.OpRightInverse} {
			all = append(all, layoutOf(layout.Call{Op: op, A: a.String()}))
		}
		all = append(all, layoutOf(layout.Call{Op: layout.OpComplement, A: a.String(), N: new(12)}),
			layoutOf(layout.Call{Op: layout.OpEval, A: a.String(), N: new(a.Size() - 1)}))
		for _, b := range gen.SmallLayouts(1, 4, 3) {
			if b.Cosize() <= a.Size() {
				all = append(all, layoutOf(layout.Call{Op: layout.OpComposition, A: a.String(), B: b.String()}))
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Request) int { return a.size() - b.size() })
	return slices.Values(all)
}

func sampleLayout(h hello, d dice) Request {
	op := pick(d, append(layout.Ops(), layout.OpComposition, layout.OpComposition)...)
	return layoutOf(gen.LayoutCalls(min(h.maxMembers, pick(d, 16, 64, 256)), op).Example(d.Int()))
}

func simplerLayouts(_ hello, r Request) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for call := range gen.SmallerLayoutCalls(r.call()) {
			if !yield(layoutOf(call)) {
				return
			}
		}
	}
}
