package ledger

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Flaw is what is wrong with a result, or why that cannot be told.
type Flaw struct {
	Kind spec.Kind
	// Why goes on from "rank 1 finishes round 0 with 5".
	Why    func() string
	Unsure bool
}

func wrong(format string, args ...any) *Flaw {
	return &Flaw{Kind: "wrong", Why: func() string { return ", but " + fmt.Sprintf(format, args...) }}
}

func unsure(kind spec.Kind, format string, args ...any) *Flaw {
	flaw := wrong(format, args...)
	flaw.Kind, flaw.Unsure = kind, true
	return flaw
}

// promise is what is known of one round's inputs. They are in the order of [Calls.Inputs].
type promise struct {
	*Ledger
	inputs []pair
	whole  bool // no input is missing
}

// judge finds fault with one member's result. With inputs missing, it returns only what no further
// input could put right.
type judge func(rank model.Rank, result model.Value) *Flaw

func (l *Ledger) judgeResults() {
	rightIn := map[model.Value]model.Round{}
	for _, calls := range l.Calls {
		p := l.promiseOf(calls)
		judge := p.judge(calls)
		for _, finish := range calls.Finishes {
			e := l.At(finish)
			if !l.GetsResult(e.Rank) || e.Value == "" && l.row.OneBuffer() && e.Rank == l.Root {
				continue
			}
			if flaw := p.flaw(judge, e); flaw != nil {
				l.Flaws[finish] = recognise(*flaw, e, rightIn)
			} else if p.whole {
				rightIn[e.Value] = e.Round
			}
		}
		// Each member of an all-gather may list the pairs in an order of its own.
		if l.row.SameForAll() && !l.row.Output.PerMember() {
			l.demandAgreement(calls.Finishes)
		}
	}
}

// recognise points out a wrong result that is right in another round, earlier or later.
func recognise(flaw Flaw, e *model.Event, rightIn map[model.Value]model.Round) Flaw {
	why := flaw.Why
	flaw.Why = func() string {
		if round, ok := rightIn[e.Value]; ok && round != e.Round && !flaw.Unsure {
			return fmt.Sprintf("%s; that is a result of round %d", why(), round)
		}
		return why()
	}
	return flaw
}

func (l *Ledger) promiseOf(calls *Calls) promise {
	p := promise{Ledger: l}
	for _, start := range calls.Inputs {
		if e := l.At(start); e.Value != "" && CheckInput(&l.Trace, e.Rank, e.Value) == nil {
			p.inputs = append(p.inputs, pair{e.Rank, e.Value})
		}
	}
	p.whole = len(p.inputs) == l.LiveCount() || IsCast(l.Op) && len(p.inputs) == 1
	return p
}

func (p promise) flaw(judge judge, finish *model.Event) *Flaw {
	if len(p.inputs) > 0 {
		if finish.Value == "" {
			return wrong("has no result")
		}
		if flaw := judge(finish.Rank, finish.Value); flaw != nil || p.whole {
			return flaw
		}
	}
	if !p.Closed {
		return nil
	}
	return unsure("no-input", "the trace does not give every input of that round")
}

// demandAgreement blames results that differ from the first that is not known to be wrong.
func (l *Ledger) demandAgreement(finishes []Ref) {
	first := None
	for _, finish := range finishes {
		flaw, flawed := l.Flaws[finish]
		switch value := l.At(finish).Value; {
		case value == "" || flawed && !flaw.Unsure:
		case first == None:
			first = finish
		case value != l.At(first).Value:
			l.Flaws[finish] = Flaw{Kind: "disagree", Why: func() string { return ", but " + l.Tell(first) }}
		}
	}
}

// judge picks by the shape of the buffers. A trace writes one with a block for each member as a list of pairs.
func (p promise) judge(calls *Calls) judge {
	switch {
	case len(p.inputs) == 0:
		return nil
	case p.row.OneBuffer():
		return p.broadcast
	case p.row.Input.RootOnly:
		return p.scatter()
	case p.row.Input.PerMember():
		return p.dealt()
	case p.row.Prefix:
		return p.scanned(calls)
	}
	return remembering(p.joined())
}

// joined judges a result that gathers or combines all of the inputs.
func (p promise) joined() func(model.Value) *Flaw {
	switch {
	case p.row.Output.PerMember():
		return p.gather
	case p.Combine == model.Append:
		return p.appended
	case p.Combine == model.Sum:
		return p.sum()
	case p.Combine == model.Min || p.Combine == model.Max:
		return p.extreme()
	}
	return func(model.Value) *Flaw {
		return unsure("no-operator", "the trace does not say how values are combined")
	}
}

// remembering judges each distinct result once, however many members hold it.
func remembering(judge func(model.Value) *Flaw) judge {
	known := map[model.Value]*Flaw{}
	return func(_ model.Rank, result model.Value) *Flaw {
		flaw, ok := known[result]
		if !ok {
			flaw = judge(result)
			known[result] = flaw
		}
		return flaw
	}
}

func (p promise) broadcast(_ model.Rank, result model.Value) *Flaw {
	if result != p.inputs[0].value {
		return wrong("the root sent %s", Show(p.inputs[0].value))
	}
	return nil
}

func byRank(pairs []pair) map[model.Rank]model.Value {
	values := make(map[model.Rank]model.Value, len(pairs))
	for _, item := range pairs {
		values[item.rank] = item.value
	}
	return values
}

func (p promise) scatter() judge {
	pairs, _ := pairsOf(p.inputs[0].value) // promiseOf keeps only inputs that can be read
	items := byRank(pairs)
	return func(rank model.Rank, result model.Value) *Flaw {
		if item, ok := items[rank]; !ok {
			return wrong("the root had no item for it")
		} else if result != item {
			return wrong("its item is %s", Show(item))
		}
		return nil
	}
}

func (p promise) gather(result model.Value) *Flaw {
	pairs, err := pairsOf(result)
	if err != nil {
		return wrong("%v", err)
	}
	for i, item := range pairs {
		if !p.IsLive(item.rank) {
			return wrong("rank %d is not a live member", item.rank)
		}
		if p.InRankOrder && i > 0 && item.rank < pairs[i-1].rank {
			return wrong("rank %d comes after rank %d, against rank order", item.rank, pairs[i-1].rank)
		}
	}
	got := byRank(pairs)
	for rank := range p.Live() {
		if got[rank] == "" {
			return wrong("rank %d is left out", rank)
		}
	}
	if i := slices.IndexFunc(p.inputs, func(input pair) bool { return got[input.rank] != input.value }); i >= 0 {
		input := p.inputs[i]
		return wrong("rank %d gave %s, not %s", input.rank, Show(input.value), Show(got[input.rank]))
	}
	return nil
}
