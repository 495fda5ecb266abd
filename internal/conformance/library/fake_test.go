package library_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mpi"
	"github.com/tilecheck/tilecheck/internal/conformance/library/torch"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

var (
	aboutMPI   = (&mpi.Driver{Launcher: []string{"mpirun"}}).Describe()
	aboutTorch = (&torch.Driver{Interpreter: []string{"python3"}, Backend: "gloo", Device: "cpu"}).Describe()
)

// A fault changes what came of a sound call. Earlier is the calls that the job has made before.
type fault func(call library.Call, earlier []library.Case, came *library.Return)

// fake is a library in this process.
type fake struct {
	about   library.Description
	fault   fault
	order   func(ranks []int)
	earlier []library.Case
}

func (f *fake) Describe() library.Description {
	about := f.about
	about.LargestBytes = 1 << 13
	about.Lengths = nil
	return about
}

func (f *fake) Launch(context.Context, int, time.Duration) (library.Job, error) {
	f.earlier = nil
	return f, nil
}

func (*fake) Library() library.Library   { return library.Library{Name: "fake"} }
func (*fake) Finish(time.Duration) error { return nil }
func (*fake) Kill()                      {}

func (f *fake) Call(_ context.Context, calls []library.Call, _ time.Duration) (came library.Return, _ error) {
	for _, call := range calls {
		one := library.Return{Memories: [][][]byte{library.Perform(call, f.order)}}
		if f.fault != nil {
			f.fault(call, f.earlier, &one)
		}
		if one.Failure != nil || one.Refusal != "" {
			return one, nil
		}
		f.earlier = append(f.earlier, call.Case)
		came.Memories = append(came.Memories, one.Memories...)
		came.Early = append(came.Early, one.Early...)
	}
	return came, nil
}

func choosing(about library.Description, ranks []int, names ...string) library.Options {
	options := library.Options{Ranks: ranks}
	options.Seed = 1
	for _, f := range about.Functions {
		if slices.Contains(names, f.Name) {
			options.Functions = append(options.Functions, f)
		}
	}
	return options
}

func runOn(t *testing.T, f *fake, options library.Options) library.Findings {
	t.Helper()
	return testkit.Must(library.Run(t.Context(), f, options))
}

func violations(found library.Findings) (lines []string) {
	for _, result := range found.Results {
		if result.Verdict == spec.Violated {
			lines = append(lines, string(result.Law)+": "+result.Message)
		}
	}
	return lines
}

// demandOnly demands one violation, which has every part.
func demandOnly(t *testing.T, found library.Findings, parts ...string) {
	t.Helper()
	lines := violations(found)
	if len(lines) != 1 || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(lines[0], part) }) {
		t.Errorf("want one violation with %q, got:\n%s", parts, strings.Join(lines, "\n"))
	}
}

// flip changes an element of one of a rank's buffers, by its distance from the start.
func flip(call library.Call, came *library.Return, rank int, side library.Side, element int) {
	if rank < len(call.Memories) {
		start := call.Memories[rank].Buffers[side].Regions[0].Start
		came.Memories[0][rank][(start+element)*call.ElementType().Width()] ^= 1
	}
}

func hang(came *library.Return) {
	came.Failure = &spec.Finding{Kind: library.KindHang, Message: "it hangs"}
}
