package explore

import (
	"context"
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/exec/explore/internal/reliable"
	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// Model is something to explore: a [Program], a [Schedule] or a [Reliable] cast.
type Model interface {
	// prepare refuses a model that is not valid, or that the options do not fit.
	prepare(Options) (subject, error)
}

// subject is a model that is ready to search.
type subject struct {
	laws []spec.Law
	// fixed, if set, gives the results of the laws that need no search, which are not among laws.
	fixed func(context.Context) []spec.Result
	// bound says what the model adds to the options' bounds.
	bound string
	// relaxes says that a mailbox can show an order that FIFO links hide.
	relaxes bool
	// moveCost, if above 1, is how many moves of a plain model take as long as one of this.
	moveCost int64
	// system returns the model in its first state.
	system func(context.Context, Options) (search.System, error)
}

// Mechanism is a part of the reliable protocol.
type Mechanism string

// The mechanisms. The manual has the counterexample that makes each necessary.
const (
	SequenceNumbers      = Mechanism(reliable.SequenceNumbers)
	ReorderBuffer        = Mechanism(reliable.ReorderBuffer)
	DuplicateSuppression = Mechanism(reliable.DuplicateSuppression)
	Acknowledgements     = Mechanism(reliable.Acknowledgements)
	Convergence          = Mechanism(reliable.Convergence)
	Rerouting            = Mechanism(reliable.Rerouting)
	Timeouts             = Mechanism(reliable.Timeouts)
	Retention            = Mechanism(reliable.Retention)
	Handover             = Mechanism(reliable.Handover)
)

// Mechanisms lists the mechanisms.
func Mechanisms() []Mechanism {
	return []Mechanism{SequenceNumbers, ReorderBuffer, DuplicateSuppression, Acknowledgements, Convergence,
		Rerouting, Timeouts, Retention, Handover}
}

// Reliable is the model of a cast layer that repairs faults, with a caller outside the tile.
type Reliable struct {
	Plan tiling.Plan
	// Rounds is the number of casts. 0 means 1.
	Rounds int
	// Without lists the mechanisms to take away.
	Without []Mechanism
}

func (r Reliable) validate(o Options) error {
	if _, err := tiling.NewRouter(r.Plan); err != nil {
		return err
	}
	switch live := r.Plan.Group().LiveCount(); {
	case live == 0:
		return errors.New("every member is down, so there is nothing to run")
	case r.Plan.Tile.Len() > reliable.MaxMembers:
		return fmt.Errorf("the reliable protocol has a limit of %s", words.Count(reliable.MaxMembers, "member"))
	case r.Rounds < 0 || r.Rounds > reliable.MaxRounds:
		return fmt.Errorf("the reliable protocol has a limit of %d rounds", reliable.MaxRounds)
	case o.Network == Rendezvous || o.Buffer > 0:
		return errors.New("the reliable protocol's sends never wait, so it takes no buffer and no rendezvous")
	}
	return among(r.Without, Mechanisms(), "mechanism")
}

func (r Reliable) prepare(o Options) (subject, error) {
	if err := r.validate(o); err != nil {
		return subject{}, err
	}
	config := reliable.Config{Plan: r.Plan, Rounds: max(1, r.Rounds), Faults: o.faults()}
	for _, mechanism := range r.Without {
		config.Without = append(config.Without, reliable.Mechanism(mechanism))
	}
	s := subject{laws: reliable.Laws(), bound: "reliable protocol"}
	if len(r.Without) > 0 {
		s.bound += " without " + words.List(r.Without, 0)
	}
	s.bound += fmt.Sprintf(", %s, %s", words.Count(r.Plan.Group().LiveCount(), "rank"), words.Count(config.Rounds, "round"))
	s.system = func(_ context.Context, o Options) (search.System, error) {
		config.Network = search.Network(o.network())
		return reliable.New(config), nil
	}
	return s, nil
}
