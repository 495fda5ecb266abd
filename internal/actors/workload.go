// Package actors model-checks a user's own message handler. It plays the network, the clock and the failure
// detector, and holds every interleaving to the laws of delivery.
//
// A [Handler] is a pure function of an actor, its state and an event. So each distinct question is asked once, a
// table turns states and events into small integers, and a world made of those integers is searched. Unlike the
// systems of exec/explore, a world may run for ever, so its search looks for strongly connected components.
package actors

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// The limits of a workload.
const (
	// maxCasts lets a set of casts be one word.
	maxCasts   = 64
	MaxMembers = 1 << 16
	maxFaults  = 1000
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

// mustMarshal is for values of types that always have JSON.
func mustMarshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}
