// Package ledger sorts a trace's events by rank, round and link, pairs each receive with its send,
// and works out what each round promises. The trace laws and the linearizability models both read it.
// Its size follows the events, whatever the header claims.
package ledger

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Ref is a position in a trace's events.
type Ref int

// None stands for an event that the trace lacks.
const None Ref = -1

// Ledger is a trace with its indices. Strays are in none of the others.
type Ledger struct {
	model.Trace
	// Strays are the events that name a rank that is not live, or a round that the trace does not have.
	Strays []Ref
	// Logs are by ascending rank, and Calls by ascending round. Neither has an entry without events.
	Logs  []*Log
	Calls []*Calls
	// Links are in order of first use.
	Links []*Link
	// Partner is, for each send and receive, the other end, or None.
	Partner []Ref
	// Repeat marks a start or a finish that its rank has already logged for that round.
	Repeat []bool
	// Flaws says what is wrong with the result of a finish.
	Flaws map[Ref]Flaw

	logs map[model.Rank]*Log
	row  *collective.Row
	// resultless is the member of a scan that gets no result, or -1.
	resultless model.Rank
}

// Log is one rank's events, in its own order.
type Log struct {
	Rank   model.Rank
	Events []Ref
}

// Calls is the starts and the finishes of one round, rank by rank.
type Calls struct {
	Round            model.Round
	Starts, Finishes []Ref
	// Inputs is the first start of each member that has an input. In a scan they are in member order.
	Inputs []Ref
}

// New indexes a trace whose group is valid.
func New(t model.Trace) *Ledger {
	l := &Ledger{
		Trace: t, Partner: slices.Repeat([]Ref{None}, len(t.Events)), Repeat: make([]bool, len(t.Events)),
		Flaws: map[Ref]Flaw{}, logs: map[model.Rank]*Log{}, row: collective.Of(t.Op),
	}
	l.resultless = l.withoutSources()
	l.sortByRank()
	calls, links := map[model.Round]*Calls{}, map[model.Step]*Link{}
	for _, log := range l.Logs {
		for _, ref := range log.Events {
			switch e := l.At(ref); e.Action {
			case model.Send, model.Receive:
				l.addMessage(links, ref)
			default:
				if calls[e.Round] == nil {
					calls[e.Round] = &Calls{Round: e.Round}
					l.Calls = append(l.Calls, calls[e.Round])
				}
				l.addCall(calls[e.Round], ref)
			}
		}
	}
	slices.SortFunc(l.Calls, func(a, b *Calls) int { return cmp.Compare(a.Round, b.Round) })
	if l.row.Prefix {
		for _, calls := range l.Calls {
			slices.SortFunc(calls.Inputs, func(a, b Ref) int {
				return cmp.Compare(l.Position(l.At(a).Rank), l.Position(l.At(b).Rank))
			})
		}
	}
	for _, link := range l.Links {
		l.pair(link)
	}
	l.judgeResults()
	return l
}

func (l *Ledger) sortByRank() {
	for i := range l.Events {
		e := &l.Events[i]
		if !l.IsLive(e.Rank) || IsMessage(e) && !l.IsLive(e.Peer) || e.Round < 0 || e.Round >= l.Rounds {
			l.Strays = append(l.Strays, Ref(i))
			continue
		}
		log := l.logs[e.Rank]
		if log == nil {
			log = &Log{Rank: e.Rank}
			l.logs[e.Rank], l.Logs = log, append(l.Logs, log)
		}
		log.Events = append(log.Events, Ref(i))
	}
	slices.SortFunc(l.Logs, func(a, b *Log) int { return cmp.Compare(a.Rank, b.Rank) })
}

// addCall relies on being given one rank's events after another's.
func (l *Ledger) addCall(calls *Calls, ref Ref) {
	e, list := l.At(ref), &calls.Finishes
	if e.Action == model.Start {
		list = &calls.Starts
	}
	l.Repeat[ref] = len(*list) > 0 && l.At((*list)[len(*list)-1]).Rank == e.Rank
	*list = append(*list, ref)
	if e.Action == model.Start && !l.Repeat[ref] && l.HasInput(e.Rank) {
		calls.Inputs = append(calls.Inputs, ref)
	}
}

// At returns an event.
func (l *Ledger) At(ref Ref) *model.Event { return &l.Events[ref] }

// LacksTimes reports whether an event has no begin or no end.
func (l *Ledger) LacksTimes(ref Ref) bool { return !l.At(ref).HasBegin || !l.At(ref).HasEnd }

// IsMessage reports whether an event is a send or a receive.
func IsMessage(e *model.Event) bool { return e.Action == model.Send || e.Action == model.Receive }

// IsCast reports whether a collective's only input is the root's.
func IsCast(op model.Op) bool { return collective.Of(op).Input.RootOnly }

// HasInput reports whether a live member brings something to each round.
func (l *Ledger) HasInput(rank model.Rank) bool { return l.row.Input.IsAt(rank == l.Root) }

// GetsResult reports whether a live member takes something from each round.
func (l *Ledger) GetsResult(rank model.Rank) bool {
	return l.row.Output.IsAt(rank == l.Root) && rank != l.resultless
}

// Silent returns the first live member that has no events, and how many there are.
func (l *Ledger) Silent() (first model.Rank, count int) {
	for rank := range l.Live() {
		if l.logs[rank] == nil {
			return rank, l.LiveCount() - len(l.Logs)
		}
	}
	return 0, 0
}

// Show shortens a value for a message.
func Show(value model.Value) string {
	if value == "" {
		return "no value"
	}
	return words.Clip(string(value), 60)
}

// Where returns " (line 3)" for an event that came from a file.
func (l *Ledger) Where(ref Ref) string {
	if line := l.At(ref).Line; line > 0 {
		return fmt.Sprintf(" (line %d)", line)
	}
	return ""
}

// Describe says what an event's rank does, as in "sends 5 to rank 0 in round 1".
func (l *Ledger) Describe(ref Ref) string {
	e := l.At(ref)
	value, with := "a message", ""
	if e.Value != "" {
		value, with = Show(e.Value), " with "+Show(e.Value)
	}
	switch e.Action {
	case model.Send:
		return fmt.Sprintf("sends %s to rank %d in round %d", value, e.Peer, e.Round)
	case model.Receive:
		return fmt.Sprintf("receives %s from rank %d in round %d", value, e.Peer, e.Round)
	case model.Start:
		return fmt.Sprintf("starts round %d%s", e.Round, with)
	}
	return fmt.Sprintf("finishes round %d%s", e.Round, with)
}

// Tell says who does what, and where the file says so.
func (l *Ledger) Tell(ref Ref) string {
	return fmt.Sprintf("rank %d %s%s", l.At(ref).Rank, l.Describe(ref), l.Where(ref))
}
