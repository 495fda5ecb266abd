// Package actors model-checks a user's own message handler. It plays the network, the clock and the failure
// detector, and holds every interleaving to the laws of delivery.
//
// A [Handler] is a pure function of an actor, its state and an event. So each distinct question is asked once, a
// table turns states and events into small integers, and a world made of those integers is searched. Unlike the
// systems of exec/explore, a world may run for ever, so its search looks for strongly connected components.
package actors

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// The limits of a workload.
const (
	// MaxCasts lets a set of casts be one word.
	MaxCasts   = 64
	MaxMembers = 1 << 16
	MaxFaults  = 1000
)

// A Workload is the members, what they are asked to do, and what may go wrong.
type Workload struct {
	Tile  model.Tile        `json:"tile"`
	Casts []castlog.Request `json:"casts"`
	// Unordered lets the messages of one link overtake each other.
	Unordered bool `json:"unordered,omitempty"`
	Faults
}

// Faults is the most faults of each kind in one run.
type Faults struct {
	Crashes       int `json:"crashes,omitempty"`
	Drops         int `json:"drops,omitempty"`
	Duplicates    int `json:"duplicates,omitempty"`
	EarlyTimeouts int `json:"early_timeouts,omitempty"`
}

// faultKinds lists the moves that are faults.
var faultKinds = [...]moveKind{crash, drop, duplicate, earlyTimeout}

func (f *Faults) budgetOf(kind moveKind) *int {
	return [...]*int{crash: &f.Crashes, drop: &f.Drops, duplicate: &f.Duplicates, earlyTimeout: &f.EarlyTimeouts}[kind]
}

// Validate refuses a workload that cannot be run.
func (w Workload) Validate() error {
	_, err := newRoster(w)
	return err
}

// Flags returns the flags of explore that name the workload.
func (w Workload) Flags() []string {
	flags := []string{"--tile", w.Tile.String()}
	for _, request := range w.Casts {
		flags = append(flags, "--cast", request.String())
	}
	if w.Unordered {
		flags = append(flags, "--network", "unordered")
	}
	for i, name := range []string{"--crashes", "--drops", "--duplicates", "--early-timeouts"} {
		if count := *w.budgetOf(faultKinds[i]); count > 0 {
			flags = append(flags, name, fmt.Sprint(count))
		}
	}
	return flags
}

// bound says what the runs of a workload cover.
func (w Workload) bound() string {
	network := "fifo"
	if w.Unordered {
		network = "unordered"
	}
	var faults []string
	for i, noun := range []string{"crash", "drop", "duplicate", "early timeout"} {
		if count := *w.budgetOf(faultKinds[i]); count > 0 {
			faults = append(faults, strings.Replace(words.Count(count, noun), "crashs", "crashes", 1))
		}
	}
	allowed := "no faults"
	if len(faults) > 0 {
		allowed = "at most " + words.List(faults, 0)
	}
	return fmt.Sprintf("%s, %s, %s network, %s",
		words.Count(w.Tile.Len(), "member"), words.Count(len(w.Casts), "cast"), network, allowed)
}

// SuggestCasts returns casts that are likely to show faults on a tile: two from one caller, of which the second
// starts further down the tile and so can overtake the first, and one from another caller that overlaps both.
func SuggestCasts(tile model.Tile) []string {
	ranks := slices.Sorted(tile.All())
	text := func(ranks []model.Rank) string { return model.Ranks(ranks...).String() }
	return []string{"a:all", "a:" + text(ranks[len(ranks)/2:]), "b:" + text(ranks[min(1, len(ranks)-1):])}
}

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
	case len(w.Casts) > MaxCasts:
		return nil, fmt.Errorf("%d casts are past the limit of %d", len(w.Casts), MaxCasts)
	case slices.Min(faults) < 0 || slices.Max(faults) > MaxFaults:
		return nil, fmt.Errorf("a number of faults is not between 0 and the limit of %d", MaxFaults)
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

// mustMarshal is for values of types that always have JSON.
func mustMarshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
