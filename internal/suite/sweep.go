// Package suite joins each law to its cases and to its checker, and runs them on workers and shards.
// It is what the commands, the fuzz targets and tiletest have in common.
package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"iter"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/words"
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
	// Figure, if set, pictures a stored counterexample. It may return nil.
	Figure func(law spec.Law, counterexample []byte) *spec.Figure
}

// pictured gives a result its figure. Only a result that is shown pays for one.
func (s Sweep) pictured(result spec.Result) spec.Result {
	if s.Figure != nil && result.Figure == nil && result.Counterexample != nil && result.Follows == "" {
		result.Figure = s.Figure(result.Law, result.Counterexample)
	}
	return result
}

// Tally is what one unit found.
type Tally struct {
	Cases   int64
	Classes map[gen.Class]int64
	// Results holds, for a law that failed or has figures to report, the result to show.
	Results map[spec.Law]spec.Result
}

// Property is some laws and how to check them on one kind of case. A case must survive JSON; if it
// has a Validate() error method, that guards the cases that users pass back in.
type Property[C any] struct {
	Laws []spec.Law
	// Check must be safe for concurrent use.
	Check func(C) spec.Findings
	// Smaller, Classes, Describe and Figure are optional.
	Smaller  func(C) iter.Seq[C]
	Classes  func(C) gen.Classes
	Describe func(C) string
	Figure   func(spec.Law, C) *spec.Figure
}

// samplesPerUnit keeps a unit long enough to be worth handing out.
const samplesPerUnit = 25

// Sampled checks count cases from a generator.
func (p Property[C]) Sampled(subject string, count int, generator *rapid.Generator[C]) Sweep {
	sweep := p.sweep(subject, spec.Sampled, (count+samplesPerUnit-1)/samplesPerUnit)
	sweep.Run = func(ctx context.Context, unit int, seed uint64, tally *Tally) {
		for i := unit * samplesPerUnit; i < min(count, (unit+1)*samplesPerUnit) && ctx.Err() == nil; i++ {
			c := generator.Example(CaseSeed(seed, string(p.Laws[0]), i))
			if p.Classes != nil {
				tally.Count(p.Classes(c))
			}
			p.Try(c, tally)
		}
	}
	return sweep
}

// Exhaustive checks every case of every unit. Bound says, in words, which cases those are.
func (p Property[C]) Exhaustive(subject, bound string, units int, cases func(unit int) iter.Seq[C]) Sweep {
	sweep := p.sweep(subject, spec.Exhaustive, units)
	sweep.Bound = bound
	sweep.Run = func(ctx context.Context, unit int, _ uint64, tally *Tally) {
		for c := range cases(unit) {
			if p.Try(c, tally); ctx.Err() != nil || len(tally.Results) == len(p.Laws) {
				return
			}
		}
	}
	return sweep
}

// Search looks through cases, in order, for the first counterexample to a claim.
func (p Property[C]) Search(cases iter.Seq[C]) Sweep {
	return p.Exhaustive("tempting claims", "smallest cases first, up to the first counterexample", 1,
		func(int) iter.Seq[C] { return cases })
}

func (p Property[C]) sweep(subject string, evidence spec.Evidence, units int) Sweep {
	return Sweep{Laws: p.Laws, Subject: subject, Evidence: evidence, Units: units, Replay: p.replay, Figure: p.figure}
}

// CaseSeed derives the seed of one case, so that a case does not depend on who draws it.
func CaseSeed(seed uint64, stream string, index int) int {
	hash := fnv.New64a()
	fmt.Fprintln(hash, seed, stream, index)
	return int(hash.Sum64() * 0x9e3779b97f4a7c15 >> 1)
}

// Count records the classes of one case.
func (t *Tally) Count(classes gen.Classes) {
	if t.Classes == nil {
		t.Classes = map[gen.Class]int64{}
	}
	for class, in := range classes {
		if t.Classes[class] += 0; in {
			t.Classes[class]++
		}
	}
}

// Record keeps a result to show for its law, unless the unit has one that is as grave.
func (t *Tally) Record(result spec.Result) {
	if t.Results == nil {
		t.Results = map[spec.Law]spec.Result{}
	}
	if kept, ok := t.Results[result.Law]; !ok || gravity(result.Verdict) > gravity(kept.Verdict) {
		t.Results[result.Law] = result
	}
}

func gravity(verdict spec.Verdict) int {
	return map[spec.Verdict]int{spec.Inconclusive: 1, spec.Violated: 2}[verdict]
}

// Try checks one case. It shrinks the unit's first failure of each law, holding it to the same kind.
func (p Property[C]) Try(c C, tally *Tally) {
	tally.Cases++
	findings := p.Check(c)
	for _, law := range p.Laws {
		against := findings.Against(law)
		if len(against) == 0 || tally.Results[law].Verdict == spec.Violated {
			continue
		}
		smallest := c
		if p.Smaller != nil && against.Verdict() == spec.Violated {
			smallest = gen.Shrink(c, p.Smaller, func(candidate C) bool {
				again := p.Check(candidate).Against(law)
				if again.Verdict() != spec.Violated || again[0].Kind != against[0].Kind {
					return false
				}
				against = again
				return true
			})
		}
		tally.Record(p.failure(law, smallest, against))
	}
}

func (p Property[C]) failure(law spec.Law, c C, against spec.Findings) spec.Result {
	if p.Describe != nil {
		against[0].Message = "with " + p.Describe(c) + ": " + against[0].Message
	}
	stored := toJSON(c)
	return against.Results([]spec.Law{law}, spec.Result{
		Counterexample: stored,
		Replay:         words.Command("tilecheck", "verify", "--law", string(law), "--case", string(stored)),
	})[0]
}

func (p Property[C]) replay(counterexample []byte) (spec.Findings, error) {
	c, err := storedCase[C](counterexample)
	if err != nil {
		return nil, err
	}
	return p.Check(c), nil
}

func (p Property[C]) figure(law spec.Law, counterexample []byte) *spec.Figure {
	if p.Figure == nil {
		return nil
	}
	c, err := storedCase[C](counterexample)
	if err != nil {
		return nil
	}
	return p.Figure(law, c)
}

func storedCase[C any](counterexample []byte) (c C, err error) {
	if err := json.Unmarshal(counterexample, &c); err != nil {
		return c, err
	}
	if guarded, ok := any(c).(interface{ Validate() error }); ok {
		err = guarded.Validate()
	}
	return c, err
}

// toJSON is for the suite's own types, which always have a JSON form.
func toJSON(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
