package jobs

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// agree picks the form of a word that goes with some ranks.
func agree(ranks []model.Rank, one, many string) string {
	if len(ranks) == 1 {
		return one
	}
	return many
}

func groupName(j *job.Job, id job.GroupID) string {
	return "group " + words.Clip(j.Groups[id].Name, 80)
}

// opName writes "all_gather 41" or "send to rank 2".
func opName(call *job.Call) string {
	switch {
	case call.Op == job.Init:
		return "init"
	case !call.Op.PointToPoint():
		return fmt.Sprint(call.Op, " ", call.Number)
	case call.Peer == job.NoRank:
		return "a " + call.Op.String()
	case call.Op == job.Send:
		return fmt.Sprint("a send to rank ", call.Peer)
	}
	return fmt.Sprint("a receive from rank ", call.Peer)
}

// callName writes "all_gather 41 of group tp (train.py:88)".
func (p *progress) callName(at site) string {
	call := p.call(at)
	return opName(call) + " of " + groupName(p.Job, call.Group) + inBrackets(call.Stack.Source())
}

func inBrackets(text string) string { return stated(text != "", " ("+text+")") }

// awaitedName names the call that the absent parties of a meeting should make.
func (g *graph) awaitedName(m *meeting) string {
	at := m.waiting[0]
	call := g.call(at)
	if !m.sequence.paired {
		return g.callName(at)
	}
	name := fmt.Sprint("its send to rank ", at.rank)
	if call.Op == job.Send {
		name = fmt.Sprint("its receive from rank ", at.rank)
	}
	source := call.Stack.Source()
	return name + " in " + groupName(g.Job, call.Group) + stated(source != "", " (awaited at "+source+")")
}

func (p *progress) placeOf(at site) spec.Place {
	call := p.call(at)
	return spec.Place{
		Rank: at.rank, Event: new(at.position),
		File: p.Logs[at.rank].File, Line: int(call.Line), Source: call.Stack.Source(),
	}
}

// stated returns a part of a message if it applies, and otherwise nothing.
func stated(known bool, text string) string {
	if known {
		return text
	}
	return ""
}
