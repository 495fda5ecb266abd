package mpi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func installed(t *testing.T, name string, ranks []int) setting {
	if testing.Short() {
		t.Skip("it launches MPI")
	}
	testkit.Need(t, "mpirun."+name)
	return setting{
		library.Options{Options: sweep.Options{Seed: sweep.DefaultSeed}, Ranks: ranks},
		Driver{
			Compiler: []string{testkit.Need(t, "mpicc."+name)},
			Launcher: []string{testkit.Path("examples", "mpi", "local-"+name)},
		},
	}
}

func openMPI(t *testing.T, ranks ...int) setting { return installed(t, "openmpi", ranks) }
func mpich(t *testing.T, ranks ...int) setting   { return installed(t, "mpich", ranks) }

func only(options setting, names ...string) setting {
	options.Functions = testkit.Must(ParseFunctions(names))
	return options
}

func faulty(options setting, names ...string) setting {
	options.Compiler = append(options.Compiler, testkit.Path("internal", "conformance", "library", "mpi", "testdata", "faults.c"))
	return only(options, names...)
}

func mustRun(t *testing.T, options setting) reports.Report {
	t.Helper()
	report, err := runOn(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// violation demands a violation of law whose message has every part.
func violation(t *testing.T, report reports.Report, law spec.Law, parts ...string) spec.Result {
	t.Helper()
	var seen []string
	for _, result := range report.Results {
		lacks := func(part string) bool { return !strings.Contains(result.Message, part) }
		if result.Law == law && result.Verdict == spec.Violated && !slices.ContainsFunc(parts, lacks) {
			return result
		}
		seen = append(seen, string(result.Law)+": "+result.Message)
	}
	t.Fatalf("no violation of %s says %q in:\n%s", law, parts, strings.Join(seen, "\n"))
	return spec.Result{}
}

// slow skips a test that waits for hangs or launches many jobs, unless those are asked for.
func slow(t *testing.T) {
	if os.Getenv("TILECHECK_CI") == "" {
		t.Skip("it is slow, and runs only with TILECHECK_CI")
	}
}

// The only violations allowed are the libraries' own faults, which the manual confirms in plain C.
func TestStockLibraries(t *testing.T) {
	slow(t)
	for name, installation := range map[string]func(*testing.T, ...int) setting{"Open MPI": openMPI, "MPICH": mpich} {
		t.Run(name, func(t *testing.T) {
			options := installation(t, 2)
			// The variants would show the same faults again, each at the cost of waits and launches.
			options.Skipped = slices.DeleteFunc(slices.Clone(functions), func(f library.Function) bool { return !f.Minor })
			for _, result := range mustRun(t, options).Results {
				ok := result.Verdict == spec.Holds
				if result.Counterexample != nil {
					c := testkit.Must(ParseCase(string(result.Counterexample)))
					ok = knownFaultNote(result.Subject, result.Law, c) != ""
				} else if result.Verdict == spec.Inconclusive {
					ok = strings.Contains(result.Message, "did not return") // cases like a known hang or crash
				}
				if !ok || result.Cases == 0 || !strings.HasPrefix(result.Subject, name) {
					t.Errorf("%s on %s is %s: %s", result.Law, result.Subject, result.Verdict, result.Message)
				}
			}
		})
	}
}

// runProgram builds and runs a reproducer.
func runProgram(t *testing.T, s setting, program *spec.Reproducer, ranks int) (output string, err error) {
	t.Helper()
	if program == nil {
		t.Fatal("there is no reproducer")
	}
	binary := filepath.Join(t.TempDir(), "reproducer")
	if err := os.WriteFile(binary+".c", []byte(program.Text), 0o600); err != nil {
		t.Fatal(err)
	}
	if text, err := exec.Command(s.Compiler[0], append(s.Compiler[1:], "-o", binary, binary+".c")...).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s\nfrom\n%s", err, text, program.Text)
	}
	text, err := exec.CommandContext(t.Context(), s.Launcher[0], "-n", fmt.Sprint(ranks), binary).CombinedOutput()
	return string(text), err
}

// A program that failed on a sound library would confirm nothing.
func TestProgramsPassOnASoundLibrary(t *testing.T) {
	slow(t)
	const two, subgroup = `"tile":{"sizes":[2]}`, `"tile":{"offset":1,"sizes":[2]}`
	for _, text := range []string{
		`{"call":"MPI_Iallreduce","count":5,"type":"MPI_FLOAT","overlaps":true,"repeats":2,` + two +
			`,"then":{"call":"MPI_Iexscan","count":2,"non_commutative":true,"send_views":["strided","strided"],` +
			`"receive_views":["strided","strided"],` + two +
			`,"then":{"call":"MPI_Alltoallw_init_c","count":2,"chunks":[1,0,2,3],"scattered":true,"send_views":["pairs","strided"],` + subgroup +
			`,"then":{"call":"MPI_Gatherv","count":4,"chunks":[2,1],"in_place":true,"ignored_arguments":"junk",` + subgroup +
			`,"then":{"call":"MPI_Neighbor_allgather","count":3,"topology":{"edges":[[1],[]],"directed":true},` + two +
			`,"then":{"call":"MPI_Barrier","late":1,` + two + "}}}}}}",
		`{"call":"MPI_Reduce_scatter","count":9,"chunks":[2,1],"type":"MPI_2INT","operator":"maxloc","in_place":true,` + two +
			`,"then":{"call":"MPI_Scan","count":9,"type":"MPI_SHORT","operator":"lxor",` + two +
			`,"then":{"call":"MPI_Reduce","count":9,"type":"MPI_INT8_T","operator":"product","ignored_arguments":"null",` + two +
			`,"then":{"call":"MPI_Bcast","count":9,"root":1,` + subgroup +
			`,"then":{"call":"MPI_Neighbor_alltoallw","count":1,"chunks":[1,2,3,1],"topology":{"sizes":[2],"periodic":[false]},` + two + "}}}}}",
	} {
		program := reproduce(testkit.Must(ParseCase(text)), 3, "nothing */ is wrong")
		if output, err := runProgram(t, mpich(t), &program, 3); err != nil {
			t.Errorf("%v\n%s\nfrom\n%s", err, output, program.Text)
		}
	}
}

func TestAlgorithms(t *testing.T) {
	slow(t)
	options := only(openMPI(t, 2), "MPI_Alltoall", "MPI_Reduce", "MPI_Allgatherv")
	options.Algorithms = true
	report := mustRun(t, options)
	if !strings.Contains(report.Results[0].Subject, "4.1.4") {
		t.Skip("the faults of this Open MPI are not known")
	}
	if returns := report.Results[0]; returns.Verdict != spec.Holds { // MPI_Allgatherv's can be forced only at launch
		t.Errorf("%+v", returns)
	}
	bruck := violation(t, report, spec.MPIInBounds, "coll_tuned_alltoall_algorithm=modified_bruck", "a gap in the strided view")
	if output, err := runProgram(t, options, bruck.Reproducer, 2); err == nil || !strings.Contains(output, "memory[") {
		t.Errorf("the program gives %v and\n%s", err, output)
	}
	if i := slices.IndexFunc(report.Results, func(r spec.Result) bool { return r.Law == spec.MPIRankOrder }); report.Results[i].Verdict != spec.Holds {
		t.Errorf("%+v", report.Results[i])
	}
}

func TestPlantedMisuseOfArguments(t *testing.T) {
	slow(t)
	options := only(openMPI(t, 2), "MPI_Barrier", "MPI_Exscan", "MPI_Reduce", "MPI_Allgather")
	options.Compiler = append(options.Compiler, testkit.Path("internal", "conformance", "library", "mpi", "testdata", "planted-faults.c"))
	report := mustRun(t, options)
	violation(t, report, spec.MPIBarrier, "MPI_Barrier on 2 ranks, rank 0 late: rank 1 left the barrier")
	violation(t, report, spec.MPIInputKept, "MPI_Exscan on 1 rank, count 1, in place: rank 0, receive buffer[0]: was r0[0], and is now -1")
	violation(t, report, spec.MPIReturns, "MPI_Reduce on 2 ranks, root 0, count 1, null for ignored arguments: the job aborted")
	violation(t, report, spec.MPIReturns, "MPI_Allgather on 1 rank, count 1, in place, null for ignored arguments")
}

func TestForcedAlgorithmsBreakRankOrder(t *testing.T) {
	options := only(openMPI(t, 4), "MPI_Reduce", "MPI_Allreduce")
	options.Launcher = append(options.Launcher, strings.Fields("--mca coll_tuned_use_dynamic_rules 1 "+
		"--mca coll_tuned_reduce_algorithm binomial --mca coll_tuned_allreduce_algorithm ring")...)
	report := mustRun(t, options)
	violation(t, report, spec.MPIRankOrder, "MPI_Reduce on 2 ranks, root 0, count 1, non-commutative operator: "+
		"rank 0, receive buffer[0]: has r1[0] + r0[0]; it should be r0[0] + r1[0]")
	ring := violation(t, report, spec.MPIRankOrder, "MPI_Allreduce on 2 ranks, count 2,", "[1]: has r1[1] + r0[1];")
	if !strings.Contains(ring.Replay, "--mpi-case") || strings.Contains(ring.Replay, "--ranks") {
		t.Errorf("the replay is not the case on two ranks: %s", ring.Replay)
	}
	stored := testkit.Must(ParseCase(string(ring.Counterexample)))
	options.Case, options.Ranks = &stored, nil
	violation(t, mustRun(t, options), spec.MPIRankOrder, ring.Message)
}

func TestPlantedWrongBuffers(t *testing.T) {
	report := mustRun(t, faulty(openMPI(t, 2, 3),
		"MPI_Gather", "MPI_Allgatherv", "MPI_Scan", "MPI_Reduce", "MPI_Allreduce", "MPI_Ibcast", "MPI_Scatter"))
	violation(t, report, spec.MPIInBounds,
		"MPI_Gather on 2 ranks, root 0, count 2: rank 0, receive buffer[4]: the guard after the buffer was overwritten with 0")
	violation(t, report, spec.MPIInBounds, "MPI_Allgatherv on 2 ranks", "a gap between blocks")
	violation(t, report, spec.MPIInBounds, "MPI_Reduce on 2 ranks", "rank 1, receive buffer[0]: memory that the call does not use")
	violation(t, report, spec.MPIInputKept, "MPI_Scan on 2 ranks, count 1: rank 1, send buffer[0]: was r1[0]")
	violation(t, report, spec.MPIResult,
		"MPI_Allreduce on 1 rank, count 5001: rank 0, receive buffer[5000]: has r0[5000] + r0[5000]; it should be r0[5000]")
	violation(t, report, spec.MPIResult, "MPI_Ibcast on 2 ranks (world ranks [0 2])")
	violation(t, report, spec.MPIResult, "MPI_Scatter on 1 rank, root 0, count 1", "was never written")
	if returns := report.Results[0]; returns.Law != spec.MPIReturns || returns.Verdict != spec.Holds {
		t.Errorf("%+v", returns)
	}
}

func TestPlantedAbortAndError(t *testing.T) {
	slow(t)
	report := mustRun(t, faulty(mpich(t, 2), "MPI_Alltoall", "MPI_Exscan"))
	violation(t, report, spec.MPIReturns, "MPI_Alltoall on 2 ranks, count 3: the job aborted")
	violation(t, report, spec.MPIReturns, "MPI_Exscan on 1 rank, count 0: rank 0 got the error", "count")
	if last := report.Results[len(report.Results)-2]; last.Verdict != spec.Inconclusive {
		t.Errorf("a law whose cases did not all run is %s", last.Verdict)
	}
}

func TestPlantedHangs(t *testing.T) {
	slow(t)
	for _, test := range []struct {
		function     string
		ranks        int
		says, replay string
	}{
		{"MPI_Bcast", 2, "MPI_Bcast on 2 ranks, root 1, count 1: it hangs: rank", "--mpi-case"},
		{"MPI_Iallgather", 1, "the call alone does not fail", "--op MPI_Iallgather"},
	} {
		t.Run(test.function, func(t *testing.T) {
			t.Parallel()
			options := faulty(mpich(t, test.ranks), test.function)
			options.Timeout = time.Second
			if hang := violation(t, mustRun(t, options), spec.MPIReturns, test.says); !strings.Contains(hang.Replay, test.replay) {
				t.Errorf("the replay lacks %s: %s", test.replay, hang.Replay)
			}
		})
	}
}

func TestSlownessIsNoHang(t *testing.T) {
	slow(t)
	options := faulty(mpich(t, 1), "MPI_Allgather")
	options.Timeout = 100 * time.Millisecond
	if report := mustRun(t, options); report.Verdict != spec.Holds {
		t.Errorf("%+v", report.Results)
	}
}

func TestWhatCannotBeLaunchedIsRefused(t *testing.T) {
	with := func(options setting, compiler, launcher []string) setting {
		options.Compiler, options.Launcher = compiler, launcher
		return options
	}
	one, other := openMPI(t, 2), mpich(t, 2)
	for says, options := range map[string]setting{
		"built with Open MPI": with(one, one.Compiler, other.Launcher),
		"is rank 0 of 1: the launcher and --mpicc must belong": with(one, other.Compiler, one.Launcher),
		"ended (exit status 0) before its ranks had started":   with(one, one.Compiler, []string{"true"}),
		"false cannot compile the driver":                      with(one, []string{"false"}, one.Launcher),
		"name the library's C compiler with --mpicc":           with(one, []string{"no-such-mpicc"}, one.Launcher),
	} {
		if _, err := runOn(t.Context(), options); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func TestInterruptedRunCannotTell(t *testing.T) {
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	options := mpich(t, 1)
	options.Progress = func(int, int) { interrupt(errors.New("interrupted")) }
	if report, err := runOn(ctx, options); err != nil || report.Verdict != spec.Inconclusive {
		t.Errorf("%+v, %v", report, err)
	}
}

// setting is a library and what to test of it.
type setting struct {
	library.Options
	Driver
}

func runOn(ctx context.Context, s setting) (reports.Report, error) {
	defer s.Close()
	found, err := library.Run(ctx, &s.Driver, s.Options)
	return found.Report, err
}
