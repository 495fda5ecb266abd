package reliable

import (
	"fmt"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// ranksTold is the most ranks that a finding names.
const ranksTold = 6

// End implements [search.System].
func (p *Protocol) End() search.Ending {
	ending := search.Ending{Complete: p.unacked() == 0}
	for cast := range p.Rounds {
		if ranks := p.lacking(cast); len(ranks) > 0 {
			who := fmt.Sprintf("rank %d survives but never delivers", ranks[0])
			if len(ranks) > 1 {
				who = "ranks " + words.List(ranks[:min(len(ranks), ranksTold)], len(ranks)) + " survive but never deliver"
			}
			ending.Findings.Add(spec.Finding{Law: spec.ExploreDelivered, Kind: "never",
				Ranks: ranks[:min(len(ranks), ranksTold)], Message: fmt.Sprintf("%s cast %d", who, cast)})
			break
		}
	}
	if p.unacked() != 0 {
		message := fmt.Sprintf("the caller waits for ever for cast %d to be acknowledged", firstMissing(^p.unacked()))
		if p.has(Timeouts) {
			message += "; it has timed out once since the last fault, and more timeouts would change nothing"
		}
		ending.Findings.Add(spec.Finding{Law: spec.ExploreSettles, Kind: "waits", Message: message})
	}
	return ending
}

// lacking returns the survivors that have not delivered a cast.
func (p *Protocol) lacking(cast int) (ranks []model.Rank) {
	for member := range p.caller {
		if !p.isDead(member) && !casts(p.store.At(p.delivered, int(member))).has(cast) {
			ranks = append(ranks, p.ranks[member])
		}
	}
	return ranks
}

// Observe implements [search.System].
func (p *Protocol) Observe() search.Hash { return p.store.Hash() }

// Tell implements [search.System]. The caller has no rank, so what it does is told of the member concerned.
func (p *Protocol) Tell(move search.Move) (moment spec.Moment, notable bool) {
	at, text := actor(move.Actor), "crashes"
	switch {
	case move.Action == start:
		return moment, false // the send that follows says it all
	case at == p.caller:
		at, text = p.tellCaller(move)
	case move.Action == send:
		m := unpack(p.store.At(p.outbox[at], 0))
		text = fmt.Sprintf("sends %s to %s%s", describe(m), p.name(m.peer), p.fate(move, m))
		if m.peer != p.caller {
			moment.To = &p.ranks[m.peer]
		}
		if p.isDead(m.peer) {
			moment.Kind = spec.MomentLost
		}
	case move.Action == receive:
		m := unpack(move.Choice)
		text = fmt.Sprintf("receives %s from %s%s", describe(m), p.name(m.peer), p.effect(at, m))
	}
	moment.Rank, moment.Label = p.ranks[at], p.name(at)+" "+text
	return moment, true
}

func (p *Protocol) tellCaller(move search.Move) (concerned actor, text string) {
	switch move.Action {
	case send:
		m := unpack(p.store.At(p.outbox[p.caller], 0))
		return m.peer, fmt.Sprintf("is sent %s by the caller%s", describe(m), p.fate(move, m))
	case receive:
		m := unpack(move.Choice)
		return m.peer, fmt.Sprintf("is heard by the caller, which takes %s", describe(m))
	case learn:
		return actor(move.Choice), "is reported dead to the caller"
	}
	if move.Fault == search.EarlyTimeout {
		return p.ingress(), "is slow to answer, and the caller times out early"
	}
	return p.ingress(), "does not answer, and the caller times out"
}

func (p *Protocol) fate(move search.Move, m message) string {
	if p.isDead(m.peer) {
		return ", in vain"
	}
	return move.Fate()
}

func (p *Protocol) name(a actor) string {
	if a == p.caller {
		return "the caller"
	}
	return fmt.Sprint("rank ", p.ranks[a])
}

func describe(m message) string {
	text := fmt.Sprint("cast ", m.cast)
	if m.ack {
		text = fmt.Sprint("ack ", m.cast)
	}
	if m.view > 0 {
		text += fmt.Sprintf(" (route %d)", m.view)
	}
	return text
}

// effect says what a member does with a cast that it is about to receive.
func (p *Protocol) effect(a actor, m message) string {
	if m.ack {
		return ""
	}
	deliver, held := p.admit(a, m.cast)
	var numbers []int
	for cast := range p.Rounds {
		if deliver.has(cast) {
			numbers = append(numbers, cast)
		}
	}
	switch {
	case len(numbers) > 1:
		return " and delivers casts " + words.List(numbers, 0)
	case len(numbers) == 1:
		return " and delivers it"
	case held.has(m.cast):
		return " and holds it back"
	}
	return " and knows it for a repeat"
}
