package spec

import (
	"encoding/json"

	"github.com/tilecheck/tilecheck/model"
)

// Verdict is the outcome of checking a law.
type Verdict string

// The verdicts. Refuted and Skipped never change the verdict of a whole report.
const (
	Holds        Verdict = "holds"
	Violated     Verdict = "violated"
	Inconclusive Verdict = "inconclusive" // a budget ran out or the evidence is incomplete
	Refuted      Verdict = "refuted"      // a claim that is known to be false was shown to be
	Skipped      Verdict = "skipped"
)

// Evidence is how strong a verdict is.
type Evidence string

// The kinds of evidence, strongest first.
const (
	Proved     Evidence = "proved"     // by a theorem that a proof assistant has checked
	Exhaustive Evidence = "exhaustive" // on every case within a bound
	Sampled    Evidence = "sampled"    // on cases drawn from a seed
	Observed   Evidence = "observed"   // on one artefact
)

// Result is the outcome of one law on one subject.
type Result struct {
	Law Law `json:"law"`
	// Subject is what was checked: a file, an implementation or a family of cases.
	Subject  string   `json:"subject"`
	Verdict  Verdict  `json:"verdict"`
	Evidence Evidence `json:"evidence"`
	// Bound is how far the evidence goes, and what it assumes.
	Bound string `json:"bound,omitempty"`
	// Theorems names what a proved law rests on, in spec/proof/Theorems.v.
	Theorems []string `json:"theorems,omitempty"`
	// Seed is set when the evidence is sampled.
	Seed  *uint64 `json:"seed,omitempty"`
	Cases int64   `json:"cases"`
	// Message is the findings in one line, or the reason for any other verdict.
	Message  string   `json:"message,omitempty"`
	Findings Findings `json:"findings,omitempty"`
	// Culprits is set when a law of a job is violated: every rank at fault, numbered as in the world.
	// It is empty if the logs show none.
	Culprits []model.Rank `json:"culprits,omitzero"`
	// Headline, if set, is the first cause in one line. A report starts with it.
	Headline string `json:"headline,omitempty"`
	// Follows names the law whose findings explain why this one fails too.
	Follows        Law             `json:"follows,omitempty"`
	Counterexample json.RawMessage `json:"counterexample,omitempty"`
	Figure         *Figure         `json:"figure,omitempty"`
	// Replay is a shell command that checks the counterexample again.
	Replay string `json:"replay,omitempty"`
	// Reproducer is set for a fault of a real library.
	Reproducer *Reproducer `json:"reproducer,omitempty"`
	// Unit is the part of a sweep that the counterexample came from. The lowest is the one reported,
	// which keeps results independent of workers and shards.
	Unit int `json:"unit,omitempty"`

	// InOtherShards marks a law that is skipped because this shard has none of its cases.
	InOtherShards bool `json:"in_other_shards,omitempty"`

	// States is how many states the explorer visited.
	States *int64 `json:"states,omitempty"`
	// Members, Depth and FanOut describe a proved plan with no rank down.
	Members *int `json:"members,omitempty"`
	Depth   *int `json:"depth,omitempty"`
	FanOut  *int `json:"fan_out,omitempty"`
	// WorstFanOut is how far failures can push the fan-out. It is reached with the ranks that
	// WorstDown describes down; without WorstDown it is only a bound.
	WorstFanOut *int    `json:"worst_fan_out,omitempty"`
	WorstDown   *string `json:"worst_down,omitempty"`
	// LeastBuffer is the fewest messages a connection must hold for a program to finish.
	LeastBuffer *int `json:"least_buffer,omitempty"`
}

// Reproducer is a program that shows a fault without tilecheck, fit for a bug report.
type Reproducer struct {
	// Name is a name for its file.
	Name string `json:"name"`
	Text string `json:"text"`
}

// Overall is the verdict of many results. A violation outranks "cannot tell", and so does not wait
// for it; checking nothing is never a pass.
func Overall(results []Result) Verdict {
	checked, unsure := false, false
	for _, result := range results {
		switch result.Verdict {
		case Violated:
			return Violated
		case Holds, Refuted:
			checked = true
		case Skipped:
		default:
			unsure = true
		}
	}
	if unsure || !checked {
		return Inconclusive
	}
	return Holds
}
