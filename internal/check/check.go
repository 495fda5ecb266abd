// Package check says what a checker is: some laws together with the code that decides them. Results are made
// only from an [Outcome], so a law cannot hold without having been run, and a finding cannot be dropped.
//
// The checkers themselves are in the packages below this one, a package for each subject. None of them calls
// the code that makes the artefacts that it judges.
package check

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

// ErrNoLaw refuses a run in which the chosen laws leave nothing to check.
var ErrNoLaw = errors.New("--law matches no law that is checked here, so there is nothing to check")

// A Check decides some laws of a subject of type T.
type Check[T any] struct {
	// Laws lists the laws that Run decides for a subject. If there are none, Run is not called.
	Laws func(T) []spec.Law
	// Run adds to what the checks before it have found. An error means that the subject is bad input.
	Run func(ctx context.Context, subject T, found *Found) error
}

// Of makes the check of one law that speaks of every subject.
func Of[T any](law spec.Law, run func(T) spec.Findings) Check[T] {
	return Check[T]{
		Laws: func(T) []spec.Law { return []spec.Law{law} },
		Run: func(_ context.Context, subject T, found *Found) error {
			found.Findings = append(found.Findings, run(subject)...)
			return nil
		},
	}
}

// A Set is all the checks of one kind of subject, in the order in which they run.
type Set[T any] []Check[T]

// Add adds a check. Call it from an init function.
func (s *Set[T]) Add(c Check[T]) { *s = append(*s, c) }

// Laws lists the laws that [Set.Run] decides for a subject.
func (s Set[T]) Laws(subject T) []spec.Law {
	var laws []spec.Law
	for _, c := range s {
		laws = append(laws, c.Laws(subject)...)
	}
	return laws
}

// Run runs each check that has a law for the subject.
func (s Set[T]) Run(ctx context.Context, subject T) (Outcome, error) {
	var outcome Outcome
	for _, c := range s {
		laws := c.Laws(subject)
		if len(laws) == 0 {
			continue
		}
		if err := c.Run(ctx, subject, &outcome.Found); err != nil {
			return Outcome{}, err
		}
		outcome.laws = append(outcome.laws, laws...)
	}
	outcome.laws = WithStrays(outcome.laws, outcome.Findings)
	return outcome, nil
}

// WithStrays returns laws, and after them each other law that a finding is against.
func WithStrays(laws []spec.Law, findings spec.Findings) []spec.Law {
	for _, finding := range findings {
		if !slices.Contains(laws, finding.Law) {
			laws = append(slices.Clip(laws), finding.Law)
		}
	}
	return laws
}

// Add is [spec.Findings.AddFunc] for a finding whose places are found as its message is written.
// Explain is called only if the finding will be shown, and returns the message.
func Add(findings *spec.Findings, finding spec.Finding, explain func(*spec.Finding) string) {
	before := len(*findings)
	findings.AddFunc(finding, func() string { return explain(&finding) })
	if len(*findings) > before {
		(*findings)[before].Places = finding.Places
	}
}

// JSON encodes one of the project's own values, which always has a JSON form.
func JSON(value any) json.RawMessage {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
