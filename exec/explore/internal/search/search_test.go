package search

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

const toyLaw spec.Law = "toy/law"

// counters is a system whose actors each count up to a limit. Reaching the state bad breaks the law.
type counters struct {
	store Store
	list  List
	limit int
	bad   []int
}

func newCounters(actors, limit int, bad ...int) *counters {
	c := &counters{limit: limit, bad: bad}
	c.list = c.store.NewList(make([]int, actors))
	return c
}

func (c *counters) Store() *Store             { return &c.store }
func (c *counters) Ample(moves []Move) []Move { return c.Moves(moves) }
func (c *counters) Possible(move Move) bool   { return slices.Contains(c.Moves(nil), move) }
func (c *counters) End() Ending               { return Ending{Complete: true} }
func (c *counters) Observe() Hash             { return c.store.Hash() }

func (c *counters) Tell(move Move) (spec.Moment, bool) {
	return spec.Moment{Label: fmt.Sprint(move.Actor, "+", move.Choice)}, true
}

func (c *counters) Moves(moves []Move) []Move {
	for actor, count := range c.store.Items(c.list) {
		for stride := min(2, c.limit-count); stride > 0; stride-- {
			moves = append(moves, Move{Actor: int32(actor), Choice: stride})
		}
	}
	return moves
}

func (c *counters) Do(move Move) spec.Findings {
	c.store.Add(c.list, int(move.Actor), move.Choice)
	if slices.Equal(c.store.Items(c.list), c.bad) {
		return spec.Found(toyLaw, "bad", "bad")
	}
	return nil
}

func TestVisitsEachStateOnce(t *testing.T) {
	c := newCounters(4, 9)
	start := c.store.Hash()
	got := Search(t.Context(), c, Options{})
	if got.States != 10_000 || got.Endings != 1 || got.Depth != 36 || got.Stopped != nil || c.store.Hash() != start {
		t.Errorf("got %+v", got)
	}
}

func TestShortensAndReplays(t *testing.T) {
	c := newCounters(3, 9, 6, 0, 5)
	found := Search(t.Context(), c, Options{Laws: []spec.Law{toyLaw}}).Violations
	if len(found) != 1 || len(found[0].Run) <= 6 {
		t.Fatalf("want one violation with a long run, got %v", found)
	}
	run, shortest := Shorten(t.Context(), c, found[0])
	story, err := Replay(c, run)
	if len(run) != 6 || !shortest || err != nil || len(story.Findings) != 1 || !story.Moments[5].Fault || story.Final {
		t.Errorf("the run %v (shortest: %v) replays as %+v, %v", run, shortest, story, err)
	}
	if _, err := Replay(newCounters(3, 1), run); err == nil {
		t.Error("an impossible run replays")
	}
}

func TestBudgets(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for want, got := range map[error]Outcome{
		context.Canceled: Search(cancelled, newCounters(9, 9), Options{}),
		ErrMemory:        Search(t.Context(), newCounters(9, 9), Options{Memory: held() + 4<<20}),
		ErrViolated: Search(t.Context(), newCounters(9, 9, 0, 0, 0, 0, 0, 0, 0, 0, 1),
			Options{Laws: []spec.Law{toyLaw}, Patience: new(int64(1000))}),
	} {
		if !errors.Is(got.Stopped, want) {
			t.Errorf("stopped by %v after %d states, want %v", got.Stopped, got.States, want)
		}
	}
}

func TestStoreUndoesAndHashesLikeAFreshCopy(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var store Store
		list, hidden := store.NewList([]int{0}), store.NewHiddenList(nil)
		plain := []int{0}
		var marks []Mark
		var copies [][]int
		t.Repeat(map[string]func(*rapid.T){
			"insert": func(t *rapid.T) {
				at, value := rapid.IntRange(0, len(plain)).Draw(t, "at"), rapid.IntRange(-2, 2).Draw(t, "value")
				store.Insert(list, at, value)
				store.Append(hidden, value)
				plain = slices.Insert(plain, at, value)
			},
			"set or remove": func(t *rapid.T) {
				if len(plain) == 0 {
					t.Skip()
				}
				if at := rapid.IntRange(0, len(plain)-1).Draw(t, "at"); rapid.Bool().Draw(t, "set") {
					store.Add(list, at, 1)
					plain[at]++
				} else {
					store.Remove(list, at)
					plain = slices.Delete(plain, at, at+1)
				}
			},
			"mark": func(*rapid.T) { marks, copies = append(marks, store.Mark()), append(copies, slices.Clone(plain)) },
			"undo": func(t *rapid.T) {
				if len(marks) == 0 {
					t.Skip()
				}
				at := rapid.IntRange(0, len(marks)-1).Draw(t, "mark")
				store.Undo(marks[at])
				plain, marks, copies = copies[at], marks[:at], copies[:at]
			},
			"": func(t *rapid.T) {
				var fresh Store
				fresh.NewList(slices.Clone(plain))
				if !slices.Equal(store.Items(list), plain) || store.Hash() != fresh.Hash() {
					t.Fatalf("the store has %v, want %v, or its hash is not a fresh copy's", store.Items(list), plain)
				}
			},
		})
	})
}

func TestRunText(t *testing.T) {
	run := Run{{Actor: 3, Action: 1, Fault: Drop, Choice: -1}, {Choice: 1 << 40}}
	var again Run
	if err := again.UnmarshalText(testkit.Must(run.MarshalText())); err != nil || !slices.Equal(again, run) {
		t.Errorf("%v comes back as %v, %v", run, again, err)
	}
	for _, text := range []string{"1:2:3", "1:2:3:4:5", "1:256:0:0", "x"} {
		if again.UnmarshalText([]byte(text)) == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}
