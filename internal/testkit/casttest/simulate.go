// Package casttest makes small cast logs, and judges them in the plainest way, to test the real checker against.
package casttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Event is a line of a log. Ranks are text, as are callers.
type Event struct {
	Rank    string `json:"rank,omitempty"`
	Event   string `json:"event"`
	ID      string `json:"id,omitempty"`
	To      []int  `json:"to,omitzero"`
	Replies bool   `json:"replies,omitempty"`
	// Value is nil, an int or a list of ints.
	Value any    `json:"value,omitempty"`
	Error string `json:"error,omitempty"`
	Peer  string `json:"peer,omitempty"`
	Begin *int   `json:"begin,omitempty"`
	End   *int   `json:"end,omitempty"`
}

// Log is a header and its events.
type Log struct {
	Format  string  `json:"format"`
	Ranks   int     `json:"ranks"`
	Order   string  `json:"order"`
	Combine string  `json:"combine"`
	Wrap    int     `json:"wrap,omitempty"`
	Clock   string  `json:"clock"`
	Events  []Event `json:"-"`
}

// Text is the log as one file.
func (l Log) Text() []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	_ = encoder.Encode(l) // a Buffer does not fail
	for _, e := range l.Events {
		_ = encoder.Encode(e)
	}
	return text.Bytes()
}

type simulation struct {
	Log
	*rand.Rand
	processes []string
	dead      map[string]bool
	// lossy is true if ranks drop some casts.
	lossy bool
	// inboxes has the casts that each rank has yet to deliver, in the order in which they were made.
	inboxes map[string][]Event
}

func pick[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

// Simulate runs a small mesh with crashes and failed casts. Some logs are then spoilt, and some cut short.
func Simulate(seed uint64) Log {
	r := rand.New(rand.NewPCG(seed, 0))
	s := simulation{Rand: r, processes: []string{"x", "y"}, dead: map[string]bool{}, inboxes: map[string][]Event{}}
	s.Log = Log{
		Format: "tilecheck-casts/1", Ranks: 1 + r.IntN(4), Order: pick(r, "none", "fifo", "causal", "total"),
		Combine: pick(r, "sum", "sum", "append", "append", "min", "max"), Clock: pick(r, "own", "shared"), Wrap: pick(r, 0, 0, 3),
	}
	for rank := range s.Ranks {
		s.processes = append(s.processes, fmt.Sprint(rank))
	}
	s.lossy = r.IntN(5) == 0
	s.run()
	for range pick(r, 0, 0, 1, 1, 2) {
		s.spoil()
	}
	s.finish()
	return s.Log
}

func (s *simulation) log(e Event) {
	now := 2 * len(s.Events)
	e.Begin = pick(s.Rand, new(now), new(now-3), nil)
	e.End = pick(s.Rand, new(now), new(now+3), nil)
	s.Events = append(s.Events, e)
}

func (s *simulation) run() {
	// A hasty mesh keeps each sender's order and no other.
	hasty := s.IntN(2) == 0
	var casts []Event
	for step := range 80 {
		p := pick(s.Rand, s.processes...)
		switch {
		case s.dead[p]:
		case step < 30 && s.IntN(60) == 0:
			s.dead[p] = true
		case step < 30 && s.IntN(4) == 0:
			casts = append(casts, s.cast(p, fmt.Sprint("c", len(casts))))
		case len(s.inboxes[p]) > 0:
			s.deliver(p, hasty)
		}
	}
	for _, p := range s.processes {
		for !s.dead[p] && len(s.inboxes[p]) > 0 {
			s.deliver(p, hasty)
		}
	}
	for _, cast := range casts {
		switch {
		case s.dead[cast.Rank]:
		case s.IntN(6) == 0:
			s.log(Event{Rank: cast.Rank, Event: "result", ID: cast.ID, Error: "timed out"})
		case cast.Replies:
			s.answer(cast)
		}
	}
}

func (s *simulation) cast(sender, id string) Event {
	cast := Event{Rank: sender, Event: "cast", ID: id, To: s.Perm(s.Ranks)[:1+s.IntN(s.Ranks)], Replies: s.IntN(2) == 0}
	cast.Value = pick[any](s.Rand, nil, 7)
	s.log(cast)
	for _, rank := range cast.To {
		peer := fmt.Sprint(rank)
		s.inboxes[peer] = append(s.inboxes[peer], cast)
		if s.IntN(4) == 0 {
			s.log(Event{Rank: sender, Event: "send", ID: id, Peer: peer})
		}
	}
	return cast
}

func (s *simulation) deliver(p string, hasty bool) {
	at := 0
	if hasty {
		sender := pick(s.Rand, s.inboxes[p]...).Rank
		at = slices.IndexFunc(s.inboxes[p], func(cast Event) bool { return cast.Rank == sender })
	}
	cast := s.inboxes[p][at]
	s.inboxes[p] = slices.Delete(s.inboxes[p], at, at+1)
	if s.lossy && s.IntN(4) == 0 {
		return
	}
	if s.IntN(4) == 0 {
		s.log(Event{Rank: p, Event: "receive", ID: cast.ID, Peer: pick(s.Rand, s.processes...)})
	}
	s.log(Event{Rank: p, Event: "deliver", ID: cast.ID, Value: pick(s.Rand, nil, cast.Value)})
	if cast.Replies {
		s.log(Event{Rank: p, Event: "reply", ID: cast.ID, Value: s.value()})
	}
}

func (s *simulation) value() any {
	if s.Combine == "append" {
		return pick(s.Rand, []int{}, []int{1}, []int{2}, []int{1, 2}, []int{12}, []int{2, 1, 1})
	}
	return s.IntN(8) - 2
}

func (s *simulation) answer(cast Event) {
	var values []any
	for _, i := range s.Perm(len(s.Events)) {
		if e := s.Events[i]; e.Event == "reply" && e.ID == cast.ID && (!s.dead[e.Rank] || s.IntN(2) == 0) {
			values = append(values, e.Value)
		}
	}
	result := Event{Rank: cast.Rank, Event: "result", ID: cast.ID, Value: s.combined(values)}
	if total, isInt := result.Value.(int); isInt && s.Combine == "sum" && s.Wrap > 0 {
		result.Value = total & (1<<s.Wrap - 1)
	}
	if result.Value == nil {
		result.Error = "nobody replied"
	}
	s.log(result)
}

// combined is nil for the least or the greatest of nothing.
func (l Log) combined(values []any) any {
	numbers := []int{}
	total := 0
	for _, value := range values {
		if n, isInt := value.(int); isInt {
			numbers = append(numbers, n)
			total += n
		} else {
			numbers = append(numbers, value.([]int)...)
		}
	}
	switch {
	case l.Combine == "append":
		return numbers
	case l.Combine == "sum":
		return total
	case len(numbers) == 0:
		return nil
	case l.Combine == "min":
		return slices.Min(numbers)
	}
	return slices.Max(numbers)
}

// spoil drops, repeats, moves or changes one event.
func (s *simulation) spoil() {
	if len(s.Events) == 0 {
		return
	}
	at := s.IntN(len(s.Events))
	e := s.Events[at]
	switch s.IntN(8) {
	case 0, 1:
		s.Events = slices.Delete(s.Events, at, at+1)
	case 2:
		if e.Event != "cast" {
			s.Events = slices.Insert(s.Events, at, e)
		}
	case 3, 4:
		s.Events = slices.Delete(s.Events, at, at+1)
		s.Events = slices.Insert(s.Events, s.IntN(len(s.Events)+1), e)
	case 5:
		s.Events[at].Rank = pick(s.Rand, s.processes...)
	case 6:
		if e.Value != nil {
			s.Events[at].Value = s.value()
		}
	case 7:
		s.Events[at].Begin = new(s.IntN(2 * len(s.Events)))
		s.Events[at].End = s.Events[at].Begin
	}
}

// finish adds the crashes and the ends. Unless one end is for all, a process that has none may lose its last events.
func (s *simulation) finish() {
	ending := pick(s.Rand, "all", "all", "each", "some")
	for _, p := range s.processes {
		switch {
		case ending == "all":
		case !s.dead[p] && (ending == "each" || s.IntN(3) > 0):
			s.Events = append(s.Events, Event{Rank: p, Event: "end"})
		default:
			cut := s.IntN(len(s.Events) + 1)
			rest := slices.DeleteFunc(s.Events[cut:], func(e Event) bool { return e.Rank == p })
			s.Events = s.Events[:cut+len(rest)]
		}
		if s.dead[p] {
			s.Events = slices.Insert(s.Events, s.IntN(len(s.Events)+1), Event{Rank: p, Event: "crash"})
		}
	}
	if ending == "all" {
		s.Events = append(s.Events, Event{Event: "end"})
	}
}
