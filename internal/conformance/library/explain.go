package library

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// name is what messages call the element that has one scalar of a rank's input.
func (v *Values) name(rank, index int) string {
	return fmt.Sprintf("r%d[%d]", rank, index/v.Type.Lanes)
}

// expression combines one scalar of each of some ranks.
func (v *Values) expression(ranks []int, index int) string {
	var names []string
	for _, rank := range ranks {
		names = append(names, v.name(rank, index))
	}
	if v.Operator == Sum || len(names) == 1 {
		return words.Clip(strings.Join(names, " + "), 200)
	}
	return fmt.Sprintf("%v(%s)", v.Operator, words.Clip(strings.Join(names, ", "), 200))
}

// distinctive reports whether two inputs are unlikely to be equal, so that a value tells where it came from.
func (v *Values) distinctive() bool {
	return v.Type.Bytes >= 4 && slices.Contains([]Recipe{AnyBits, Summands, Fractions, Records}, v.Recipe)
}

// searchedScalars is how far into each input a stray value is looked for. Further on, a match could be chance.
const searchedScalars = 1 << 16

// identify names the input that a value is a copy of, or else writes the value.
func (j *judge) identify(value scalar) string {
	if j.distinctive() {
		length := min(j.call.MostChunks()*j.call.Count*j.Type.Lanes, searchedScalars)
		for rank := range j.Ranks {
			for index := range length {
				if j.input(rank, index) == value {
					return j.name(rank, index)
				}
			}
		}
	}
	return j.Type.text(value)
}

// explain says what a wrong result is, in terms of the inputs that it should have been made of.
func (j *judge) explain(got, right scalar, want Sources, index int) (_ spec.Kind, has string) {
	ranks := upTo(want.End)[want.Begin:]
	kind := kindWrong
	has = fmt.Sprintf("has %s rather than %s", j.Type.text(got), j.Type.text(right))
	var guesses [][]int
	if j.Recipe == Records {
		guesses = append(guesses, recordedRanks(got))
		if differences := got ^ right; differences&^(orderMask<<orderShift) == 0 {
			kind, has = kindOrder, "has the right operands in another order"
		}
	}
	if j.call.Function.Row().Combines && j.distinctive() && j.Operator == Sum {
		for i, rank := range ranks {
			guesses = append(guesses, slices.Delete(slices.Clone(ranks), i, i+1), slices.Insert(slices.Clone(ranks), i, rank))
		}
	}
	for _, guess := range guesses {
		if len(guess) > 0 && slices.Min(guess) >= 0 && j.fold(guess, index) == got {
			return kind, "has " + j.expression(guess, index)
		}
	}
	if copied := j.identify(got); copied != j.Type.text(got) && j.Operator == Sum {
		has = "has " + copied
	}
	return kind, has
}

func (v *Values) fold(ranks []int, index int) scalar {
	total := v.input(ranks[0], index)
	for _, rank := range ranks[1:] {
		total = v.Operator.apply(&v.Type, total, v.input(rank, index))
	}
	return total
}
