package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func TestServeReproducesTheCollectives(t *testing.T) {
	served(t, "tile/collectives.jsonl", "run", func(vector, reply map[string]any) bool {
		return reflect.DeepEqual(reply["result"], vector["result"])
	})
}

func TestServeReproducesTheLayouts(t *testing.T) {
	served(t, "layout/cute.jsonl", "layout", func(vector, reply map[string]any) bool {
		return reply["result"] == vector["result"] && reflect.DeepEqual(reply["offsets"], vector["offsets"])
	})
	served(t, "layout/cute-unlawful.jsonl", "layout", func(vector, reply map[string]any) bool {
		return reply["error"] != nil || reflect.DeepEqual(reply["offsets"], vector["law_offsets"])
	})
}

func misbehaving(t *testing.T, args ...string) []string {
	return append([]string{"--", testkit.Need(t, "python3"), "-E", "-S", "testdata/misbehave.py"}, args...)
}

func TestAMisbehavingProcessIsAViolation(t *testing.T) {
	const onThree = `{"type":"point","tile":{"offset":0,"sizes":[3],"strides":[1]},"rank":0}`
	for way, want := range map[string]struct {
		law     spec.Law
		message string
		flags   []string
	}{
		"crash":   {spec.ConformNoCrash, "exit status 7", nil},
		"garbage": {spec.ConformWellFormed, "reply: debugging", nil},
		"id":      {spec.ConformWellFormed, "wrong id", []string{"--law", "tile/*"}},
		"hang":    {spec.ConformTimely, "no reply in 2s", []string{"--timeout", "2s"}},
		"close":   {spec.ConformNoCrash, "closes its standard output", []string{"--case", onThree}},
		"endless": {spec.ConformWellFormed, "256 MiB", []string{"--case", onThree, "--timeout", "1m"}},
	} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			args := slices.Concat([]string{"conform", "--format", "json"}, want.flags, misbehaving(t, way))
			stdout, stderr, code := tilecheck(t, "", args...)
			var report reports.Report
			if err := json.Unmarshal([]byte(stdout), &report); err != nil || code != 1 {
				t.Fatalf("exit code %d\n%s%s", code, stdout, stderr)
			}
			got := report.Results[len(report.Results)-1]
			if got.Law != want.law || !strings.Contains(got.Message, want.message) ||
				!strings.Contains(got.Message, "stderr: last") || !strings.Contains(got.Message, onThree[1:]) {
				t.Errorf("got %s: %s", got.Law, got.Message)
			}
		})
	}
}

func TestAFloodOnStandardErrorDoesNotBlock(t *testing.T) {
	if stdout, stderr, code := tilecheck(t, "", append([]string{"conform"}, misbehaving(t, "flood")...)...); code != 0 {
		t.Errorf("exit code %d\n%s%s", code, stdout, stderr)
	}
}

func TestSilenceGetsAHint(t *testing.T) {
	t.Parallel()
	_, stderr, code := tilecheck(t, "", append([]string{"conform", "--timeout", "1s"}, misbehaving(t, "unflushed")...)...)
	if code != 2 || !strings.Contains(stderr, "not flushed") {
		t.Errorf("exit code %d with %s", code, stderr)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for ", what)
		}
	}
}

func TestInterruptLeavesNoProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads /proc")
	}
	file := filepath.Join(t.TempDir(), "pids")
	args := append([]string{"conform", "--timeout", "5m"}, misbehaving(t, "family", file)...)
	cmd := exec.CommandContext(t.Context(), "tilecheck", args...)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	var pids []string
	eventually(t, "the grandchild", func() bool {
		text, _ := os.ReadFile(file)
		pids = strings.Fields(string(text))
		return len(pids) == 2
	})
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if code := codeOf(cmd.Wait()); code != 3 {
		t.Errorf("exit code %d", code)
	}
	for _, pid := range pids {
		eventually(t, "the end of process "+pid, func() bool {
			status, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || strings.Contains(string(status), ") Z ")
		})
	}
}

func TestTheGoExampleIsAModuleThatPasses(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles another module")
	}
	cmd := exec.CommandContext(t.Context(), testkit.Need(t, "go"), "test", ".")
	cmd.Dir = testkit.Path("examples", "go")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestConformSaysThatJobsHasNoEffect(t *testing.T) {
	stdout, _, _ := tilecheck(t, "", "conform", "--help")
	if _, usage, _ := strings.Cut(stdout, "--jobs"); !strings.Contains(strings.Split(usage, "\n")[0], "has no effect") {
		t.Errorf("got %s", stdout)
	}
}
