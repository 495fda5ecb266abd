package ledger

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
)

func (p promise) sum() func(model.Value) *Flaw {
	total, givers := new(big.Int), make(map[model.Value][]model.Rank, len(p.inputs))
	for _, input := range p.inputs {
		n, _ := integerOf(input.value)
		total.Add(total, n)
		givers[input.value] = append(givers[input.value], input.rank)
	}
	return func(result model.Value) *Flaw {
		got, ok := integerOf(result)
		switch {
		case !ok:
			return wrong("a sum is an integer")
		case !p.whole || got.Cmp(total) == 0 || p.Wrap > 0 && wrapsTo(total, got, p.Wrap):
			return nil
		case p.Wrap == 0 && wrapsTo(total, got, 64) && !total.IsInt64():
			return unsure("overflow", `the sum is %v, which overflows 64 bits; `+
				`if it is meant to wrap around, put "wrap": 64 in the header`, total)
		}
		return wrong("the sum is %v%s", total, miscount(got.Sub(got, total), givers))
	}
}

// wrapsTo reports whether got is total cut to a signed or an unsigned integer of that many bits.
func wrapsTo(total, got *big.Int, bits int) bool {
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(bits))
	cut := new(big.Int).Mod(total, modulus)
	return got.Cmp(cut) == 0 || cut.BitLen() == bits && got.Cmp(cut.Sub(cut, modulus)) == 0
}

// miscount names the one rank whose input is the whole of a sum's error, if there is one.
func miscount(excess *big.Int, givers map[model.Value][]model.Rank) string {
	if ranks := givers[model.Value(excess.String())]; len(ranks) == 1 {
		return fmt.Sprintf(", as if rank %d's %v were counted twice", ranks[0], excess)
	}
	if ranks := givers[model.Value(excess.Neg(excess).String())]; len(ranks) == 1 {
		return fmt.Sprintf(", as if rank %d's %v were left out", ranks[0], excess)
	}
	return ""
}

func (p promise) extreme() func(model.Value) *Flaw {
	beyond := map[model.Combine]int{model.Min: -1, model.Max: 1}[p.Combine]
	var best *big.Int
	var giver model.Rank
	for _, input := range p.inputs {
		if n, _ := integerOf(input.value); best == nil || n.Cmp(best) == beyond {
			best, giver = n, input.rank
		}
	}
	return func(result model.Value) *Flaw {
		got, ok := integerOf(result)
		switch {
		case ok && (got.Cmp(best) == 0 || !p.whole && got.Cmp(best) == beyond):
			return nil
		case p.whole:
			return wrong("the %s is %v, from rank %d", p.Combine, best, giver)
		}
		return wrong("rank %d gave %v", giver, best)
	}
}

func (p promise) appended(result model.Value) *Flaw {
	items, ok := elements(result)
	if !ok {
		return wrong("append gives a list")
	}
	spare := make(map[model.Value]int, len(items))
	for _, item := range items {
		spare[item]++
	}
	var blocks []string
	for _, input := range p.inputs {
		own, _ := elements(input.value)
		for _, item := range own {
			spare[item]--
			if spare[item] < 0 {
				return wrong("rank %d's %s is left out", input.rank, Show(item))
			}
		}
		if len(own) > 0 {
			blocks = append(blocks, block(input.value))
		}
	}
	if !p.whole {
		return nil
	}
	if i := slices.IndexFunc(items, func(item model.Value) bool { return spare[item] > 0 }); i >= 0 {
		return wrong("%s is there more often than in the inputs", Show(items[i]))
	}
	switch inOrder := strings.Join(blocks, ""); {
	case len(items) == 0 || block(result) == inOrder:
		return nil
	case p.InRankOrder:
		return wrong("in rank order it is %s", Show(model.Value("["+strings.TrimSuffix(inOrder, ",")+"]")))
	}
	return arrange(block(result), blocks)
}

// block spells a list that is not empty so that appending lists is joining text.
func block(list model.Value) string { return string(list[1:len(list)-1]) + "," }

// arrange looks for an order of the blocks that spells text. Where one block begins another it
// has to search, which it does for a number of steps in proportion to the text.
func arrange(text string, blocks []string) *Flaw {
	left, lengths := map[string]int{}, map[int]bool{}
	for _, b := range blocks {
		left[b]++
		lengths[len(b)] = true
	}
	longestFirst := slices.Sorted(maps.Keys(lengths))
	slices.Reverse(longestFirst)
	steps := 10_000 + 32*len(text)
	var spells func(rest string) bool
	spells = func(rest string) bool {
		for _, length := range longestFirst {
			steps--
			if steps < 0 || length > len(rest) || rest[length-1] != ',' || left[rest[:length]] == 0 {
				continue
			}
			left[rest[:length]]--
			if spells(rest[length:]) {
				return true
			}
			left[rest[:length]]++
		}
		return rest == ""
	}
	switch {
	case spells(text):
		return nil
	case steps < 0:
		return unsure("search", "the search for an order of the inputs that gives it ran out; make their items distinct")
	}
	return wrong("no order of the ranks' lists gives that")
}
