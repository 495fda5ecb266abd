package catalogue

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

func exploreSweeps() []sweep.Sweep {
	reliableLaws := []spec.Law{spec.ExploreAtMostOnce, spec.ExploreInOrder, spec.ExploreDelivered, spec.ExploreSettles}
	return []sweep.Sweep{
		sweep.Property[exploreCase]{Laws: reliableLaws, Check: exploreCase.checkReliable}.Exhaustive(
			"the reliable protocol", "every interleaving on tiles of up to 4 members and every network that it takes, with "+
				"one crash, drop or duplicate in one round; and on 2 members with two rounds, a crash and a drop",
			len(exploredShapes), reliableCases),
		sweep.Property[exploreCase]{Laws: []spec.Law{spec.ExploreOneResult}, Check: exploreCase.checkPlain}.Exhaustive(
			"the plain protocol", "every interleaving of two float all-reduces in a fixed order, on tiles of up to "+
				"4 members and every network, with no faults", len(exploredShapes), plainCases),
		sweep.Property[explore.Mechanism]{Laws: []spec.Law{spec.ExploreMechanisms}, Check: checkNeeded}.Exhaustive(
			"the reliable protocol's mechanisms", "each one, on 2 members", 1,
			func(int) iter.Seq[explore.Mechanism] { return slices.Values(explore.Mechanisms()) }),
		sweep.Property[uint64]{Laws: []spec.Law{spec.ExploreReductions}, Check: CrossCheckRandom}.Sampled(
			"small random programs", 300, rapid.Uint64()),
		sweep.Property[exploreCase]{Laws: []spec.Law{spec.ClaimRoutingSurvivesCrash}, Check: exploreCase.checkCrash}.Search(
			func(yield func(exploreCase) bool) {
				for unit := range exploredShapes {
					if !yield(exploreCase{Cast: exploredCasts(unit)[0], Crashes: 1}) {
						return
					}
				}
			}),
	}
}

// exploreCase is a plan, and what it runs on.
type exploreCase struct {
	Cast       gen.Cast        `json:"cast"`
	Network    explore.Network `json:"network,omitempty"`
	Rounds     int             `json:"rounds,omitempty"`
	Crashes    int             `json:"crashes,omitempty"`
	Drops      int             `json:"drops,omitempty"`
	Duplicates int             `json:"duplicates,omitempty"`
}

// Validate keeps a case that is typed in to a size that needs no budget.
func (c exploreCase) Validate() error {
	if err := c.Cast.Validate(); err != nil {
		return err
	}
	if c.Cast.Tile.Len() > 4 || c.Rounds > 2 || max(c.Crashes, c.Drops, c.Duplicates) > 1 {
		return errors.New("the limit here is 4 members, 2 rounds and one fault of each kind; use `tilecheck explore`")
	}
	return nil
}

var exploredShapes = [][]int{{1}, {2}, {3}, {2, 2}, {4}}

func exploredCasts(unit int) (casts []gen.Cast) {
	tile, _ := model.RowMajor(exploredShapes[unit]...) // the shapes are lawful
	for _, t := range []model.Tiling{tiling.Block{}, tiling.Bisection{}, tiling.Fanout(1)} {
		casts = append(casts, gen.Cast{Tile: tile, Tiling: gen.Named{Tiling: t}})
	}
	return casts
}

func reliableCases(unit int) iter.Seq[exploreCase] {
	var cases []exploreCase
	for _, cast := range exploredCasts(unit) {
		for _, network := range []explore.Network{explore.FIFO, explore.Mailbox, explore.Unordered} {
			cases = append(cases, exploreCase{cast, network, 1, 1, 0, 0}, exploreCase{cast, network, 1, 0, 1, 0},
				exploreCase{cast, network, 1, 0, 0, 1})
			if cast.Tile.Len() == 2 {
				cases = append(cases, exploreCase{cast, network, 2, 1, 1, 0})
			}
		}
	}
	return slices.Values(cases)
}

func plainCases(unit int) iter.Seq[exploreCase] {
	var cases []exploreCase
	for _, cast := range exploredCasts(unit) {
		for _, network := range explore.Networks() {
			cases = append(cases, exploreCase{Cast: cast, Network: network, Rounds: 2})
		}
	}
	return slices.Values(cases)
}

// explore returns the findings against the laws that do not hold. An error is a finding against law.
func (c exploreCase) explore(m explore.Model, law spec.Law) spec.Findings {
	results, err := explore.Check(context.Background(), m,
		explore.Options{Network: c.Network, Crashes: c.Crashes, Drops: c.Drops, Duplicates: c.Duplicates})
	if err != nil {
		return spec.Found(law, "refused", "%v", err)
	}
	return findingsOf(results)
}

// findingsOf returns the violations that a search found or, without any, why it leaves some laws undecided.
func findingsOf(results []spec.Result) spec.Findings {
	var violations, doubts spec.Findings
	for _, result := range results {
		switch result.Verdict {
		case spec.Violated:
			violations = append(violations, result.Findings...)
		case spec.Inconclusive:
			doubts = append(doubts, spec.Finding{Law: result.Law, Kind: "undecided", Message: result.Message, Unsure: true})
		}
	}
	if len(violations) > 0 {
		return violations
	}
	return doubts
}

func (c exploreCase) checkReliable() spec.Findings {
	return c.explore(explore.Reliable{Plan: c.Cast.Plan(), Rounds: c.Rounds}, spec.ExploreDelivered)
}

// plain blames on law whatever goes wrong in the plain protocol.
func (c exploreCase) plain(op model.Op, law spec.Law) spec.Findings {
	schedule, err := c.Cast.Plan().Schedule()
	if err != nil {
		return spec.Found(law, "refused", "%v", err)
	}
	schedule.Op = op
	findings := c.explore(explore.Schedule{Schedule: schedule, Lowering: program.Lowering{Rounds: c.Rounds}}, law)
	for i := range findings {
		findings[i].Law, findings[i].Message = law, fmt.Sprintf("with %v: %s", c.Cast, findings[i].Message)
	}
	return findings
}

func (c exploreCase) checkPlain() spec.Findings {
	return c.plain(model.AllReduce, spec.ExploreOneResult)
}

func (c exploreCase) checkCrash() spec.Findings {
	return c.plain(model.Broadcast, spec.ClaimRoutingSurvivesCrash)
}

// checkNeeded takes a mechanism out of a case in which the whole protocol holds.
func checkNeeded(mechanism explore.Mechanism) spec.Findings {
	c := exploreCase{Cast: exploredCasts(1)[0], Rounds: 2, Crashes: 1, Drops: 1}
	return c.checkBrokenWithout(mechanism)
}

func (c exploreCase) checkBrokenWithout(mechanism explore.Mechanism) spec.Findings {
	m := explore.Reliable{Plan: c.Cast.Plan(), Rounds: c.Rounds, Without: []explore.Mechanism{mechanism}}
	findings := c.explore(m, spec.ExploreMechanisms)
	switch findings.Verdict() {
	case spec.Holds:
		return spec.Found(spec.ExploreMechanisms, "needless", "the protocol holds without %s", mechanism)
	case spec.Inconclusive:
		return under(spec.ExploreMechanisms, findings)
	}
	return findings.Against(spec.ExploreMechanisms) // which has only a refusal
}

// CrossCheckRandom holds the reductions to the unreduced search on [RandomExploration] of a seed.
func CrossCheckRandom(seed uint64) spec.Findings {
	p, options := RandomExploration(seed)
	findings, err := explore.CrossCheck(context.Background(), explore.Program{Program: p}, options)
	if err != nil {
		return spec.Found(spec.ExploreReductions, "refused", "%v", err)
	}
	return findings
}
