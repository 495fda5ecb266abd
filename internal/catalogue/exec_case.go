package catalogue

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// RunCase is some rounds of a collective over a plan.
type RunCase struct {
	gen.Cast
	Op          model.Op      `json:"op"`
	Combine     model.Combine `json:"combine,omitempty"`
	InRankOrder bool          `json:"rank_order,omitempty"`
	Rounds      int           `json:"rounds"`
	// Seed draws the inputs and perturbs the timing.
	Seed  uint64     `json:"seed"`
	Fault exec.Fault `json:"fault,omitempty"`
}

// The limits on a run, which has a goroutine for each member and holds its whole trace.
const (
	maxRunMembers = 1 << 19
	maxRunCalls   = 1 << 21 // live members times rounds
	maxRunValues  = 1 << 25 // in all of the lists that its events carry
)

var (
	treeOps   = collective.Trees[model.Op]()
	operators = []model.Combine{model.Sum, model.Min, model.Max, model.Append}
)

// Validate refuses a case that cannot be run.
func (c RunCase) Validate() error {
	switch live := c.Plan().Group().LiveCount(); {
	case !slices.Contains(treeOps, c.Op):
		return fmt.Errorf("%.40q is not %s", c.Op, collective.TreeChoices())
	case c.Op.Combines() && !slices.Contains(operators, c.Combine):
		return fmt.Errorf("--combine: %.40q is not sum, min, max or append", c.Combine)
	case !c.Op.Combines() && c.Combine != "":
		return fmt.Errorf("--combine is for reduce and allreduce, not %s", c.Op)
	case ledger.IsCast(c.Op) && c.InRankOrder:
		return fmt.Errorf("--rank-order is for gather, reduce and allreduce, not %s", c.Op)
	case live > maxRunMembers:
		return fmt.Errorf("%s live members are past the limit of %s for a run; `tilecheck prove` takes any size",
			words.Number(live), words.Limit(maxRunMembers))
	case c.Rounds < 1 || c.Rounds > maxRunCalls/max(live, 1):
		return fmt.Errorf("live members times rounds must be from 1 to the limit of %s for a run", words.Limit(maxRunCalls))
	}
	s, err := c.Plan().Schedule()
	if err == nil && s.LiveCount() == 0 {
		err = errors.New("every member is down, so there is nothing to run")
	}
	if err == nil && c.listedValues(s) > maxRunValues/c.Rounds {
		err = fmt.Errorf("the lists in this run's trace would pass the limit of %s values; "+
			"use fewer members or rounds, or a shallower tiling", words.Limit(maxRunValues))
	}
	return err
}

// listedValues returns about how many values one round's messages and results hold in lists.
func (c RunCase) listedValues(s model.Schedule) int {
	if c.Op == model.AllReduce && c.Combine == model.Append {
		return 3 * s.LiveCount() * s.LiveCount()
	}
	if c.Op == model.Broadcast || c.Op.Combines() && c.Combine != model.Append && !c.InRankOrder {
		return 0
	}
	depths, total := make(map[model.Rank]int, len(s.Steps)), 0
	for _, step := range s.Steps {
		depths[step.To] = depths[step.From] + 1
		total += 2 * depths[step.To]
	}
	return total
}

// String gives the case as the flags of the run command.
func (c RunCase) String() string {
	text := fmt.Sprintf("--op %s --rounds %d --seed %d", c.Op, c.Rounds, c.Seed)
	if c.Combine != "" {
		text += " --combine " + string(c.Combine)
	}
	if c.InRankOrder {
		text += " --rank-order"
	}
	if c.Fault != "" {
		text += " --fault " + string(c.Fault)
	}
	return text + " " + c.Cast.String()
}

// Smaller yields cases with a smaller plan or fewer rounds.
func (c RunCase) Smaller() iter.Seq[RunCase] {
	return func(yield func(RunCase) bool) {
		for cast := range c.Cast.Smaller() {
			smaller := c
			smaller.Cast = cast
			if cast.Plan().Group().LiveCount() > 0 && !yield(smaller) {
				return
			}
		}
		c.Rounds--
		if c.Rounds > 0 {
			yield(c)
		}
	}
}

// RunCases draws runs with from fewest to most live members, of the given collectives or of any.
func RunCases(fewest, most int, ops ...model.Op) *rapid.Generator[RunCase] {
	if len(ops) == 0 {
		ops = treeOps
	}
	casts := gen.Casts(most)
	return rapid.Custom(func(t *rapid.T) RunCase {
		c := RunCase{
			Cast: casts.Draw(t, "cast"), Op: rapid.SampledFrom(ops).Draw(t, "op"),
			Rounds: rapid.IntRange(1, 4).Draw(t, "rounds"), Seed: uint64(rapid.Uint32().Draw(t, "seed")),
		}
		if c.Tile.Len() < fewest {
			c.Tile, _ = model.RowMajor(fewest)
			c.Down, c.Root = model.RankSet{}, nil
		}
		if c.Plan().Group().LiveCount() < fewest {
			c.Down = model.RankSet{}
		}
		if c.Op.Combines() {
			c.Combine = rapid.SampledFrom(operators).Draw(t, "combine")
		}
		c.InRankOrder = !ledger.IsCast(c.Op) && rapid.IntRange(0, 3).Draw(t, "order") == 3
		return c
	})
}

// calls draws each round's inputs. They are distinct and positive, and every sum of them is below
// 2^53, so any JSON reader keeps them exact.
func (c RunCase) calls(group model.Group) []exec.Collective[any] {
	random, live := rand.New(rand.NewPCG(c.Seed, 0)), group.LiveCount()
	combine := map[model.Combine]func(a, b any) any{
		model.Sum:    func(a, b any) any { return a.(int64) + b.(int64) },
		model.Min:    func(a, b any) any { return min(a.(int64), b.(int64)) },
		model.Max:    func(a, b any) any { return max(a.(int64), b.(int64)) },
		model.Append: func(a, b any) any { return slices.Concat(a.([]int64), b.([]int64)) },
	}[c.Combine]
	ranks, calls := slices.Collect(group.Live()), make([]exec.Collective[any], c.Rounds)
	for round := range calls {
		inputs := make(map[model.Rank]any, live)
		for i, nth := range random.Perm(live) {
			value := int64(round*live+nth+1)*100 + random.Int64N(100)
			inputs[ranks[i]] = value
			if c.Combine == model.Append {
				inputs[ranks[i]] = []int64{value}
			}
		}
		calls[round] = exec.Collective[any]{Op: c.Op, Inputs: inputs, Combine: combine, InRankOrder: c.InRankOrder}
	}
	return calls
}

// Execution is a run's trace, and how its results compare with the pure executor's.
type Execution struct {
	Trace     model.Trace
	Agreement spec.Findings
	Waits     []spec.Wait
}

// Execute runs the case on actors. An error means that they could not be started.
func (c RunCase) Execute(ctx context.Context) (Execution, error) {
	schedule, err := c.Plan().Schedule()
	if err != nil {
		return Execution{}, err
	}
	calls := c.calls(schedule.Group)
	options := exec.Options{Seed: c.Seed, Trace: true, Combine: c.Combine, Fault: c.Fault}
	outcome, err := exec.RunRounds(ctx, schedule, calls, options)
	if outcome.Trace == nil {
		return Execution{}, err
	}
	r := Execution{Trace: *outcome.Trace}
	if stuck, ok := errors.AsType[*exec.StuckError](err); ok {
		r.Waits, r.Agreement = stuck.Waits, spec.Found(spec.ExecAgreement, "stuck", "%v", err)
	} else if err != nil {
		r.Agreement = spec.Found(spec.ExecAgreement, "stopped", "%v before the actors finished", err)
		r.Agreement[0].Unsure = ctx.Err() != nil
	}
	for round, got := range outcome.Results {
		want, err := calls[round].Interpret(schedule)
		if err != nil {
			return r, err
		}
		if i := firstDifference(got, want); i >= 0 {
			r.Agreement.Add(spec.Finding{Law: spec.ExecAgreement, Kind: "differs", Message: fmt.Sprintf(
				"in round %d the actors give %s, but the pure executor gives %s", round, itemAt(got, i), itemAt(want, i))})
		}
	}
	return r, nil
}

func firstDifference[T any](got, want exec.Result[T]) int {
	for i := range max(len(got), len(want)) {
		if i == len(got) || i == len(want) || got[i].Rank != want[i].Rank || !reflect.DeepEqual(got[i].Value, want[i].Value) {
			return i
		}
	}
	return -1
}

func itemAt[T any](result exec.Result[T], i int) string {
	if i == len(result) {
		return "nothing more"
	}
	return fmt.Sprintf("%s for rank %d", ledger.Show(model.Value(check.JSON(result[i].Value))), result[i].Rank)
}
