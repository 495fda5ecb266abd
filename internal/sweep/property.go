package sweep

import (
	"context"
	"encoding/json"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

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
	sweep := p.Sweep(subject, spec.Sampled, (count+samplesPerUnit-1)/samplesPerUnit)
	sweep.Run = func(ctx context.Context, unit int, seed uint64, tally *Tally) {
		for i := unit * samplesPerUnit; i < min(count, (unit+1)*samplesPerUnit) && ctx.Err() == nil; i++ {
			c := generator.Example(CaseSeed(seed, string(p.Laws[0]), i))
			if p.Classes != nil {
				tally.Classes.Count(p.Classes(c))
			}
			p.Try(c, tally)
		}
	}
	return sweep
}

// Exhaustive checks every case of every unit. Bound says, in words, which cases those are.
func (p Property[C]) Exhaustive(subject, bound string, units int, cases func(unit int) iter.Seq[C]) Sweep {
	sweep := p.Sweep(subject, spec.Exhaustive, units)
	sweep.Bound = bound
	sweep.Run = func(ctx context.Context, unit int, _ uint64, tally *Tally) {
		for c := range cases(unit) {
			p.Try(c, tally)
			if ctx.Err() != nil || p.allFailed(tally) {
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

// Sweep starts a sweep of the property, to which the caller adds how to run a unit.
func (p Property[C]) Sweep(subject string, evidence spec.Evidence, units int) Sweep {
	return Sweep{Laws: p.Laws, Subject: subject, Evidence: evidence, Units: units, Replay: p.replay, Figure: p.storedFigure}
}

// Try checks one case. It shrinks the unit's first failure of each law, even of a law that is not listed.
func (p Property[C]) Try(c C, tally *Tally) {
	tally.Cases++
	findings := p.Check(c)
	for _, law := range check.WithStrays(p.Laws, findings) {
		against := findings.Against(law)
		if len(against) == 0 || tally.Results[law].Verdict == spec.Violated {
			continue
		}
		smallest := c
		if p.Smaller != nil && against.Verdict() == spec.Violated {
			smallest, against = Shrink(c, law, against, p.Smaller, p.Check)
		}
		tally.Record(p.failure(law, smallest, against))
	}
}

// allFailed reports whether further cases have nothing to add to a unit's tally.
func (p Property[C]) allFailed(tally *Tally) bool {
	return !slices.ContainsFunc(p.Laws, func(law spec.Law) bool { return tally.Results[law].Verdict != spec.Violated })
}

func (p Property[C]) failure(law spec.Law, c C, against spec.Findings) spec.Result {
	if p.Describe != nil {
		against[0].Message = "with " + p.Describe(c) + ": " + against[0].Message
	}
	stored := check.JSON(c)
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

func (p Property[C]) storedFigure(law spec.Law, counterexample []byte) *spec.Figure {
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
