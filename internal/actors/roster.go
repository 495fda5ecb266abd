package actors

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
)

// An actor is a member, by its index, or a caller, numbered after the members.
type actor = castlog.Process

// nobody stands where a move or an event has no peer.
const nobody actor = -1

// A castSet has bit i for the cast that is number i in the workload.
type castSet = uint64

// A cast is a request of the workload, resolved.
type cast struct {
	id     string
	sender actor
	to     *castlog.Set
	// earlier is the sender's casts before this one.
	earlier castSet
}

// A roster is the actors and the casts of a workload, numbered.
type roster struct {
	Workload
	// names is a log without events, which knows the actors' ranks and names.
	names *castlog.Log
	casts []cast
	// castNumbers is keyed by id, and actorNumbers by the JSON of a rank or a name.
	castNumbers  map[string]int
	actorNumbers map[string]actor
	// ownCasts and addressed have, for each actor, the casts that it makes and those that are for it.
	ownCasts, addressed []castSet
}

func newRoster(w Workload) (*roster, error) {
	faults := []int{w.Crashes, w.Drops, w.Duplicates, w.EarlyTimeouts}
	switch {
	case w.Tile.Len() < 1 || w.Tile.Len() > MaxMembers:
		return nil, fmt.Errorf("the tile must have from 1 member to the limit of %s", words.Limit(MaxMembers))
	case len(w.Casts) == 0:
		return nil, errors.New("there is no cast, so there is nothing to check")
	case len(w.Casts) > maxCasts:
		return nil, fmt.Errorf("%d casts are past the limit of %d", len(w.Casts), maxCasts)
	case slices.Min(faults) < 0 || slices.Max(faults) > maxFaults:
		return nil, fmt.Errorf("a number of faults is not between 0 and the limit of %d", maxFaults)
	}
	names, err := castlog.New(castlog.Header{Members: w.Tile, Order: castlog.None})
	if err != nil {
		return nil, err
	}
	r := &roster{Workload: w, names: names, castNumbers: map[string]int{}, actorNumbers: map[string]actor{}}
	counts := map[actor]int{}
	for i, request := range w.Casts {
		sender, to, err := names.Resolve(request)
		if err != nil {
			return nil, fmt.Errorf("the cast %s: %w", words.Clip(request.String(), 60), err)
		}
		id := fmt.Sprintf("%s/%d", request.Sender, counts[sender])
		counts[sender]++
		r.castNumbers[id] = i
		r.casts = append(r.casts, cast{id: id, sender: sender, to: to})
	}
	r.ownCasts = make([]castSet, r.actors())
	r.addressed = make([]castSet, r.actors())
	for i, c := range r.casts {
		r.casts[i].earlier = r.ownCasts[c.sender]
		r.ownCasts[c.sender] |= 1 << i
		for _, member := range c.to.Members {
			r.addressed[member] |= 1 << i
		}
	}
	for a := range actor(r.actors()) {
		r.actorNumbers[r.address(a)] = a
	}
	return r, nil
}

func (r *roster) actors() int { return len(r.names.Processes) }

// address is the JSON that names an actor in the protocol.
func (r *roster) address(a actor) string {
	if r.names.IsMember(a) {
		return fmt.Sprint(r.names.Rank(a))
	}
	return canonical(mustMarshal(r.names.CallerName(a)))
}

func (r *roster) callers() []string {
	callers := []string{}
	for a := r.Tile.Len(); a < r.actors(); a++ {
		callers = append(callers, r.names.CallerName(actor(a)))
	}
	return callers
}
