package library_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func TestFloatsMayRoundInAnyOrder(t *testing.T) {
	backwards := &fake{about: aboutTorch, order: slices.Reverse[[]int]}
	if found := runOn(t, backwards, choosing(aboutTorch, []int{7}, "all_reduce", "barrier")); found.Verdict != spec.Holds {
		t.Errorf("%s: %q", found.Verdict, violations(found))
	}
}

func TestRankOrder(t *testing.T) {
	backwards := &fake{about: aboutMPI, order: slices.Reverse[[]int]}
	demandOnly(t, runOn(t, backwards, choosing(aboutMPI, []int{3}, "MPI_Reduce")),
		"mpi/rank-order: MPI_Reduce on 2 ranks, root 0, count 1, non-commutative operator: "+
			"rank 0, receive buffer[0]: has r1[0] + r0[0]; it should be r0[0] + r1[0]")
}

func TestFaultsAreShrunkToWhatTheyNeed(t *testing.T) {
	type call = library.Call
	for _, test := range []struct {
		function, says string
		fault          func(call, *library.Return)
	}{
		{"MPI_Gather", "mpi/in-bounds: MPI_Gather on 1 rank, root 0, count 3: rank 0, receive buffer[-1]: the guard before",
			func(c call, came *library.Return) {
				if c.Count > 2 {
					flip(c, came, 0, library.ReceiveSide, -1)
				}
			}},
		{"MPI_Alltoall", "mpi/in-bounds: MPI_Alltoall on 1 rank, count 1, receive views [strided]: rank 0, receive buffer[1]: a gap",
			func(c call, came *library.Return) {
				if c.ViewOf(library.ReceiveSide, 0) == library.Strided && c.Count > 0 {
					flip(c, came, 0, library.ReceiveSide, 1)
				}
			}},
		{"MPI_Exscan", "mpi/input-kept: MPI_Exscan on 1 rank, count 1, in place: rank 0, receive buffer[0]: was r0[0]",
			func(c call, came *library.Return) {
				if c.Count > 0 {
					flip(c, came, 0, library.ReceiveSide, 0) // which is lawful unless in place
				}
			}},
		{"MPI_Scan", "mpi/result: MPI_Scan on 2 ranks, count 1, MPI_SHORT, bxor: rank 1",
			func(c call, came *library.Return) {
				if c.Type.Name == "MPI_SHORT" && c.Operator == library.BitXor {
					flip(c, came, 1, library.ReceiveSide, 0)
				}
			}},
		{"MPI_Allreduce", "all ranks must get the same", func(c call, came *library.Return) {
			if c.Type.Name == "MPI_DOUBLE" && c.Operator == library.Sum {
				flip(c, came, 1, library.ReceiveSide, 0) // the last digit
			}
		}},
		{"MPI_Barrier", "mpi/barrier: MPI_Barrier on 2 ranks, rank 1 late: rank 0 left the barrier before rank 1 had entered it",
			func(c call, came *library.Return) {
				if c.Late != nil && *c.Late > 0 {
					came.Early = []model.Rank{0}
				}
			}},
		{"MPI_Reduce", "mpi/returns: MPI_Reduce on 1 rank, root 0, count 1, null for ignored arguments: it aborted",
			func(c call, came *library.Return) {
				if c.Ignored != "" {
					came.Failure = &spec.Finding{Kind: library.KindAbort, Message: "it aborted"}
				}
			}},
	} {
		t.Run(test.function, func(t *testing.T) {
			faulty := &fake{about: aboutMPI, fault: func(c call, _ []library.Case, came *library.Return) { test.fault(c, came) }}
			demandOnly(t, runOn(t, faulty, choosing(aboutMPI, []int{3}, test.function)), test.says)
		})
	}
}

func TestAHangIsBlamedOnTheCallThatCausesIt(t *testing.T) {
	poisons := func(c library.Case) bool { return c.Function.Name == "MPI_Gather" && c.InPlace }
	faulty := &fake{about: aboutMPI, fault: func(c library.Call, earlier []library.Case, came *library.Return) {
		if c.Function.Name == "MPI_Scan" && slices.ContainsFunc(earlier, poisons) {
			hang(came)
		}
	}}
	found := runOn(t, faulty, choosing(aboutMPI, []int{2}, "MPI_Gather", "MPI_Scan"))
	if lines := violations(found); len(lines) == 0 || slices.ContainsFunc(lines, func(line string) bool {
		return !strings.HasPrefix(line, "mpi/returns: MPI_Gather on ") || !strings.Contains(line, "in place, followed by MPI_Scan")
	}) {
		t.Errorf("got %q", lines)
	}
}

func TestOneStallIsNoHang(t *testing.T) {
	calls := 0
	stalls := &fake{about: aboutMPI, fault: func(_ library.Call, _ []library.Case, came *library.Return) {
		calls++
		if calls == 5 {
			hang(came)
		}
	}}
	if found := runOn(t, stalls, choosing(aboutMPI, []int{2}, "MPI_Bcast")); found.Verdict != spec.Inconclusive {
		t.Errorf("%s: %q", found.Verdict, violations(found))
	}
}

func TestRefusals(t *testing.T) {
	refusing := func(when func(library.Call) bool) library.Findings {
		return runOn(t, &fake{about: aboutTorch, fault: func(c library.Call, _ []library.Case, came *library.Return) {
			if when(c) {
				came.Refusal = "no"
			}
		}}, choosing(aboutTorch, []int{2}, "broadcast"))
	}
	some := refusing(func(c library.Call) bool { return c.Type.Name == "int16" })
	if some.Verdict != spec.Holds || !strings.Contains(fmt.Sprint(some.Notes), "broadcast refused 1 of") {
		t.Errorf("%s: %q", some.Verdict, some.Notes)
	}
	if all := refusing(func(library.Call) bool { return true }); all.Verdict != spec.Inconclusive {
		t.Errorf("a run of only refusals is %s", all.Verdict)
	}
}

func TestOverflowIsOnlyANote(t *testing.T) {
	found := runOn(t, &fake{about: aboutMPI, fault: func(c library.Call, _ []library.Case, came *library.Return) {
		if c.Extreme && c.Type.Name == "MPI_UINT8_T" {
			flip(c, came, 0, library.ReceiveSide, 0)
		}
	}}, choosing(aboutMPI, []int{2}, "MPI_Allreduce"))
	if found.Verdict != spec.Holds || !strings.Contains(fmt.Sprint(found.Notes), "Seen with MPI_UINT8_T") {
		t.Errorf("%s: %q", found.Verdict, found.Notes)
	}
}

func wrongWhen(when func(library.Call) bool) *fake {
	return &fake{about: aboutMPI, fault: func(c library.Call, _ []library.Case, came *library.Return) {
		if c.Count > 0 && len(c.ReceiveViews) == 0 && when(c) {
			flip(c, came, 0, library.ReceiveSide, 0)
		}
		if c.Ignored == library.Junk {
			hang(came)
		}
	}}
}

func TestKnownFailuresMaskNothingElse(t *testing.T) {
	options := choosing(aboutMPI, []int{2}, "MPI_Allgather")
	inPlace := func(c library.Call) bool { return c.InPlace }
	var file bytes.Buffer
	if err := runOn(t, wrongWhen(inPlace), options).Failures.Write(&file); err != nil {
		t.Fatal(err)
	}
	options.Seed = 2
	options.Known = testkit.Must(aboutMPI.ReadKnownFailures(files.Source{Name: "known", Text: file.Bytes()}))
	if found := runOn(t, wrongWhen(inPlace), options); found.Verdict != spec.Holds || found.Failures.Len() != 2 {
		t.Errorf("%s with %q, for\n%s", found.Verdict, violations(found), &file)
	}
	demandOnly(t, runOn(t, wrongWhen(func(library.Call) bool { return false }), options), "remove the entry from line")
	demandOnly(t, runOn(t, wrongWhen(func(c library.Call) bool { return c.InPlace || c.Count > 1000 }), options), "count 1001")
	if _, err := aboutTorch.ReadKnownFailures(files.Source{Text: file.Bytes()}); err == nil {
		t.Error("the failures of MPI are read as those of PyTorch")
	}
}

func TestShardsAddUpToTheWhole(t *testing.T) {
	options := choosing(aboutTorch, []int{2}, "gather", "barrier")
	whole := runOn(t, &fake{about: aboutTorch}, options)
	var parts []reports.Part
	for index := range 7 {
		options.Shard = sweep.Shard{Index: index, Count: 7}
		parts = append(parts, reports.Part{Report: runOn(t, &fake{about: aboutTorch}, options).Report})
	}
	merged := testkit.Must(reports.Merge(parts...))
	same := func(a, b spec.Result) bool { return a.Law == b.Law && a.Verdict == spec.Holds && a.Cases == b.Cases }
	if !slices.EqualFunc(merged.Results, whole.Results, same) {
		t.Errorf("got %+v, want %+v", merged.Results, whole.Results)
	}
}

func TestTheFrozenFailuresAreStillKnown(t *testing.T) {
	options := choosing(aboutMPI, []int{2}, "MPI_Allgather")
	source := testkit.Must(files.Load(testkit.Path("testdata", "frozen", "known-failures-1-mpi.jsonl"), nil))
	options.Known = testkit.Must(aboutMPI.ReadKnownFailures(source))
	if found := runOn(t, wrongWhen(func(c library.Call) bool { return c.InPlace }), options); found.Verdict != spec.Holds {
		t.Errorf("%s with %q", found.Verdict, violations(found))
	}
}
