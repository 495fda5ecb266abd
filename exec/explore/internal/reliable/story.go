package reliable

import (
	"fmt"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// End implements [search.System].
func (p *Protocol) End() search.Ending {
	ending := search.Ending{State: p.store.Hash()}
	for member := range p.caller {
		missing := firstMissing(casts(p.store.At(p.delivered, int(member))))
		if rank := p.ranks[member]; missing < p.Rounds && !p.isDead(member) {
			ending.Findings.Add(spec.Finding{
				Law: spec.ExploreDelivered, Kind: "never", Ranks: []model.Rank{rank},
				Message: fmt.Sprintf("rank %d survives but never delivers cast %d", rank, missing),
			})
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

// Tell implements [search.System]. The caller has no rank, so its rows are drawn at the member concerned.
func (p *Protocol) Tell(move search.Move) []spec.Moment {
	a := actor(move.Actor)
	at, text := a, ""
	var to *model.Rank
	switch move.Action {
	case send:
		m := unpack(p.store.At(p.outbox[a], 0))
		text = fmt.Sprintf("sends %s to %s%s", describe(m), p.name(m.peer), move.Fate())
		if p.isDead(m.peer) {
			text += ", which has crashed"
		}
		if at = min(a, m.peer); a != p.caller && m.peer != p.caller {
			at, to = a, &p.ranks[m.peer]
		}
	case receive:
		m := unpack(move.Choice)
		text = fmt.Sprintf("receives %s from %s%s", describe(m), p.name(m.peer), p.effect(a, m))
		if a == p.caller {
			at = m.peer
		}
	case crash:
		text = "crashes"
	case start:
		return nil // the send that follows says it all
	case learn:
		at, text = actor(move.Choice), fmt.Sprintf("learns that %s has crashed", p.name(actor(move.Choice)))
	case timeOut:
		if at, text = 0, "times out"; move.Fault == search.EarlyTimeout {
			text += " early"
		}
	}
	return []spec.Moment{{Rank: p.ranks[at], To: to, Label: p.name(a) + " " + text, Fault: move.Fault != search.NoFault}}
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
