package ledger

import (
	"math/big"

	"github.com/tilecheck/tilecheck/model"
)

// dealt judges a collective whose every input has an item for each member. A member's result is made from
// its own items.
func (p promise) dealt() judge {
	items := make([]map[model.Rank]model.Value, len(p.inputs))
	for i, input := range p.inputs {
		pairs, _ := itemsOf(&p.Trace, input.value) // promiseOf keeps only inputs that can be read
		items[i] = byRank(pairs)
	}
	return func(rank model.Rank, result model.Value) *Flaw {
		share := p
		share.inputs = nil
		for i, input := range p.inputs {
			item, ok := items[i][rank]
			if !ok {
				return wrong("rank %d had no item for it", input.rank)
			}
			share.inputs = append(share.inputs, pair{input.rank, item})
		}
		return share.joined()(result)
	}
}

// scanned judges a collective in which each member combines a range of the inputs.
func (p promise) scanned(calls *Calls) judge {
	// known[i] is how many of the first i starts have an input that can be read.
	known := make([]int, len(calls.Inputs)+1)
	for i, start := range calls.Inputs {
		known[i+1] = known[i]
		if known[i] < len(p.inputs) && p.inputs[known[i]].rank == p.At(start).Rank {
			known[i+1]++
		}
	}
	folds := p.runningFolds()
	return func(rank model.Rank, result model.Value) *Flaw {
		begin, end := p.Sources(calls, rank)
		share := p
		share.inputs = p.inputs[known[begin]:known[end]]
		count := len(share.inputs)
		switch {
		case count == 0:
			return nil // an input is missing, which the caller reports
		case begin > 0 || count > len(folds):
			return share.joined()(result)
		}
		// One input that stands for them all gives the same verdict, in constant time. The explanation
		// comes from the real ones, and is worked out only if it is shown.
		folded := share
		folded.inputs = folds[count-1 : count]
		flaw := folded.joined()(result)
		if flaw != nil {
			flaw.Why = func() string { return share.joined()(result).Why() }
		}
		return flaw
	}
}

// runningFolds returns, for an operator on integers, the fold of the first input, of the first two, and
// so on, for as long as that is within the limit on digits.
func (p promise) runningFolds() []pair {
	var folds []pair
	var fold *big.Int
	for _, input := range p.inputs {
		n, ok := integerOf(input.value)
		switch {
		case !ok || p.Combine == "":
			return folds
		case fold == nil, p.Combine == model.Min && n.Cmp(fold) < 0, p.Combine == model.Max && n.Cmp(fold) > 0:
			fold = n
		case p.Combine == model.Sum:
			fold.Add(fold, n)
		}
		text := fold.String()
		if len(text) > maxDigits {
			break
		}
		folds = append(folds, pair{input.rank, model.Value(text)})
	}
	return folds
}
