package actors

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// A Counterexample is a run as a result stores it. It holds all that a replay needs but the handler.
type Counterexample struct {
	Law      spec.Law     `json:"law"`
	Workload Workload     `json:"actors"`
	Moves    []storedMove `json:"moves"`
}

// A storedMove is a move in words that do not depend on a table.
type storedMove struct {
	Do string `json:"do"`
	// At is the actor. From is the sender of a message, or the rank that a down is about.
	At   json.RawMessage `json:"at"`
	From json.RawMessage `json:"from,omitempty"`
	// Body picks a message where links are unordered.
	Body json.RawMessage `json:"body,omitempty"`
}

var moveNames = [moveKinds]string{
	makeCast: "cast", receive: "receive", hearDown: "down", timeOut: "timeout", lose: "lose",
	crash: "crash", drop: "drop", duplicate: "duplicate", earlyTimeout: "early-timeout",
}

// IsCounterexample reports whether what a story holds is a run of actors.
func IsCounterexample(stored json.RawMessage) bool {
	var keys struct{ Actors json.RawMessage }
	return json.Unmarshal(stored, &keys) == nil && keys.Actors != nil
}

// ParseCounterexample reads what a result stores.
func ParseCounterexample(stored json.RawMessage) (c Counterexample, err error) {
	if err := json.Unmarshal(stored, &c); err != nil {
		return c, fmt.Errorf("counterexample: %w", err)
	}
	if !slices.Contains(Laws(), c.Law) {
		return c, fmt.Errorf("the law %.40q is not checked of actors", c.Law)
	}
	for i, m := range c.Moves {
		c.Moves[i].Do = words.Fold(m.Do)
		if !slices.Contains(moveNames[:], c.Moves[i].Do) {
			return c, fmt.Errorf(`in move %d, "do" is %.40q, not %s`, i+1, m.Do, words.Choices(moveNames[:]))
		}
		if m.At == nil {
			return c, fmt.Errorf(`move %d has no "at"`, i+1)
		}
	}
	return c, c.Workload.Validate()
}

func (w *world) stored(m move) storedMove {
	stored := storedMove{Do: moveNames[m.kind], At: []byte(w.address(m.actor))}
	switch {
	case m.kind == hearDown:
		stored.From = []byte(w.address(w.events[m.event].dead))
	case m.kind.takesMessage():
		stored.From = []byte(w.address(w.links[m.link].from))
		if w.Unordered {
			stored.Body = []byte(w.events[m.event].body)
		}
	}
	return stored
}

func (m storedMove) same(other storedMove) bool {
	alike := func(a, b json.RawMessage) bool { return canonical([]byte(a)) == canonical([]byte(b)) }
	return m.Do == other.Do && alike(m.At, other.At) && alike(m.From, other.From) && alike(m.Body, other.Body)
}

func (found witness) counterexample() Counterexample {
	c := Counterexample{Law: found.law, Workload: found.world.Workload, Moves: []storedMove{}}
	for _, m := range found.run {
		c.Moves = append(c.Moves, found.world.stored(m))
	}
	return c
}

// errNotBroken is why a stored run is no witness any more.
var errNotBroken = errors.New("the saved run does not break this law")

// replay makes a stored run in a world of its workload.
func (w *world) replay(ctx context.Context, c Counterexample) (witness, error) {
	defer w.undo(w.origin)
	found := witness{world: w, law: c.Law}
	for i, stored := range c.Moves {
		at, isActor := w.actorNumbers[canonical([]byte(stored.At))]
		moves := w.allMoves(nil)
		index := slices.IndexFunc(moves, func(m move) bool { return isActor && m.actor == at && stored.same(w.stored(m)) })
		if index < 0 {
			return found, fmt.Errorf("%w: move %d is not possible where it comes", errNotBroken, i+1)
		}
		if err := w.prepare(moves[index]); err != nil {
			return found, err
		}
		found.run = append(found.run, moves[index])
		goesOn := w.do(moves[index])
		if w.breaks(c.Law) {
			return found, nil
		}
		if !goesOn {
			return found, fmt.Errorf("%w: move %d breaks %s", errNotBroken, i+1, w.violations[0].law())
		}
	}
	w.judgeDeadEnd()
	if !w.breaks(c.Law) {
		return found, errNotBroken
	}
	inside, err := w.inDeadEnd(ctx, unlimited)
	if err == nil && !inside {
		err = fmt.Errorf("%w: it can go on", errNotBroken)
	}
	found.deadEnd = true
	found.loops = len(w.ordinaryMoves(nil)) > 0
	return found, err
}
