package torch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

var loopback = testkit.Path("examples", "mpi", "on-loopback")

// installed skips a test unless slow ones are asked for: importing PyTorch takes seconds.
func installed(t *testing.T, imports ...string) *Driver {
	if os.Getenv("TILECHECK_CI") == "" {
		t.Skip("it starts PyTorch, which is done only with TILECHECK_CI")
	}
	d := &Driver{Interpreter: []string{loopback, testkit.NeedTorch(t)}, Backend: DefaultBackend, Device: DefaultDevice, Imports: imports}
	t.Cleanup(d.Close)
	return d
}

func run(t *testing.T, d *Driver, ranks []int, views []string, names ...string) library.Findings {
	options := library.Options{Ranks: ranks, Functions: testkit.Must(ParseFunctions(names)), Views: testkit.Must(ParseViews(views))}
	options.Seed = 1
	options.Timeout = 2 * time.Second
	return testkit.Must(library.Run(t.Context(), d, options))
}

func violation(t *testing.T, found library.Findings, law spec.Law, says string) spec.Result {
	t.Helper()
	var seen []string
	for _, result := range found.Results {
		if result.Law == law && result.Verdict == spec.Violated && strings.Contains(result.Message, says) {
			return result
		}
		seen = append(seen, string(result.Law)+": "+result.Message)
	}
	t.Errorf("no violation of %s says %q in:\n%s", law, says, strings.Join(seen, "\n"))
	return spec.Result{Reproducer: &spec.Reproducer{}}
}

func runScript(t *testing.T, script *spec.Reproducer) (output string, err error) {
	path := filepath.Join(t.TempDir(), "reproducer.py")
	if err := os.WriteFile(path, []byte(script.Text), 0o600); err != nil {
		t.Fatal(err)
	}
	text, err := exec.CommandContext(t.Context(), loopback, testkit.NeedTorch(t), path).CombinedOutput()
	return string(text), err
}

func TestGloo(t *testing.T) {
	d := installed(t)
	if found := run(t, d, []int{2}, []string{"contiguous"}); found.Verdict != spec.Holds {
		t.Errorf("contiguous tensors give %+v", found.Results)
	}
	found := run(t, d, []int{2}, []string{"strided"}, "all_reduce", "broadcast")
	if found.Verdict == spec.Holds {
		t.Skip("this Gloo minds strides")
	}
	violation(t, found, spec.TorchInBounds, "all_reduce on 2 ranks, count 2, views [strided strided]")
	wrong := violation(t, found, spec.TorchResult, "broadcast on 2 ranks, root 0, count 2, views [strided strided]")
	if output, err := runScript(t, wrong.Reproducer); err == nil || !strings.Contains(output, "rank 1: memory[") {
		t.Errorf("the script gives %v and\n%s", err, output)
	}
}

func TestPlantedFaults(t *testing.T) {
	d := installed(t, testkit.Path("internal", "conformance", "library", "torch", "testdata", "faults.py"))
	found := run(t, d, []int{2, 3}, []string{"contiguous"}, "all_reduce", "broadcast", "reduce", "all_gather_into_tensor",
		"reduce_scatter_tensor", "gather", "all_gather", "barrier", "scatter", "all_to_all_single")
	violation(t, found, spec.TorchResult, "all_reduce on 1 rank, count 1, int64:")
	violation(t, found, spec.TorchResult, "broadcast on 2 ranks")
	violation(t, found, spec.TorchResult, "reduce on 2 ranks, root 0, count 4097: rank 0, tensor[4096]: has r0[4096];")
	violation(t, found, spec.TorchInBounds, "all_gather_into_tensor on 1 rank, count 1: rank 0, receive buffer[1]: the guard after")
	violation(t, found, spec.TorchInputKept, "reduce_scatter_tensor on 1 rank, count 1:")
	violation(t, found, spec.TorchResult, "gather on 2 ranks, root 0, count 1, async_op: rank 0, receive buffer 0[0]: has r1[0]")
	violation(t, found, spec.TorchResult, "all_gather on 1 rank, counts [1], send views [offset]:")
	violation(t, found, spec.TorchBarrier, "barrier on 2 ranks, rank 0 late: rank 1 left the barrier")
	violation(t, found, spec.TorchReturns, "scatter on 2 ranks, root 1, count 1: it hangs")
	violation(t, found, spec.TorchReturns, "all_to_all_single on 1 rank, counts [1], bfloat16: the job aborted (rank 0 got SIGKILL)")

	refused := run(t, d, []int{2}, nil, "monitored_barrier")
	if refused.Verdict != spec.Inconclusive || !strings.Contains(fmt.Sprint(refused.Notes), "NotImplementedError: not today") {
		t.Errorf("a run of only refusals is %s, with %q", refused.Verdict, refused.Notes)
	}
}

// A script that failed on a sound backend would confirm nothing.
func TestScriptsPassOnASoundBackend(t *testing.T) {
	d := installed(t)
	const two, subgroup = `"tile":{"sizes":[2]}`, `"tile":{"offset":1,"sizes":[2]}`
	c := testkit.Must(d.Describe().ParseCase(`{"call":"all_reduce","count":5,"type":"complex64","async":true,"overlaps":true,` + two +
		`,"then":{"call":"reduce","count":5,"type":"int8","operator":"product","root":1,"async":true,` + two +
		`,"then":{"call":"all_to_all_single","count":2,"chunks":[1,0,2,3],"type":"bool",` + subgroup +
		`,"then":{"call":"gather","count":4,"type":"bfloat16","send_views":["transposed","strided"],` + subgroup +
		`,"then":{"call":"reduce_scatter","count":3,"type":"float16","operator":"avg",` + two +
		`,"then":{"call":"scatter_object_list","count":1,"chunks":[2,1],` + two +
		`,"then":{"call":"batch_isend_irecv","count":1,"chunks":[0,1,2,0],` + subgroup +
		`,"then":{"call":"barrier","late":1,` + two + "}}}}}}}}"))
	script := d.reproduce(c, 3, "nothing is\nwrong")
	if output, err := runScript(t, &script); err != nil {
		t.Errorf("%v\n%s\nfrom\n%s", err, output, script.Text)
	}
}

func TestParseNames(t *testing.T) {
	if got, err := ParseFunctions([]string{"torch.distributed.All-Reduce", "broadcast"}); fmt.Sprint(got) != "[broadcast all_reduce]" {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := ParseViews([]string{"Contiguous"}); !slices.Equal(got, []library.View{library.Contiguous, library.Offset}) {
		t.Errorf("got %v, %v", got, err)
	}
}
