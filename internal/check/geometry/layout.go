package geometry

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// LayoutLaw returns the law that governs an operation's answers.
func LayoutLaw(op layout.Op) spec.Law {
	return cmp.Or(map[layout.Op]spec.Law{
		layout.OpCoalesce: spec.LayoutCoalesce, layout.OpComposition: spec.LayoutComposition,
		layout.OpComplement: spec.LayoutComplement, layout.OpRightInverse: spec.LayoutRightInverse,
		layout.OpLogicalDivide: spec.LayoutDivide, layout.OpLogicalProduct: spec.LayoutProduct,
	}[op], spec.LayoutIndex)
}

// LayoutAnswer checks an answer against its operation's law, by listing every offset. Offsets count
// and spelling does not: an answer may give a result, offsets or both, and whatever it gives must
// be right. Past 2^20 offsets it cannot tell. [LayoutRefusal] judges a refusal.
func LayoutAnswer(call layout.Call, got layout.Answer) spec.Findings {
	law := LayoutLaw(call.Op)
	q, err := newLayoutQuestion(call)
	var findings spec.Findings
	switch {
	case err != nil:
	case law == spec.LayoutIndex:
		findings, err = q.judgeValue(got)
	default:
		findings, err = q.judgeLayout(got)
	}
	if errors.Is(err, errTableTooLarge) {
		return spec.Findings{{Law: law, Kind: "too-large", Message: fmt.Sprintf("%v: %v", call, err), Unsure: true}}
	}
	if err != nil {
		return spec.Found(law, "accepted", "%v gives %s, but has no answer: %v", call, answerName(got), err)
	}
	for i := range findings {
		findings[i].Message = fmt.Sprintf("%v gives %s, %s", call, answerName(got), findings[i].Message)
	}
	return findings
}

func answerName(got layout.Answer) string {
	if got.Result == "" {
		return "a list of offsets"
	}
	return fmt.Sprintf("%.200s", got.Result)
}

// layoutQuestion is a call with its arguments read.
type layoutQuestion struct {
	op         layout.Op
	law        spec.Law
	a, b       layout.Layout
	ofA, ofB   []int
	coordinate layout.Tuple
	n          int
}

func newLayoutQuestion(call layout.Call) (q layoutQuestion, err error) {
	q = layoutQuestion{op: call.Op, law: LayoutLaw(call.Op), n: 1}
	if !slices.Contains(layout.Ops(), call.Op) {
		return q, errors.New("there is no such operation")
	}
	if call.N != nil {
		q.n = *call.N
	}
	q.a, err = layout.Parse(call.A)
	if err != nil {
		return q, err
	}
	switch call.Op {
	case layout.OpEval, layout.OpIdx2Crd:
		if call.N == nil || q.n < 0 || q.n >= q.a.Size() {
			err = errors.New("it names no index of the layout")
		}
	case layout.OpComplement:
		if q.n < 1 {
			err = errors.New("the cotarget is not positive")
		}
	case layout.OpCrd2Idx:
		q.coordinate, err = layout.ParseTuple(call.B)
	case layout.OpComposition, layout.OpLogicalDivide, layout.OpLogicalProduct:
		q.b, err = layout.Parse(call.B)
	}
	if err == nil {
		q.ofA, err = table(q.a.Modes())
	}
	if err == nil {
		q.ofB, err = table(q.b.Modes())
	}
	return q, err
}

// judgeValue is for the operations whose result is a number or a coordinate.
func (q layoutQuestion) judgeValue(got layout.Answer) (spec.Findings, error) {
	var want string
	switch q.op {
	case layout.OpEval:
		want = strconv.Itoa(q.ofA[q.n])
	case layout.OpIdx2Crd:
		coordinate, _ := digits(q.a.Shape(), q.n)
		want = coordinate.String()
	default:
		index, inside := indexAt(q.a.Shape(), q.coordinate)
		if !inside {
			return nil, errors.New("the coordinate is outside the shape")
		}
		want = strconv.Itoa(q.ofA[index])
	}
	if value, err := layout.ParseTuple(got.Result); err != nil || value.String() != want {
		return spec.Found(q.law, "value", "but should give %s", want), nil
	}
	if q.op == layout.OpEval && got.Offsets != nil {
		return sameOffsets(q.law, got.Offsets, q.ofA), nil
	}
	return nil, nil
}

func (q layoutQuestion) judgeLayout(got layout.Answer) (spec.Findings, error) {
	result, err := layout.Parse(got.Result)
	if err != nil && len(got.Offsets) == 0 {
		return spec.Found(q.law, "unreadable", "which is no layout: %v", err), nil
	}
	if err != nil {
		return q.judgeOffsets(got.Offsets)
	}
	offsets, err := table(result.Modes())
	if err != nil {
		return q.judgeHuge(result)
	}
	findings, err := q.judgeOffsets(offsets)
	if err == nil && len(findings) == 0 && got.Offsets != nil && !slices.Equal(got.Offsets, offsets) {
		return spec.Found(q.law, "listed", "but lists offsets that are not that layout's"), nil
	}
	return findings, err
}

// judgeHuge is for a result that is too large to list, which only a complement has a right to be.
func (q layoutQuestion) judgeHuge(result layout.Layout) (spec.Findings, error) {
	if q.op == layout.OpComplement {
		return nil, errTableTooLarge
	}
	if _, err := q.judgeOffsets(nil); err != nil {
		return nil, err
	}
	return spec.Found(q.law, "size", "whose size %d is far too large", result.Size()), nil
}

func (q layoutQuestion) judgeOffsets(got []int) (spec.Findings, error) {
	switch q.op {
	case layout.OpComplement:
		return complements(q.ofA, got, q.n)
	case layout.OpRightInverse:
		return invertsOnTheRight(q.ofA, got), nil
	}
	want, err := q.lawfulOffsets()
	return sameOffsets(q.law, got, want), err
}

func (q layoutQuestion) lawfulOffsets() ([]int, error) {
	switch q.op {
	case layout.OpComposition:
		return lookUp(q.ofA, q.ofB)
	case layout.OpLogicalDivide:
		return divided(q.ofA, q.ofB)
	case layout.OpLogicalProduct:
		return multiplied(q.ofA, q.ofB)
	}
	return q.ofA, nil
}

// LawfulOffsets lists the offsets that the answer to a coalesce, a composition, a division or a product must have.
// It reports false if there is no answer, or if they are too many.
func LawfulOffsets(call layout.Call) ([]int, bool) {
	q, err := newLayoutQuestion(call)
	if err != nil {
		return nil, false
	}
	offsets, err := q.lawfulOffsets()
	return offsets, err == nil
}

func sameOffsets(law spec.Law, got, want []int) spec.Findings {
	if len(got) != len(want) {
		return spec.Found(law, "size", "whose size is %d, but should be %d", len(got), len(want))
	}
	for i := range got {
		if got[i] != want[i] {
			return spec.Found(law, "offset", "whose offset at index %d is %d, but should be %d", i, got[i], want[i])
		}
	}
	return nil
}

func complements(a, got []int, cotarget int) (spec.Findings, error) {
	law := spec.LayoutComplement
	for i := 1; i < len(got); i++ {
		if got[i] <= got[i-1] {
			return spec.Found(law, "order", "which does not ascend: offset %d follows %d", got[i], got[i-1]), nil
		}
	}
	all, err := sums(distinctOffsets(a), got)
	if err != nil {
		return nil, err
	}
	slices.Sort(all)
	for i, sum := range all {
		if sum < i {
			return spec.Found(law, "twice", "so that offset %d is filled twice", sum), nil
		}
		if sum > i {
			return spec.Found(law, "never", "so that offset %d is never filled", i), nil
		}
	}
	if len(all) < cotarget {
		return spec.Found(law, "short", "which fills only %d of %d offsets", len(all), cotarget), nil
	}
	return nil, nil
}

func invertsOnTheRight(a, got []int) spec.Findings {
	for i, index := range got {
		if index < 0 || index >= len(a) || a[index] != i {
			return spec.Found(spec.LayoutRightInverse, "offset", "which sends %d to index %d, where the offset is not %[1]d",
				i, index)
		}
	}
	if index := slices.Index(a, len(got)); index >= 0 {
		return spec.Found(spec.LayoutRightInverse, "short", "which stops before offset %d, though index %d gives it",
			len(got), index)
	}
	return nil
}
