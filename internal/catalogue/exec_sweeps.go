package catalogue

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func execSweeps() []sweep.Sweep {
	const subject = "random runs up to 64 members"
	anyOp := slices.Concat([]spec.Law{spec.ExecAgreement}, traces.Laws(), []spec.Law{spec.LinearLink})
	return []sweep.Sweep{
		DenotationLaw().Sampled("random runs up to 256 members", 1000, RunCases(1, 256)),
		runProperty(checkRun, anyOp...).Sampled(subject, 400, RunCases(1, 64)),
		runProperty(checkRun, spec.LinearRound).
			Sampled(subject, 150, RunCases(1, 64, model.Gather, model.Reduce, model.AllReduce)),
		runProperty(checkRun, spec.LinearLog).Sampled(subject, 150, RunCases(1, 64, model.Broadcast, model.Scatter)),
		runProperty(checkPlantedRun, spec.ExecPlantedFault).Sampled("random runs up to 16 members", 200, faultyRuns(16)),
	}
}

func runProperty(check func(RunCase) spec.Findings, laws ...spec.Law) sweep.Property[RunCase] {
	return sweep.Property[RunCase]{Laws: laws, Check: check, Smaller: RunCase.Smaller, Describe: RunCase.String}
}

// RunLaws is every law of a run on correct actors.
func RunLaws() sweep.Property[RunCase] {
	laws := slices.Concat([]spec.Law{spec.ExecAgreement, spec.LinearLog}, traces.AllLaws(model.AllReduce))
	return runProperty(checkRun, laws...)
}

func checkRun(c RunCase) spec.Findings {
	run, err := c.Execute(context.Background())
	if err != nil {
		return spec.Findings{{Law: spec.ExecAgreement, Kind: "refused", Message: err.Error(), Breaks: RunLaws().Laws}}
	}
	findings := traces.Judge(context.Background(), run.Trace).Findings
	return append(run.Agreement, findings...)
}

// faultyRuns draws runs with a fault that is sure to show.
func faultyRuns(most int) *rapid.Generator[RunCase] {
	runs := RunCases(2, most)
	return rapid.Custom(func(t *rapid.T) RunCase {
		c := runs.Draw(t, "run")
		c.Fault, c.Rounds = rapid.SampledFrom(exec.Faults(c.Op)).Draw(t, "fault"), max(c.Rounds, 2)
		if c.Combine == model.Min || c.Combine == model.Max {
			c.Combine = model.Sum // an extreme hides a value that is repeated or missed
		}
		return c
	})
}

// catchers is the law that must notice each fault.
var catchers = map[exec.Fault]spec.Law{
	exec.FaultDuplicate: spec.TraceMessages, exec.FaultLoss: spec.TraceMessages,
	exec.FaultSwap: spec.TraceResult, exec.FaultCountTwice: spec.TraceResult, exec.FaultNoWait: spec.TraceResult,
	exec.FaultStale: spec.TraceResult, exec.FaultFinishTwice: spec.TraceFinishOnce, exec.FaultEarly: spec.LinearRound,
}

func checkPlantedRun(c RunCase) spec.Findings {
	run, err := c.Execute(context.Background())
	if err != nil {
		return spec.Findings{{Law: spec.ExecPlantedFault, Kind: "refused", Message: err.Error(), Unsure: true}}
	}
	findings := traces.Judge(context.Background(), run.Trace).Findings
	if findings.Against(catchers[c.Fault]).Verdict() != spec.Violated {
		return spec.Found(spec.ExecPlantedFault, "missed", "%s does not notice the fault", catchers[c.Fault])
	}
	return nil
}

// DenotationLaw holds the pure executor to what each collective means. It reduces by joining text,
// which records the order of the fold.
func DenotationLaw() sweep.Property[RunCase] { return denotationLaw(exec.Collective[string].Interpret) }

func denotationLaw(interpret func(exec.Collective[string], model.Schedule) (exec.Result[string], error)) sweep.Property[RunCase] {
	return runProperty(func(c RunCase) spec.Findings {
		schedule, err := c.Plan().Schedule()
		if err != nil {
			return unrouted(spec.ExecDenotation, err)
		}
		tree, err := schedule.Tree()
		if err != nil {
			return unrouted(spec.ExecDenotation, err)
		}
		call := exec.Collective[string]{
			Op: c.Op, InRankOrder: c.InRankOrder, Inputs: map[model.Rank]string{},
			Combine: func(a, b string) string { return a + b },
		}
		for rank := range schedule.Live() {
			call.Inputs[rank] = strconv.FormatInt(int64(rank), 10) + ";"
		}
		got, err := interpret(call, schedule)
		if err != nil {
			return spec.Found(spec.ExecDenotation, "refused", "%v", err)
		}
		want := denotation(call, tree)
		if i := firstDifference(got, want); i >= 0 {
			return spec.Found(spec.ExecDenotation, "differs",
				"the pure executor gives %s, not %s", itemAt(got, i), itemAt(want, i))
		}
		return nil
	}, spec.ExecDenotation)
}

// denotation is what the table of collectives says a call means, without any message. The tree gives only the
// root, and the order in which the members are combined or gathered.
func denotation(call exec.Collective[string], tree *model.Tree[model.Rank]) (want exec.Result[string]) {
	ascending := slices.Sorted(maps.Keys(call.Inputs))
	order := ascending
	if !call.InRankOrder {
		order = nil
		for node := range tree.Preorder() {
			order = append(order, node.Value)
		}
	}
	members, _ := model.List(order...) // a tree has distinct ranks
	meaning, _ := spec.NewMeaning(model.Call{Op: call.Op, Members: members, Root: tree.Value, Count: 1})
	row := collective.Of(call.Op)
	// The executor keeps each block under the rank that it is from or for.
	input := func(member model.Index, slot int) string {
		if row.Input.PerMember() {
			return call.Inputs[order[slot]]
		}
		return call.Inputs[order[member]]
	}
	values := map[spec.Want]string{}
	for _, rank := range ascending {
		member, _ := members.IndexOf(rank)
		for slot := range meaning.OutputLen(member) {
			wanted := meaning.Want(member, slot)
			if _, known := values[wanted]; !known {
				values[wanted], _ = spec.Expected(meaning, member, slot, input, call.Combine)
			}
			item := exec.Item[string]{Rank: rank, Value: values[wanted]}
			if row.Output.PerMember() {
				item.Rank = order[slot]
			}
			want = append(want, item)
		}
	}
	return want
}
