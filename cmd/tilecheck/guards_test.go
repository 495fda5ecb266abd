package main

import (
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// capped returns a shell command whose data may take so many megabytes. It runs in a folder of its own.
func capped(t *testing.T, megabytes, command string) *exec.Cmd {
	t.Helper()
	if runtime.GOOS != "linux" || raceDetector() {
		t.Skip("the cap is Linux's, and the race detector's shadow memory would count against it")
	}
	cmd := exec.CommandContext(t.Context(), testkit.Need(t, "bash"), "-c", "ulimit -d "+megabytes+"000; exec "+command)
	cmd.Dir = t.TempDir()
	cmd.Env = append(os.Environ(), "GOMAXPROCS=2") // each thread's stack counts too
	return cmd
}

func TestRunningOutOfMemoryIsNeverADump(t *testing.T) {
	megabytes := "200"
	if os.Getenv("TILECHECK_CI") != "" {
		megabytes = "512"
	}
	for _, command := range []string{
		"explore --tile 1048576",
		"run --tile 524288",
		"plan --tile 268435456 --format html -o plan.html",
		"plan --tile 268435456 --reverse --format json -o plan.json --memory 1T",
	} {
		cmd := capped(t, megabytes, "tilecheck "+command)
		output, err := cmd.CombinedOutput()
		said := strings.Contains(string(output), "the memory budget ran out")
		if codeOf(err) != int(exitCannotTell) || !said || strings.Contains(string(output), "goroutine ") {
			t.Errorf("%s exits %d with %.400s", command, codeOf(err), output)
		}
		if left := testkit.Must(os.ReadDir(cmd.Dir)); len(left) > 0 {
			t.Errorf("%s leaves %v", command, left)
		}
	}
	cmd := capped(t, megabytes, "tilecheck verify --law tile/select --jobs 100000000")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("many jobs give %v and %.400s", err, output)
	}
}

func TestAnInterruptedWriteLeavesNothing(t *testing.T) {
	const plan = "tilecheck plan --tile 4194304 --format json -o plan.json"
	supervised := capped(t, "900", plan)
	alone := exec.CommandContext(t.Context(), "tilecheck", strings.Fields(plan)[1:]...)
	alone.Dir = t.TempDir()
	for _, cmd := range []*exec.Cmd{alone, supervised} {
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for len(ended) == 0 && !hasBegunWriting(cmd.Dir) {
			time.Sleep(time.Millisecond)
		}
		_ = cmd.Process.Signal(os.Interrupt) // on a busy machine it may have finished
		code := codeOf(<-ended)
		if code != 0 && code != 130 {
			t.Errorf("%v exits %d", cmd, code)
		}
		for _, left := range testkit.Must(os.ReadDir(cmd.Dir)) {
			if left.Name() != "plan.json" {
				t.Errorf("%v leaves %s", cmd, left.Name())
			}
		}
	}
}

func hasBegunWriting(folder string) bool {
	for _, entry := range testkit.Must(os.ReadDir(folder)) {
		if info, err := entry.Info(); err == nil && info.Size() > 0 {
			return true
		}
	}
	return false
}
