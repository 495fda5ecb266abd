// Package theorems says which theorem of spec/proof/Theorems.v stands behind a law, and what evidence a
// proof of a plan gives for each of its laws.
package theorems

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

var ofCasts = map[spec.Law]string{
	spec.CastIngress:     "ingress_exists",
	spec.CastMembersOnly: "live_members_only",
	spec.CastLiveOnly:    "live_members_only",
	spec.CastExactlyOnce: "exactly_once",
	spec.CastReachable:   "reachable",
	spec.CastCausal:      "causal",
	spec.CastConverge:    "convergence",
}

var premises = []spec.Law{spec.TilingInclusion, spec.TilingCover, spec.TilingProgress, spec.TilingAnchor}

// ofTiling names the theorem that a built-in tiling meets the premises for every shape.
func ofTiling(cut model.Tiling) (string, bool) {
	switch cut.(type) {
	case tiling.Block:
		return "block_premises", true
	case tiling.Bisection:
		return "bisection_premises", true
	case tiling.Fanout:
		return "fanout_premises", true
	}
	return "", false
}

// Behind lists the theorems that together prove a law for all of some tilings, at every size.
// It is empty unless there are such theorems.
func Behind(law spec.Law, tilings ...model.Tiling) []string {
	var names []string
	if name, ok := ofCasts[law]; ok {
		names = append(names, name)
	} else if !slices.Contains(premises, law) {
		return nil
	}
	for _, cut := range tilings {
		name, ok := ofTiling(cut)
		if !ok {
			return nil
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// Qualify gives the result of one of the prover's laws its own evidence and bound. Only a law that a theorem
// stands behind is proved. Shapes says which shapes the prover asked the tilings about.
func Qualify(result *spec.Result, shapes string, tilings ...model.Tiling) {
	names := Behind(result.Law, tilings...)
	switch {
	case names != nil && result.Verdict == spec.Holds:
		result.Evidence = spec.Proved
		result.Theorems = names
		result.Bound = "every shape, every failure set and every priority"
	case result.Law == spec.TilingPure:
		result.Evidence = spec.Observed
		result.Bound = "two calls on each of " + shapes
	case result.Law == spec.TilingDepth || result.Law == spec.TilingFanOut:
		result.Evidence = spec.Exhaustive
		result.Bound = "no rank down and no chosen root, from " + shapes
	default:
		result.Evidence = spec.Exhaustive
		result.Bound = shapes
	}
}
