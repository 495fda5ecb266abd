package programs

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// discrepancy is how the operands of a value differ from those that it should have.
type discrepancy struct {
	doubled, foreign, padding, missing []spec.Value
	// times says how often each part occurs in the value, and parts lists them, operands first.
	times map[spec.Value]int
	parts []spec.Value
}

// compare visits each distinct part of a value once, since doubling can make the expression huge.
func (j *Judge) compare(of judged) discrepancy {
	d := discrepancy{times: map[spec.Value]int{}}
	for stack := []spec.Value{of.value}; len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		_, seen := d.times[v]
		if left, right, ok := j.terms.Operands(v); ok && !seen {
			stack = append(stack, left, right)
		}
		d.times[v] = 0
	}
	d.parts, d.times[of.value] = slices.Sorted(maps.Keys(d.times)), 1
	for _, v := range slices.Backward(d.parts) {
		if left, right, ok := j.terms.Operands(v); ok {
			d.times[left] = min(d.times[left]+d.times[v], math.MaxInt32)
			d.times[right] = min(d.times[right]+d.times[v], math.MaxInt32)
		}
	}
	wanted := map[spec.Value]int{} // a custom call may want a chunk more than once
	for _, v := range j.wanted(of) {
		wanted[v]++
	}
	listed := map[spec.Value]bool{}
	for _, v := range j.wanted(of) {
		if listed[v] {
			continue
		}
		listed[v] = true
		if d.times[v] < wanted[v] {
			d.missing = append(d.missing, v)
		} else if d.times[v] > wanted[v] {
			d.doubled = append(d.doubled, v)
		}
	}
	for _, v := range d.parts {
		if j.terms.Size(v) == 1 && j.isPadding(of.call, v) {
			d.padding = append(d.padding, v)
		} else if j.terms.Size(v) == 1 && wanted[v] == 0 {
			d.foreign = append(d.foreign, v)
		}
	}
	return d
}

func (j *Judge) isPadding(call int, v spec.Value) bool {
	element, _ := j.terms.Element(v)
	member, ok := j.meanings[call].Members.IndexOf(element.Rank)
	return ok && j.meanings[call].IsPadding(member, element.Slot-j.layout.Parts[call][member].Input)
}

// operandsShown bounds an expression in a message, and namesShown a list.
const (
	operandsShown = 8
	namesShown    = 3
)

func (j *Judge) name(v spec.Value) string {
	element, _ := j.terms.Element(v)
	if label := j.program.Labels[model.Element{Rank: element.Rank, Slot: element.Slot}]; label != "" {
		return fmt.Sprintf("%v (%s)", element, label)
	}
	return j.format(v)
}

// format writes a value, with its chunks as the user's file names them.
func (j *Judge) format(v spec.Value) string {
	text := j.terms.Format(v)
	if j.program.Naming == nil {
		return text
	}
	var oldNew []string
	for _, leaf := range j.terms.Leaves(nil, v, operandsShown) {
		element, _ := j.terms.Element(leaf)
		element.Round = 0 // which follows the name, and stays
		oldNew = append(oldNew, element.String(), j.program.Naming.Input(element))
	}
	return strings.NewReplacer(oldNew...).Replace(text)
}

// SlotName names a slot as the user's file does.
func SlotName(p *program.Program, slot program.Slot) string {
	if p.Naming != nil {
		return p.Naming.Slot(slot)
	}
	return slot.String()
}

// names lists values, followed by the verb in the right number.
func (j *Judge) names(values []spec.Value, singular, plural string) string {
	var names []string
	for _, v := range values[:min(len(values), namesShown)] {
		names = append(names, j.name(v))
	}
	if len(values) == 1 {
		return names[0] + " " + singular
	}
	return words.List(names, len(values)) + " " + plural
}

// flat writes a value without brackets.
func (j *Judge) flat(v spec.Value) string {
	if size := j.terms.Size(v); size == 0 || size > operandsShown {
		return j.format(v)
	}
	leaves := j.terms.Leaves(nil, v, operandsShown)
	if j.terms.Operator() != spec.Ordered {
		slices.Sort(leaves)
	}
	names := make([]string, len(leaves))
	for i, leaf := range leaves {
		names[i] = j.format(leaf)
	}
	return strings.Join(names, " + ")
}

func (j *Judge) slotName(out outputSlot) string {
	if j.program.Rounds() > 1 {
		return fmt.Sprintf("rank %d, %v in round %d", j.program.Ranks[out.rank].Rank, SlotName(j.program, out.slot), j.round)
	}
	return fmt.Sprintf("rank %d, %v", j.program.Ranks[out.rank].Rank, SlotName(j.program, out.slot))
}

func (j *Judge) writtenBy(f *spec.Finding, cell program.Cell) string {
	if j.run == nil || j.run.writer[j.base+cell] == noStep {
		return ""
	}
	return ", written by " + j.run.cite(f, j.run.writer[j.base+cell])
}

func (j *Judge) explainValue(f *spec.Finding, out outputSlot, cell program.Cell) string {
	d := j.compare(out.judged)
	parts := []string{"has " + j.flat(out.value)}
	if j.run != nil && out.value == spec.Undefined && j.run.writer[j.base+cell] == noStep {
		parts[0] = "nothing wrote it"
	} else if len(d.doubled) == 0 {
		parts[0] += j.writtenBy(f, cell)
	}
	if len(d.padding) > 0 {
		parts = append(parts, j.names(d.padding, "is padding", "are padding"))
	}
	if len(d.doubled) > 0 {
		parts = append(parts, j.explainRepeat(f, d, d.doubled[0]))
	}
	if len(d.doubled) > 1 {
		parts = append(parts, j.names(d.doubled[1:], "is repeated too", "are repeated too"))
	}
	if len(d.foreign) > 0 {
		parts = append(parts, j.names(d.foreign, "does not belong here", "do not belong here"))
	}
	if len(d.missing) > 0 {
		parts = append(parts, j.names(d.missing, "is missing", "are missing"))
	}
	return j.slotName(out) + ": " + strings.Join(parts, "; ")
}

// explainRepeat names the steps that took in a chunk itself, or joined two values that both had it.
func (j *Judge) explainRepeat(f *spec.Finding, d discrepancy, chunk spec.Value) string {
	text := j.name(chunk) + " came twice"
	if times := d.times[chunk]; times == math.MaxInt32 {
		text = j.name(chunk) + " came billions of times"
	} else if times > 2 {
		text = fmt.Sprintf("%s came %s times", j.name(chunk), words.Number(times))
	}
	if j.run == nil {
		return text
	}
	var steps []string
	holds, count := map[spec.Value]bool{chunk: true}, 0
	for _, v := range d.parts {
		left, right, ok := j.terms.Operands(v)
		if !ok {
			continue
		}
		holds[v] = holds[left] || holds[right]
		if left == chunk || right == chunk || holds[left] && holds[right] {
			count++
			if count <= namesShown {
				steps = append(steps, j.run.cite(f, j.run.maker[v]))
			}
		}
	}
	return text + ", by " + words.List(steps, count)
}

func (j *Judge) explainOrder(out outputSlot) string {
	want := j.wanted(out.judged)
	got := j.terms.Leaves(nil, out.value, len(want))
	i := 0
	for got[i] == want[i] {
		i++
	}
	return fmt.Sprintf("%s: has %s; %s comes before %s, against rank order",
		j.slotName(out), j.flat(out.value), j.name(got[i]), j.name(want[i]))
}

func (j *Judge) explainDisagreement(first, second outputSlot) string {
	a, b, verb := first.value, second.value, "has"
	if j.terms.Size(a) > operandsShown {
		a, b, verb = j.smallestNotIn(first.judged, second.judged), j.smallestNotIn(second.judged, first.judged), "computes"
	}
	return fmt.Sprintf("%s: %s %s, but rank %d %s %s; floating-point results can differ",
		j.slotName(second), verb, j.grouping(b), j.program.Ranks[first.rank].Rank, verb, j.grouping(a))
}

// grouping writes a right value with its brackets. Of a long one it says whose chunks the last two operands hold.
func (j *Judge) grouping(v spec.Value) string {
	left, right, ok := j.terms.Operands(v)
	if !ok || j.terms.Size(v) <= operandsShown {
		return j.format(v)
	}
	ranksOf := func(operand spec.Value) string {
		var ranks model.RankSet
		for _, leaf := range j.terms.Leaves(nil, operand, j.terms.Size(operand)) {
			element, _ := j.terms.Element(leaf)
			ranks.Add(element.Rank)
		}
		if ranks.Len() == 1 {
			return "rank " + ranks.String()
		}
		return "ranks " + words.Clip(ranks.String(), ranksShownBytes)
	}
	return fmt.Sprintf("(%s) + (%s)", ranksOf(left), ranksOf(right))
}

// ranksShownBytes bounds a set of ranks in a message.
const ranksShownBytes = 60

// smallestNotIn returns the smallest part of one value that another value lacks.
func (j *Judge) smallestNotIn(of, other judged) spec.Value {
	theirs, smallest := j.compare(other).times, of.value
	for _, v := range j.compare(of).parts {
		if theirs[v] == 0 && j.terms.Size(v) < j.terms.Size(smallest) {
			smallest = v
		}
	}
	return smallest
}
