package ledger

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// maxDigits keeps the arithmetic on a file's integers quick.
const maxDigits = 1000

func integerOf(value model.Value) (*big.Int, bool) {
	if len(value) > maxDigits {
		return nil, false
	}
	return new(big.Int).SetString(string(value), 10)
}

// elements splits a list at its own commas.
func elements(list model.Value) (items []model.Value, ok bool) {
	if len(list) < 2 || list[0] != '[' {
		return nil, false
	}
	begin, depth, quoted := 1, 0, false
	for i := 1; i < len(list)-1; i++ {
		switch c := list[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth == 0:
			items, begin = append(items, list[begin:i]), i+1
		}
	}
	if len(list) > 2 {
		items = append(items, list[begin:len(list)-1])
	}
	return items, true
}

type pair struct {
	rank  model.Rank
	value model.Value
}

// pairsOf reads a list of [rank, value] pairs in which no rank is repeated.
func pairsOf(list model.Value) ([]pair, error) {
	items, ok := elements(list)
	if !ok {
		return nil, fmt.Errorf("%s is not a list of [rank, value] pairs", Show(list))
	}
	pairs, seen := make([]pair, len(items)), make(map[model.Rank]bool, len(items))
	for i, item := range items {
		ends, _ := elements(item)
		if len(ends) != 2 {
			return nil, fmt.Errorf("%s is not a [rank, value] pair", Show(item))
		}
		rank, err := strconv.ParseInt(strings.Trim(string(ends[0]), `"`), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%s is not a [rank, value] pair", Show(item))
		}
		pairs[i] = (pair{model.Rank(rank), ends[1]})
		if seen[pairs[i].rank] {
			return nil, fmt.Errorf("rank %d is listed twice", rank)
		}
		seen[pairs[i].rank] = true
	}
	return pairs, nil
}

// itemsOf reads an input that has an item for each member. An integer that will be combined may be quoted.
func itemsOf(t *model.Trace, input model.Value) ([]pair, error) {
	pairs, err := pairsOf(input)
	for i := range pairs {
		item := &pairs[i].value
		if t.Op.Combines() && t.Combine != model.Append {
			*item = model.Value(strings.Trim(string(*item), `"`))
		}
		if err := checkOperand(t, *item); err != nil {
			return nil, err
		}
	}
	return pairs, err
}

// CheckInput refuses a value that a rank cannot start with in a trace's collective.
func CheckInput(t *model.Trace, rank model.Rank, value model.Value) error {
	input := collective.Of(t.Op).Input
	switch {
	case value == "" || !input.IsAt(rank == t.Root):
		return nil
	case input.PerMember():
		_, err := itemsOf(t, value)
		return err
	}
	return checkOperand(t, value)
}

func checkOperand(t *model.Trace, value model.Value) error {
	switch {
	case !t.Op.Combines() || t.Combine == "":
	case t.Combine == model.Append:
		if !strings.HasPrefix(string(value), "[") {
			return fmt.Errorf("%s is not a list, which append needs", Show(value))
		}
	case len(value) > maxDigits:
		return fmt.Errorf("%s is past the limit of %s digits", Show(value), words.Limit(maxDigits))
	case strings.Trim(strings.TrimPrefix(string(value), "-"), "0123456789") != "" || value == "-" || value == "":
		return fmt.Errorf("%s is not an integer, which %s needs", Show(value), t.Combine)
	}
	return nil
}
