// Package sweep is the one runner of many cases: it deals them out to workers and shards, draws them from
// seeds, shrinks what fails and makes the report. It knows no subject. verify runs a list of [Sweep]s through
// [Run]; conform and the library drivers, whose cases go to another process, use [Options.Work].
package sweep

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// DefaultSeed is the seed of a run that names none.
const DefaultSeed = 1

// Sweep is a numbered list of units of work, and the laws that their cases are held to.
// What a unit does depends only on its number and the seed, so any worker or shard may take it.
type Sweep struct {
	Laws     []spec.Law
	Subject  string
	Evidence spec.Evidence
	Bound    string
	Units    int
	// Run checks one unit's cases. It returns early once ctx is done.
	Run func(ctx context.Context, unit int, seed uint64, tally *Tally)
	// Replay checks one stored counterexample again.
	Replay func(counterexample []byte) (spec.Findings, error)
	// Qualify, if set, corrects the evidence and the bound of a law for which the sweep's own are too strong.
	Qualify func(*spec.Result)
	// Figure, if set, pictures a stored counterexample. It may return nil.
	Figure func(law spec.Law, counterexample []byte) *spec.Figure
}

// Pictured gives a result its figure. Only a result that is shown pays for one.
func (s Sweep) Pictured(result spec.Result) spec.Result {
	if s.Figure != nil && result.Figure == nil && result.Counterexample != nil && result.Follows == "" {
		result.Figure = s.Figure(result.Law, result.Counterexample)
	}
	return result
}

// Tally is what one unit found.
type Tally struct {
	Cases   int64
	Classes Classes
	// Results holds, for a law that failed or has figures to report, the result to show.
	Results map[spec.Law]spec.Result
}

// CaseSeed derives the seed of one case, so that a case does not depend on who draws it.
func CaseSeed(seed uint64, stream string, index int) int {
	hash := fnv.New64a()
	fmt.Fprintln(hash, seed, stream, index)
	return int(hash.Sum64() * 0x9e3779b97f4a7c15 >> 1)
}

// Record keeps a result to show for its law, unless the unit has one that is as severe.
func (t *Tally) Record(result spec.Result) {
	if t.Results == nil {
		t.Results = map[spec.Law]spec.Result{}
	}
	if kept, ok := t.Results[result.Law]; !ok || severity(result.Verdict) > severity(kept.Verdict) {
		t.Results[result.Law] = result
	}
}

func severity(verdict spec.Verdict) int {
	return slices.Index([]spec.Verdict{spec.Inconclusive, spec.Violated}, verdict)
}
