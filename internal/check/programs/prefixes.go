package programs

import (
	"container/heap"
	"math"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// prefixes judges the outputs of a scan. Each wants one operand more than the last, so to list the operands of
// each would take time in proportion to the square of the ranks. TestPrefixesAreJudgedAsOtherValuesAre guards it.
type prefixes struct {
	runs map[runKey]operandRun
	// tallies holds the last wrong output that was judged, for each slot.
	tallies map[tallyKey]*tally
}

// shortPrefix is how many operands are quicker to list.
const shortPrefix = 16

func (j *Judge) isLongPrefix(of judged) bool {
	meaning := j.meanings[of.call]
	return of.want.End-of.want.Begin > shortPrefix && collective.Of(meaning.Op).Prefix && !meaning.Whole && meaning.Padding == nil
}

// classifyPrefix is classify for a long prefix.
func (j *Judge) classifyPrefix(of judged) spec.Kind {
	if j.runs == nil {
		j.prefixes = prefixes{map[runKey]operandRun{}, map[tallyKey]*tally{}}
	}
	switch {
	case of.value == spec.Undefined:
		return "undefined"
	case j.terms.Size(of.value) == math.MaxInt32: // more operands than there are chunks
		return "doubled"
	case j.runOf(of.call, of.value) == operandRun{of.want, of.round}:
		return ""
	}
	key := tallyKey{of.call, of.round, of.want.Slot}
	t := j.tallies[key]
	if t == nil {
		t = &tally{counts: map[spec.Value]tallied{}}
		j.tallies[key] = t
	}
	j.moveWant(t, of)
	t.moveValue(j.terms, of.value)
	switch {
	case t.doubled > 0:
		return "doubled"
	case t.foreign > 0:
		return "misplaced"
	case t.missing > 0:
		return "missing"
	case j.terms.Operator() == spec.Ordered:
		return "out-of-order"
	}
	return ""
}

// operandRun says that a value combines one chunk of each of some neighbouring members, and in their order if
// that matters. Any other value has the zero run.
type operandRun struct {
	spec.Want
	round int
}

type runKey struct {
	call  int
	value spec.Value
}

func (j *Judge) runOf(call int, v spec.Value) operandRun {
	if element, isInput := j.terms.Element(v); isInput {
		member, isMember := j.meanings[call].Members.IndexOf(element.Rank)
		if !isMember {
			return operandRun{}
		}
		return operandRun{spec.Want{Begin: member, End: member + 1, Slot: element.Slot - j.layout.Parts[call][member].Input}, element.Round}
	}
	left, right, combined := j.terms.Operands(v)
	run, known := j.runs[runKey{call, v}]
	if known || !combined {
		return run
	}
	a, b := j.runOf(call, left), j.runOf(call, right)
	if j.terms.Operator() != spec.Ordered && b.Begin < a.Begin {
		a, b = b, a
	}
	if a.End > 0 && b.End > 0 && a.End == b.Begin && a.Slot == b.Slot && a.round == b.round {
		run = a
		run.End = b.End
	}
	j.runs[runKey{call, v}] = run
	return run
}

type tallyKey struct{ call, round, slot int }

// tally compares the operands of a value with those that are wanted. Both change a little at a time.
type tally struct {
	value      spec.Value
	begin, end model.Index
	counts     map[spec.Value]tallied
	// These count the chunks that are wrong in each way.
	doubled, foreign, missing int
}

type tallied struct{ has, wants int }

func (t *tally) change(chunk spec.Value, by tallied) {
	count := t.counts[chunk]
	t.classify(count, -1)
	count.has += by.has
	count.wants += by.wants
	t.classify(count, 1)
	t.counts[chunk] = count
}

func (t *tally) classify(count tallied, sign int) {
	switch {
	case count.has < count.wants:
		t.missing += sign
	case count.has > count.wants && count.wants == 0:
		t.foreign += sign
	case count.has > count.wants:
		t.doubled += sign
	}
}

// moveWant adds the members between the old and the new range at each end, or takes them away.
func (j *Judge) moveWant(t *tally, of judged) {
	move := func(from, to model.Index, sign int) {
		if to < from {
			from, to, sign = to, from, -sign
		}
		for member := from; member < to; member++ {
			t.change(j.input(of, member, of.want.Slot), tallied{wants: sign})
		}
	}
	move(t.end, of.want.End, 1)
	move(t.begin, of.want.Begin, -1)
	t.begin, t.end = of.want.Begin, of.want.End
}

// moveValue adds the operands of a new value and takes away those of the old. It goes from the newest part to the
// oldest, so that a part which both have cancels before it is opened.
func (t *tally) moveValue(terms *spec.Terms, value spec.Value) {
	times := map[spec.Value]int{}
	var parts newestFirst
	add := func(part spec.Value, count int) {
		if _, listed := times[part]; !listed {
			heap.Push(&parts, part)
		}
		times[part] += count
	}
	add(value, 1)
	add(t.value, -1)
	t.value = value
	for len(parts) > 0 {
		part := heap.Pop(&parts).(spec.Value)
		left, right, combined := terms.Operands(part)
		switch count := times[part]; {
		case count == 0:
		case combined:
			add(left, count)
			add(right, count)
		case terms.Size(part) == 1:
			t.change(part, tallied{has: count})
		}
	}
}

// newestFirst is a heap of values.
type newestFirst []spec.Value

func (h newestFirst) Len() int           { return len(h) }
func (h newestFirst) Less(a, b int) bool { return h[a] > h[b] }
func (h newestFirst) Swap(a, b int)      { h[a], h[b] = h[b], h[a] }
func (h *newestFirst) Push(v any)        { *h = append(*h, v.(spec.Value)) }

func (h *newestFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
