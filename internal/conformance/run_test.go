package conformance

import (
	"context"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

var seeds = flag.Uint64("seeds", 1, "how many seeds each faulty and each correct implementation is run on")

func run(t *testing.T, peer adapter.Peer, options Options) Findings {
	t.Helper()
	if options.Timeout == 0 {
		options.Timeout = time.Minute
	}
	found, err := Run(t.Context(), peer, options)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func seeded(seed uint64) Options { return Options{Options: sweep.Options{Seed: seed}} }

// violations leaves out those that follow from another.
func violations(results []spec.Result) []spec.Result {
	return slices.DeleteFunc(slices.Clone(results), func(r spec.Result) bool { return r.Verdict != spec.Violated || r.Follows != "" })
}

// summary lists the violations by law and subject.
func summary(found Findings) string {
	var lines []string
	for _, r := range violations(found.Results) {
		lines = append(lines, fmt.Sprint(r.Law, " ", r.Subject))
	}
	return strings.Join(lines, "\n")
}

// capped keeps a test quick.
func capped(peer Handler) Handler {
	return func(r Request) (Answer, error) {
		answer, err := peer(r)
		if r.Type == "hello" {
			answer["max_members"] = 8
		}
		return answer, err
	}
}

func TestEveryFaultIsCaughtAndShrunk(t *testing.T) {
	for i, f := range append(faultyRouters(), otherFaulty()...) {
		if testing.Short() && i%8 > 0 {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			for seed := range *seeds {
				found := violations(run(t, f.peer, seeded(seed+1)).Results)
				if !slices.ContainsFunc(found, func(r spec.Result) bool { return r.Law == f.law }) {
					t.Errorf("seed %d: %s is not among %v", seed+1, f.law, found)
				}
				for _, result := range found {
					r := testkit.Must(ParseRequest(string(result.Counterexample)))
					if r.size() > f.least+1 || run(t, f.peer, Options{Case: &r}).Verdict != spec.Violated {
						t.Errorf("seed %d: %v is too large or does not replay: %s", seed+1, r, result.Law)
					}
				}
			}
		})
	}
}

func TestNoCorrectImplementationIsBlamed(t *testing.T) {
	for name, peer := range unusualButCorrect() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range *seeds {
				if found := run(t, peer, seeded(seed+1)); found.Verdict != spec.Holds {
					t.Errorf("seed %d: %v", seed+1, violations(found.Results))
				}
			}
		})
	}
}

func TestMonarchsThreeFaultsAreToldApart(t *testing.T) {
	want := `tile/select slices: select with an end past the size
conform/no-crash slices: select with step 0, panic, "attempt to divide by zero"
conform/no-crash slices: reshape, panic, "the slice is not rectangular"`
	if got := summary(run(t, Handler(monarchSlices), seeded(1))); got != want {
		t.Errorf("got:\n%s", got)
	}
}

func TestLevels(t *testing.T) {
	backwards := modelThen("route", tilings("block"), func(_ Request, a Answer) { slices.Reverse(a["steps"].([]model.Step)) })
	heap := declaring("route", tilings("fanout:2"), func(r Request) (Answer, error) {
		return Routed(treeOver(liveOf(r), heapParent)), nil
	})
	for _, test := range []struct {
		peer  Handler
		level Level
		want  string
	}{
		{backwards, Tree, ""},
		{backwards, Exact, "conform/exact test: route"},
		{heap, Contract, ""},
		{heap, Tree, "conform/same-tree test: route"},
	} {
		if got := summary(run(t, capped(test.peer), Options{Level: test.level})); got != test.want {
			t.Errorf("at %s: got %q, want %q", test.level, got, test.want)
		}
	}
	if got := run(t, capped(declaring("route", nil, Model)), Options{Level: Tree}).Verdict; got != spec.Inconclusive {
		t.Errorf("with no tiling to compare: %s", got)
	}
}

func TestOnlyWhatIsDeclaredIsAsked(t *testing.T) {
	keys := Answer{"down": false, "strides": "dense", "max_members": 9, "max_rank": 255, "ops": []string{"gather"}, "unsigned": true}
	strict := declaring("route select point run", keys, func(r Request) (Answer, error) {
		answer, err := Model(r)
		if r.Tiling != "" || r.Group().Down.Len() > 0 || r.size() > 9 || highest(*r.Tile) > 255 || !isRowMajor(*r.Tile) ||
			r.Op != "" && r.Op != "gather" || r.Rank != nil && *r.Rank > 255 || r.hasNegative() {
			panic("not declared")
		}
		return answer, err
	})
	if found := run(t, strict, seeded(1)); found.Verdict != spec.Holds {
		t.Error(violations(found.Results))
	}
}

func TestCheckingNothingIsNoPass(t *testing.T) {
	for name, peer := range map[string]Handler{
		"no requests": declaring("", nil, Model),
		"all unsupported": declaring("point", nil, func(Request) (Answer, error) {
			return Answer{"unsupported": true}, nil
		}),
		"only refusals": declaring("point", nil, func(r Request) (Answer, error) {
			_, err := Model(r)
			return Answer{"unsupported": true}, err
		}),
	} {
		if got := run(t, capped(peer), Options{}).Verdict; got != spec.Inconclusive {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestRepliesAreReadStrictly(t *testing.T) {
	j, r := judge{level: Contract}, RouteRequest(must(model.RowMajor(2)), model.RankSet{})
	for keys, wellFormed := range map[string]bool{
		`"ingress":0,"steps":[[0,1]]`:                                      true,
		`"ingress":0.0,"steps":[{"from":0,"to":1e0}],"error":null,"x":[1]`: true,
		`"entries":[0,1],"steps":[]`:                                       true,
		`"steps":[[0,1]]`:                                                  false,
		`"ingress":0`:                                                      false,
		`"Ingress":0,"steps":[[0,1]]`:                                      false,
		`"ingress":0,"steps":[[null,1]]`:                                   false,
		`"ingress":0,"steps":[[0,1.5]]`:                                    false,
		`"ingress":0,"steps":[["0",1]]`:                                    false,
		`"ingress":0,"steps":[[0,1,1]]`:                                    false,
		`"ingress":0,"steps":[[1]]`:                                        false,
		`"ingress":0,"steps":[{"to":1}]`:                                   false,
		`"ingress":false,"steps":[[0,1]]`:                                  false,
		`"ingress":7,"entries":[0],"steps":[[0,1]]`:                        false,
		`"ingress":1,"ingress":0,"steps":[[0,1]]`:                          false,
	} {
		findings := judged(j, r, 2, []byte(`{"id":2,`+keys+`}`)).Findings
		if wellFormed != (len(findings) == 0) || !wellFormed && findings[0].Law != spec.ConformWellFormed {
			t.Errorf("%s: %v", keys, findings)
		}
	}
}

func TestAnAnswerThatChangesIsReported(t *testing.T) {
	calls := 0
	found := run(t, capped(losesLastWhen(func(Request, int) bool { calls++; return calls%50 == 0 })), Options{})
	if got := summary(found); !strings.Contains(got, "conform/repeatable") || !strings.Contains(got, "cast/exactly-once") {
		t.Errorf("got:\n%s", got)
	}
}

func TestALawThatBreaksInPassingCanBeChosen(t *testing.T) {
	options := Options{Options: sweep.Options{Laws: testkit.Must(spec.NewFilter("cast/reachable"))}}
	if got := summary(run(t, capped(faultyRouters()[1].peer), options)); got != "cast/reachable test: route" {
		t.Errorf("got %q", got)
	}
}

func TestShardsMergeIntoTheWholeRun(t *testing.T) {
	// Not every shard meets these two faults. The first breaks another law in passing.
	rare := func(r Request) bool {
		return r.Tile.String() == must(model.RowMajor(8)).String() &&
			r.Down.Len() == 2 && r.Down.Contains(0) && r.Down.Contains(7)
	}
	misses := losesLastWhen(func(r Request, _ int) bool { return rare(r) })
	panics := losesLastWhen(func(r Request, _ int) bool {
		if rare(r) {
			panic("rare")
		}
		return false
	})
	for _, peer := range []Handler{
		capped(monarchSlices), capped(faultyRouters()[0].peer), capped(declaring("point", nil, Model)),
		capped(misses), capped(panics),
	} {
		var parts []reports.Part
		for i := range 3 {
			options := seeded(1)
			options.Shard = sweep.Shard{Index: i, Count: 3}
			parts = append(parts, reports.Part{Report: run(t, peer, options).Report})
		}
		merged, whole := testkit.Must(reports.Merge(parts...)), run(t, peer, seeded(1))
		for _, want := range whole.Results {
			if !slices.ContainsFunc(merged.Results, func(got spec.Result) bool { return reflect.DeepEqual(got, want) }) {
				t.Errorf("the merged report lacks %+v", want)
			}
		}
		if merged.Verdict != whole.Verdict || len(merged.Results) != len(whole.Results) ||
			len(violations(merged.Results)) != len(violations(whole.Results)) || !reflect.DeepEqual(merged.Classes, whole.Classes) {
			t.Errorf("merged: %+v\nwhole: %+v", merged, whole)
		}
	}
}

// silent is a peer that gets through the handshake and then times out at once, every time.
type silent struct {
	adapter.Func
	timeouts *int
}

func (s silent) Connect(context.Context) (adapter.Connection, error) { return s, nil }

func (s silent) Exchange(_ context.Context, line []byte, _ time.Duration) ([]byte, error) {
	if string(line) == adapter.Hello {
		return s.Func(line), nil
	}
	*s.timeouts++
	return nil, adapter.ErrTimeout
}

func TestARunStopsAfterTenTimeouts(t *testing.T) {
	peer := silent{capped(Model).reply, new(0)}
	found := run(t, peer, Options{ListFailures: true})
	holds := slices.ContainsFunc(found.Results, func(r spec.Result) bool { return r.Verdict == spec.Holds })
	if *peer.timeouts != 10 || found.Verdict != spec.Violated || holds || found.Failures != nil {
		t.Errorf("%d timeouts, with %+v", *peer.timeouts, found.Results)
	}
}

func TestSpareTimeGoesToMoreCases(t *testing.T) {
	peer := capped(declaring("point", nil, Model))
	options := Options{Options: sweep.Options{Shard: sweep.Shard{Count: 8}}}
	usual := run(t, peer, options).Results[0].Cases
	for options.Time = 50 * time.Millisecond; options.Time < time.Minute; options.Time *= 4 {
		if found := run(t, peer, options); found.Verdict == spec.Holds && found.Results[0].Cases > usual {
			return
		}
	}
	t.Errorf("no run passed with more than the usual %d cases", usual)
}

// judged reads a line as a reply, as a run does.
func judged(j judge, r Request, id int, line []byte) outcome {
	o := adapter.Received(r, id, line)
	if o.Answered() {
		o.Findings = j.judgeReply(r, o.Reply)
	}
	return o
}
