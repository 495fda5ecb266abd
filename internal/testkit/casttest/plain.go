package casttest

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// plain follows the statements of the laws word for word, and cares nothing for speed.
type plain struct {
	Log
	verdicts map[spec.Law]spec.Verdict
}

// Plainly returns the verdict of each law that does not hold. If the log is not complete, it is left to the caller
// to doubt the others.
func Plainly(log Log) map[spec.Law]spec.Verdict {
	p := plain{log, map[spec.Law]spec.Verdict{}}
	p.complete()
	for i, e := range p.Events {
		switch e.Event {
		case "cast":
			p.cast(e)
		case "deliver":
			p.delivery(i, e)
		case "reply":
			delivery := p.find("deliver", e.Rank, e.ID)
			p.violatedIf(spec.DeliveryReplies, p.find("reply", e.Rank, e.ID) != i || delivery < 0 || delivery > i)
		case "result":
			p.result(i, e)
		}
	}
	p.order()
	p.causes()
	return p.verdicts
}

func (p plain) violatedIf(law spec.Law, wrong bool) {
	if wrong {
		p.verdicts[law] = spec.Violated
	}
}

func (p plain) fault(law spec.Law, sure bool) {
	p.violatedIf(law, sure)
	if p.verdicts[law] == "" {
		p.verdicts[law] = spec.Inconclusive
	}
}

// find returns the position of a process's first event of a kind about a cast, or -1.
func (p plain) find(event, rank, id string) int {
	return slices.IndexFunc(p.Events, func(e Event) bool { return e.Event == event && e.Rank == rank && e.ID == id })
}

func (p plain) castOf(id string) int {
	return slices.IndexFunc(p.Events, func(e Event) bool { return e.Event == "cast" && e.ID == id })
}

func (p plain) allWhole() bool            { return p.find("end", "", "") >= 0 }
func (p plain) whole(rank string) bool    { return p.allWhole() || p.find("end", rank, "") >= 0 }
func (p plain) crashed(rank string) bool  { return p.find("crash", rank, "") >= 0 }
func (p plain) survived(rank string) bool { return p.whole(rank) && !p.crashed(rank) }

// outcome returns the position of the sender's first result that has an error, or that has a value.
func (p plain) outcome(cast Event, failure bool) int {
	return slices.IndexFunc(p.Events, func(e Event) bool {
		return e.Event == "result" && e.ID == cast.ID && e.Rank == cast.Rank && (e.Error != "") == failure
	})
}

func destinations(cast Event) (ranks []string) {
	for _, rank := range cast.To {
		ranks = append(ranks, fmt.Sprint(rank))
	}
	return ranks
}

func (p plain) complete() {
	var processes []string
	for rank := range p.Ranks {
		processes = append(processes, fmt.Sprint(rank))
	}
	for _, e := range p.Events {
		processes = append(processes, e.Rank)
	}
	open := slices.ContainsFunc(processes, func(rank string) bool { return !p.whole(rank) && !p.crashed(rank) })
	if open || !slices.ContainsFunc(p.Events, func(e Event) bool { return e.Event == "deliver" }) {
		p.fault(spec.DeliveryComplete, false)
	}
}

func (p plain) cast(cast Event) {
	if !p.survived(cast.Rank) {
		return
	}
	p.violatedIf(spec.DeliveryReplies, cast.Replies && p.find("result", cast.Rank, cast.ID) < 0)
	for _, rank := range destinations(cast) {
		p.violatedIf(spec.DeliveryEveryone, p.survived(rank) && p.outcome(cast, true) < 0 && p.find("deliver", rank, cast.ID) < 0)
	}
}

func (p plain) delivery(at int, e Event) {
	p.violatedIf(spec.DeliveryAtMostOnce, p.find("deliver", e.Rank, e.ID) != at)
	if p.castOf(e.ID) < 0 {
		p.fault(spec.DeliveryAddressed, p.allWhole())
		return
	}
	cast := p.Events[p.castOf(e.ID)]
	changed := e.Value != nil && cast.Value != nil && !reflect.DeepEqual(e.Value, cast.Value)
	p.violatedIf(spec.DeliveryAddressed, changed || !slices.Contains(destinations(cast), e.Rank))
}

func (p plain) result(at int, result Event) {
	castAt := p.castOf(result.ID)
	if castAt < 0 || castAt > at || p.Events[castAt].Rank != result.Rank || p.find("result", result.Rank, result.ID) != at {
		p.violatedIf(spec.DeliveryReplies, true)
		return
	}
	if result.Error != "" {
		return
	}
	var repliers []Event
	unheard := false
	for _, rank := range destinations(p.Events[castAt]) {
		if reply := p.find("reply", rank, result.ID); reply >= 0 {
			repliers = append(repliers, p.Events[reply])
			continue
		}
		p.violatedIf(spec.DeliveryReplies, p.survived(rank))
		unheard = unheard || !p.whole(rank)
	}
	if !p.explains(result.Value, nil, repliers) {
		p.fault(spec.DeliveryReplies, !unheard)
	}
}

// explains tries every order of every choice of the replies that are left.
func (p plain) explains(value any, taken []any, left []Event) bool {
	for i, reply := range left {
		if p.explains(value, append(slices.Clone(taken), reply.Value), slices.Delete(slices.Clone(left), i, i+1)) {
			return true
		}
	}
	if slices.ContainsFunc(left, func(reply Event) bool { return p.survived(reply.Rank) }) {
		return false
	}
	want := p.combined(taken)
	if p.Combine == "sum" && p.Wrap > 0 {
		unsigned := want.(int) & (1<<p.Wrap - 1)
		if value == unsigned || unsigned >= 1<<(p.Wrap-1) && value == unsigned-1<<p.Wrap {
			return true
		}
	}
	return reflect.DeepEqual(value, want)
}

// closure returns which of n things lead to which, in one step or more.
func closure(n int, step func(a, b int) bool) [][]bool {
	leads := make([][]bool, n)
	for a := range n {
		for b := range n {
			leads[a] = append(leads[a], step(a, b))
		}
	}
	for via := range n {
		for a := range n {
			for b := 0; b < n && leads[a][via]; b++ {
				leads[a][b] = leads[a][b] || leads[via][b]
			}
		}
	}
	return leads
}

func hasCycle(leads [][]bool) bool {
	for a := range leads {
		if leads[a][a] {
			return true
		}
	}
	return false
}

func (p plain) inOwnOrder(a, b int) bool { return a < b && p.Events[a].Rank == p.Events[b].Rank }

func (p plain) isFirstDelivery(at int) bool {
	e := p.Events[at]
	return e.Event == "deliver" && p.find("deliver", e.Rank, e.ID) == at
}

func (p plain) delivers(cast, delivery int) bool {
	return p.Events[cast].Event == "cast" && p.Events[cast].ID == p.Events[delivery].ID && p.isFirstDelivery(delivery)
}

func (p plain) order() {
	if p.Order == "none" {
		return
	}
	leads := closure(len(p.Events), func(a, b int) bool { return p.inOwnOrder(a, b) || p.Order == "causal" && p.delivers(a, b) })
	for at, delivery := range p.Events {
		later := p.castOf(delivery.ID)
		if !p.isFirstDelivery(at) || later < 0 {
			continue
		}
		for earlier, cast := range p.Events {
			if cast.Event != "cast" || !leads[earlier][later] || !slices.Contains(destinations(cast), delivery.Rank) {
				continue
			}
			delivered := p.find("deliver", delivery.Rank, cast.ID)
			p.violatedIf(spec.DeliveryOrder, delivered > at)
			if delivered < 0 && p.outcome(cast, true) < 0 {
				p.fault(spec.DeliveryOrder, p.whole(cast.Rank) || p.outcome(cast, false) >= 0)
			}
		}
	}
	if p.Order == "total" {
		// One delivery leads to another if its rank goes on to deliver the other's cast.
		p.violatedIf(spec.DeliveryOrder, hasCycle(closure(len(p.Events), func(a, b int) bool {
			return p.isFirstDelivery(a) && p.isFirstDelivery(b) && p.find("deliver", p.Events[a].Rank, p.Events[b].ID) > a
		})))
	}
}

// answers reports whether a surviving destination's reply must precede a result.
func (p plain) answers(reply, result int) bool {
	e := p.Events[reply]
	if e.Event != "reply" || p.Events[result].Event != "result" || p.castOf(e.ID) < 0 {
		return false
	}
	cast := p.Events[p.castOf(e.ID)]
	return p.outcome(cast, false) == result && p.find("reply", e.Rank, e.ID) == reply &&
		p.survived(e.Rank) && slices.Contains(destinations(cast), e.Rank)
}

func (p plain) causes() {
	p.violatedIf(spec.DeliveryCausal, hasCycle(closure(len(p.Events), func(a, b int) bool {
		causes := p.delivers(a, b) || p.answers(a, b)
		begin, end := p.Events[a].Begin, p.Events[b].End
		p.violatedIf(spec.LinearLog, causes && p.Clock == "shared" && begin != nil && end != nil && *end < *begin)
		return causes || p.inOwnOrder(a, b)
	})))
}
