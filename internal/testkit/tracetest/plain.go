package tracetest

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/anishathalye/porcupine"
	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Small draws closed traces of a broadcast or a sum, with messages from rank 0 to rank 1. About
// half of the histories are legal; the rest have bad times, or events changed, lost or repeated.
func Small(t *rapid.T) model.Trace {
	op := rapid.SampledFrom([]model.Op{model.Broadcast, model.Reduce, model.AllReduce}).Draw(t, "op")
	ranks, rounds := rapid.IntRange(2, 4).Draw(t, "ranks"), rapid.IntRange(1, 3).Draw(t, "rounds")
	trace := Of(op, ranks, model.Round(rounds), "")
	trace.UnorderedLinks = rapid.IntRange(0, 4).Draw(t, "links") == 4
	add := func(e model.Event, about int) {
		e.Begin = int64(about + rapid.IntRange(0, 5).Draw(t, "begin"))
		e.End = e.Begin + rapid.Int64Range(0, 3).Draw(t, "length")
		mishap := rapid.Uint16().Draw(t, "mishap") % 61
		e.HasBegin, e.HasEnd = mishap != 11 && mishap != 12, mishap != 12 && mishap != 13
		if mishap == 14 && e.Action != model.Start {
			e.Value = "99"
		}
		copies, ok := map[uint16]int{15: 0, 16: 2}[mishap]
		if !ok || e.Action == model.Start {
			copies = 1
		}
		trace.Events = append(trace.Events, slices.Repeat([]model.Event{e}, copies)...)
	}
	for round := range rounds {
		result := map[bool]int{true: round + 1, false: ranks * (round + 1)}[op == model.Broadcast]
		for rank := range model.Rank(ranks) {
			add(model.Event{Rank: rank, Action: model.Start, Round: model.Round(round), Value: text(round + 1)}, 2*round)
			add(model.Event{Rank: rank, Action: model.Finish, Round: model.Round(round), Value: text(result)}, 2*round+3)
		}
	}
	values := rapid.SampledFrom([]model.Value{"1", "2", "3", "4", ""})
	for i := range rapid.IntRange(0, 5).Draw(t, "messages") {
		value, round := values.Draw(t, "value"), model.Round(rapid.IntRange(0, rounds-1).Draw(t, "round"))
		if trace.UnorderedLinks && value == "" {
			value = "5"
		}
		add(model.Event{Rank: 0, Action: model.Send, Peer: 1, Round: round, Value: value}, i)
		add(model.Event{Rank: 1, Action: model.Receive, Peer: 0, Round: round, Value: value}, i+2)
	}
	return trace
}

func text(n int) model.Value { return model.Value(strconv.Itoa(n)) }

// Plainly says which models a trace from [Small] is linearizable to, by a search of every order.
func Plainly(t model.Trace) map[spec.Law]bool {
	legal := map[spec.Law]bool{spec.LinearLink: plainLink(t)}
	if t.Op == model.Broadcast {
		legal[spec.LinearLog] = true
		for rank := range t.Live() {
			legal[spec.LinearLog] = legal[spec.LinearLog] && plainLog(t, rank)
		}
		return legal
	}
	legal[spec.LinearRound] = true
	for round := range t.Rounds {
		legal[spec.LinearRound] = legal[spec.LinearRound] && plainRound(t, round)
	}
	return legal
}

// search looks for an order of the picked events that step allows and that ends in a settled state.
func search[S comparable](
	t model.Trace, picked func(model.Event) bool, step func(S, model.Event) (S, bool), settled func(S) bool,
) bool {
	ops := []porcupine.Operation{{Call: math.MaxInt64, Return: math.MaxInt64}}
	for _, e := range t.Events {
		if picked(e) {
			ops = append(ops, porcupine.Operation{Input: e, Call: e.Earliest(), Return: min(e.Latest(), math.MaxInt64-1)})
		}
	}
	return porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return *new(S) },
		Step: func(state, input, _ any) (bool, any) {
			if input == nil {
				return settled(state.(S)), state
			}
			next, ok := step(state.(S), input.(model.Event))
			return ok, next
		},
	}, ops)
}

func plainRound(t model.Trace, round model.Round) bool {
	type state struct {
		contributed, observed uint
		sum                   int
	}
	observers := map[bool]int{true: 1, false: t.LiveCount()}[t.Op == model.Reduce]
	return search(t, func(e model.Event) bool {
		return e.Round == round && (e.Action == model.Start || e.Action == model.Finish && int(e.Rank) < observers)
	}, func(s state, e model.Event) (state, bool) {
		if e.Action == model.Start {
			return state{s.contributed | 1<<e.Rank, s.observed, s.sum + int(number(string(e.Value)))}, true
		}
		ok := bits.OnesCount(s.contributed) == t.LiveCount() && s.observed&(1<<e.Rank) == 0 && e.Value == text(s.sum)
		s.observed |= 1 << e.Rank
		return s, ok
	}, func(s state) bool { return bits.OnesCount(s.observed) == observers })
}

func plainLog(t model.Trace, rank model.Rank) bool {
	type state struct {
		casts [3]model.Value
		next  model.Round
	}
	return search(t, func(e model.Event) bool {
		return e.Action == model.Start && e.Rank == t.Root || e.Action == model.Finish && e.Rank == rank
	}, func(s state, e model.Event) (state, bool) {
		if e.Action == model.Start {
			s.casts[e.Round] = e.Value
			return s, true
		}
		return state{s.casts, s.next + 1}, e.Round == s.next && e.Value == s.casts[e.Round]
	}, func(s state) bool { return s.next == t.Rounds })
}

func plainLink(t model.Trace) bool {
	type state struct {
		queue  [10]model.Event
		length int
	}
	return search(t, func(e model.Event) bool {
		return e.Action == model.Send || e.Action == model.Receive
	}, func(s state, e model.Event) (state, bool) {
		if e.Action == model.Send {
			s.queue[s.length] = model.Event{Round: e.Round, Value: e.Value}
			s.length++
			return s, true
		}
		i := slices.IndexFunc(s.queue[:s.length], func(sent model.Event) bool {
			return sent.Round == e.Round && (sent.Value == e.Value || sent.Value == "" || e.Value == "")
		})
		if i < 0 || i > 0 && !t.UnorderedLinks {
			return s, false
		}
		s.length = len(slices.Delete(s.queue[:s.length], i, i+1))
		return s, true
	}, func(s state) bool { return s.length == 0 })
}
