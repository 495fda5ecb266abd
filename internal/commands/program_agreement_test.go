package commands

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// randomPrograms is how many programs a test tries: all of some number in CI, and otherwise a few of them.
func randomPrograms(all uint64) uint64 {
	if os.Getenv("TILECHECK_CI") != "" {
		return all
	}
	return all / 20
}

// agreement compares `check`, the reduced search and a plain search, and counts what it has seen.
type agreement map[string]int

func (seen agreement) compare(t *testing.T, seed uint64, p *program.Program, options ProgramOptions) {
	t.Helper()
	fail := func(format string, args ...any) {
		var text bytes.Buffer
		_ = programfile.Write(&text, p)
		t.Logf("seed %d, %d rounds, %v, buffer %v: %s", seed, options.Rounds, options.Operator, options.Buffer, &text)
		t.Fatalf(format, args...)
	}
	m := explore.Program{Program: p}
	if options.Rounds > 1 {
		m.Program = testkit.Must(p.Repeat(options.Rounds))
	}
	o := explore.Options{Operator: options.Operator, Off: []explore.Reduction{explore.OneRun}}
	if options.Buffer != nil && *options.Buffer == 0 {
		o.Network = explore.Rendezvous
	} else if options.Buffer != nil {
		o.Buffer = *options.Buffer
	}
	if differences := testkit.Must(explore.CrossCheck(t.Context(), m, o)); len(differences) > 0 {
		fail("the reduced and the plain search differ: %v", differences)
	}
	checked := testkit.Must(Checker{Program: options}.checkProgram(t.Context(), files.Program{Program: p}, spec.Result{}))
	if spec.Overall(checked) == spec.Inconclusive {
		fail("check cannot tell: %+v", checked)
	}
	if programs.IsOneSided(p) {
		askAgain(t, p, options, checked)
	}
	// Only a race or a hang, which leaves no one result, may keep a law of a one-sided program open.
	decidesAll := programs.IsOneSided(p) && !slices.ContainsFunc(checked, func(r spec.Result) bool {
		return r.Verdict == spec.Violated && (r.Law == spec.ProgramRace || r.Law == spec.ProgramDeadlock)
	})
	open := lawsWith(checked, spec.Inconclusive)
	if decidesAll && len(open) > 0 {
		fail("check cannot tell %v", open)
	}
	if programs.IsOneSided(p) { // to shorten runs that break the open laws would double the test's time
		o.Laws = testkit.Must(spec.NewFilter(append(lawsWith(checked, spec.Holds), lawsWith(checked, spec.Violated)...)...))
	}
	searched, err := explore.Check(t.Context(), m, o)
	if err != nil {
		fail("%v", err)
	}
	for _, got := range checked {
		at := slices.IndexFunc(searched, func(r spec.Result) bool { return r.Law == got.Law })
		if at < 0 {
			continue
		}
		want := searched[at]
		// Where there is a deadlock or a fault of size, the two differ in how much more they blame.
		lenient := spec.Overall(checked) == spec.Violated && got.Verdict == spec.Holds && got.Law == spec.DataDefined ||
			want.Verdict == spec.Inconclusive || got.Law == spec.ProgramLeftover && spec.Overall(searched) == spec.Violated
		if got.Verdict != spec.Inconclusive && got.Verdict != want.Verdict && (decidesAll || !lenient) {
			fail("%s: check says %s (%s), and the search %s (%s)", got.Law, got.Verdict, got.Message, want.Verdict, want.Message)
		}
		if decidesAll && got.Law == spec.DataResult {
			seen["all decided"]++
		}
		if got.States == nil {
			seen[string(got.Law)+" "+string(got.Verdict)]++
		} else if got.Law == spec.ProgramRace {
			seen["searched"]++
		}
	}
	seen[string(spec.Overall(checked))]++
}

func lawsWith(results []spec.Result, verdict spec.Verdict) (laws []string) {
	for _, result := range results {
		if result.Verdict == verdict {
			laws = append(laws, string(result.Law))
		}
	}
	return laws
}

// askAgain picks the laws that were left open, as a user would, since `check` does not search once one is broken.
func askAgain(t *testing.T, p *program.Program, options ProgramOptions, results []spec.Result) {
	for asked := results; spec.Overall(asked) == spec.Violated; {
		open := lawsWith(asked, spec.Inconclusive)
		if len(open) == 0 {
			return
		}
		checker := Checker{Program: options, Laws: testkit.Must(spec.NewFilter(open...))}
		asked = testkit.Must(checker.checkProgram(t.Context(), files.Program{Program: p}, spec.Result{}))
		for _, result := range asked {
			results[slices.IndexFunc(results, func(r spec.Result) bool { return r.Law == result.Law })] = result
		}
	}
}

func (seen agreement) demand(t *testing.T, outcomes ...string) {
	t.Log(seen)
	for _, outcome := range outcomes {
		if seen[outcome] < 5 {
			t.Errorf("too few programs gave %q", outcome)
		}
	}
}

func TestOneSidedProgramsAgree(t *testing.T) {
	seen := agreement{}
	for seed := range randomPrograms(10_000) {
		p, options := randomOneSided(seed)
		seen.compare(t, seed, p, options)
	}
	seen.demand(t, "holds", "searched", "program/no-race holds", "program/no-race violated", "program/no-deadlock violated",
		"data/contributions holds", "data/contributions violated", "data/defined holds", "data/defined violated",
		"data/input-kept holds", "data/input-kept violated", "all decided")
}

func TestCheckDecidesTwoSidedProgramsAsTheExplorerDoes(t *testing.T) {
	seen := agreement{}
	for seed := range randomPrograms(4_000) {
		p, o := catalogue.RandomExploration(seed)
		options := ProgramOptions{Assumptions: programs.Assumptions{Operator: o.Operator}}
		if o.Network == explore.Rendezvous || o.Buffer > 0 {
			options.Buffer = &o.Buffer
		}
		if seed%8 == 0 && len(p.Ranks) == 2 {
			options.Rounds = 2
		}
		seen.compare(t, seed, p, options)
	}
	seen.demand(t, "holds", "violated", "program/no-race violated")
}

func TestGatheringsAgree(t *testing.T) {
	seen := agreement{}
	for seed := range randomPrograms(2_000) {
		d := dice{rand.New(rand.NewPCG(seed, 2))}
		seen.compare(t, seed, d.gathering(), ProgramOptions{Assumptions: programs.Assumptions{Operator: spec.Operator(d.IntN(3))}})
	}
	seen.demand(t, "holds", "violated", "searched", "data/contributions holds")
}

type dice struct{ *rand.Rand }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// gathering is a star that receives from any rank, sums and perhaps answers, with a slip now and then.
func (d dice) gathering() *program.Program {
	in, out := program.Input.At(0), program.Output.At(0)
	ranks, op := 3+d.IntN(2), []model.Op{model.Reduce, model.AllReduce}[d.IntN(2)]
	b := program.NewBuilder("star", model.Call{Op: op, Members: testkit.Must(model.RowMajor(ranks)), Count: 1})
	root, atOnce := b.Thread(0), d.oneIn(2)
	slip := func(right program.Slot) program.Slot {
		if d.oneIn(12) {
			return []program.Slot{out, program.Scratch.At(1), program.Scratch.At(2)}[d.IntN(3)]
		}
		return right
	}
	root.Copy(out, in, 1)
	for i := 1; i < ranks; i++ {
		root.Receive(program.AnyRank, slip(program.Scratch.At(i)), 1)
		if atOnce {
			root.Combine(out, slip(program.Scratch.At(i)), 1)
		}
	}
	for i := 1; i < ranks && !atOnce; i++ {
		root.Combine(out, slip(program.Scratch.At(i)), 1)
	}
	for i := model.Rank(1); int(i) < ranks; i++ {
		leaf := b.Thread(i)
		leaf.Send(0, in, 1).Lend = d.oneIn(6)
		if op == model.AllReduce {
			root.Send(i, slip(out), 1)
			leaf.Receive(0, out, 1)
		}
		if d.oneIn(10) {
			leaf.Send(0, in, 1)
			root.Receive(program.AnyRank, program.Scratch.At(0), 1)
		}
	}
	return testkit.Must(b.Build())
}
