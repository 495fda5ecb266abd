// Package cast checks the cast-routing contract: that a schedule, or the traffic that was seen on the wire,
// serves each live member exactly once.
package cast

import (
	"context"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Subject is a schedule, whose group must be valid, and how to read its list of steps.
type Subject struct {
	model.Schedule
	Listing Listing
}

// Checks is every check of a schedule.
var Checks = check.Set[Subject]{{
	Laws: func(s Subject) []spec.Law { return contractLaws(s.Op, s.Listing) },
	Run: func(_ context.Context, s Subject, found *check.Found) error {
		found.Findings = append(found.Findings, contract(s.Schedule, s.Listing)...)
		return nil
	},
}}

// Judge runs [Checks].
func Judge(s model.Schedule, listing Listing) check.Outcome {
	outcome, _ := Checks.Run(context.Background(), Subject{s, listing}) // any schedule can be judged
	return outcome
}

// Contract returns what [Judge] finds.
func Contract(s model.Schedule, listing Listing) spec.Findings { return Judge(s, listing).Findings }

// Laws returns the laws that [Judge] decides for a schedule of that op.
func Laws(op model.Op, listing Listing) []spec.Law {
	return Checks.Laws(Subject{model.Schedule{Op: op}, listing})
}

// JudgeTraffic holds traffic to the laws of the contract. See [Traffic].
func JudgeTraffic(t model.Traffic, listing Listing) check.Outcome {
	outcome, _ := check.Set[model.Traffic]{{
		Laws: func(t model.Traffic) []spec.Law { return contractLaws(t.Op, listing) },
		Run: func(_ context.Context, t model.Traffic, found *check.Found) error {
			found.Findings = Traffic(t)
			if listing == Ordered {
				found.Findings.Add(spec.Finding{Law: spec.CastCausal, Kind: "unordered", Unsure: true,
					Message: "a profile does not record the order of messages"})
			}
			return nil
		},
	}}.Run(context.Background(), t) // any traffic can be judged
	return outcome
}
