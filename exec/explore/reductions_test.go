package explore_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

var programCount = flag.Uint64("programs", 10_000, "how many random programs to search")

func seeds(share uint64) uint64 {
	if testing.Short() {
		share *= 10
	}
	return *programCount / share
}

func TestReducedSearchAgreesWithUnreduced(t *testing.T) {
	kinds := map[string]int{}
	for seed := range seeds(1) {
		p, options := catalogue.RandomExploration(seed)
		// Most use every reduction; the rest show that each is sound without the help of another.
		if all := explore.Reductions(); seed%4 == 0 {
			options.Off = []explore.Reduction{all[seed/4%uint64(len(all))]}
		}
		if findings := testkit.Must(explore.CrossCheck(t.Context(), explore.Program{Program: p}, options)); len(findings) > 0 {
			t.Fatalf("seed %d, %+v: %v", seed, options, findings)
		}
		kinds[fmt.Sprint(options.Network, options.Crashes > 0, options.Drops > 0, options.Duplicates > 0)]++
	}
	if want := 4 * 7; len(kinds) != want {
		t.Errorf("the programs cover %d mixes of network and faults, want %d", len(kinds), want)
	}
}

// Random programs seldom have these shapes.
func TestReductionsOnHardCases(t *testing.T) {
	in, sum := program.Input.At(0), program.Output.At(0)
	for name, c := range map[string]struct {
		options explore.Options
		write   func(*program.Builder)
	}{
		"a fold's first receive lets a sibling call for another message": {
			explore.Options{Operator: spec.Exact}, func(b *program.Builder) {
				fold := b.Thread(0)
				fold.Copy(sum, in, 1)
				fold.ReceiveCombine(program.AnyRank, sum, sum, 1)
				first := fold.Last()
				fold.ReceiveCombine(program.AnyRank, sum, sum, 1)
				b.Thread(0).Send(3, in, 0).After = []program.Place{first}
				b.Thread(1).Send(0, in, 1)
				b.Thread(2).Send(0, in, 1)
				late := b.Thread(3)
				late.Receive(0, program.Scratch.At(0), 0)
				late.Send(0, in, 1)
			}},
		"a rendezvous runs through a rank that has crashed": {
			explore.Options{Network: explore.Rendezvous, Crashes: 1}, func(b *program.Builder) {
				root, sender, relay, end := b.Thread(0), b.Thread(1), b.Thread(2), b.Thread(3)
				sender.Send(2, in, 1)
				sender.Send(0, in, 1)
				relay.ReceiveSend(1, 3, sum, 1)
				relay.Copy(sum, in, 1)
				b.Thread(3).Send(0, in, 1)
				end.Receive(2, sum, 1)
				root.Receive(program.AnyRank, sum, 1)
			}},
	} {
		b := program.NewBuilder(name, model.Call{Op: model.AllReduce, Members: testkit.Must(model.RowMajor(4)), Count: 1})
		c.write(b)
		m := explore.Program{Program: testkit.Must(b.Build())}
		if findings := testkit.Must(explore.CrossCheck(t.Context(), m, c.options)); len(findings) > 0 {
			t.Errorf("case %s: %v", name, findings)
		}
	}
}

// The data checker orders steps by another method, and shares no scheduling code with the explorer.
func TestAgreesWithTheDataChecker(t *testing.T) {
	verdicts := map[spec.Verdict]int{}
	for seed := range seeds(4) {
		p, o := catalogue.RandomExploration(seed)
		o.Crashes, o.Drops, o.Duplicates, o.Off = 0, 0, 0, []explore.Reduction{explore.OneRun}
		assume := programs.Assumptions{Operator: o.Operator}
		if o.Network == explore.Rendezvous || o.Buffer > 0 {
			assume.Buffer = &o.Buffer
		}
		report := testkit.Must(programs.Run(t.Context(), p, assume))
		want := report.Findings.Verdict()
		if o.Network == explore.Unordered || want == spec.Inconclusive {
			continue
		}
		results := testkit.Must(explore.Check(t.Context(), explore.Program{Program: p}, o))
		results = slices.DeleteFunc(results, func(r spec.Result) bool { return r.Law == spec.ExploreOneResult })
		if want == spec.Violated && o.Network == explore.Mailbox && spec.Overall(results) == spec.Holds &&
			slices.ContainsFunc(report.Findings, programs.TimingDecides) {
			continue // a mailbox may not allow the checker's run
		}
		verdicts[want]++
		if spec.Overall(results) != want {
			t.Errorf("seed %d, %+v: the explorer finds %v broken, and the data checker says %q",
				seed, o, broken(results), report.Findings)
		}
	}
	if verdicts[spec.Holds] < 20 || verdicts[spec.Violated] < 20 {
		t.Errorf("too few of a verdict were compared: %v", verdicts)
	}
}

// Check fails if a counterexample does not replay, so this tries the shortener on every kind of violation.
func TestEveryCounterexampleReplays(t *testing.T) {
	var seen []spec.Law
	for seed := range seeds(10) {
		p, options := catalogue.RandomExploration(seed)
		m := explore.Program{Program: p}
		for _, result := range testkit.Must(explore.Check(t.Context(), m, options)) {
			if result.Counterexample == nil {
				continue
			}
			again, err := explore.Replay(t.Context(), m, options, result.Counterexample)
			if err != nil || again.Verdict != spec.Violated || again.Message != result.Message {
				t.Fatalf("seed %d: %q replays as %q, %v", seed, result.Message, again.Message, err)
			}
			seen = append(seen, result.Law)
		}
	}
	for _, law := range []spec.Law{spec.ProgramDeadlock, spec.ProgramLeftover, spec.ProgramRace, spec.DataDefined,
		spec.DataResult, spec.DataInputKept, spec.ExploreAtMostOnce} {
		if !slices.Contains(seen, law) {
			t.Errorf("no program broke %s", law)
		}
	}
}

func broken(results []spec.Result) (laws []spec.Law) {
	for _, result := range results {
		if result.Verdict == spec.Violated {
			laws = append(laws, result.Law)
		}
	}
	return laws
}
