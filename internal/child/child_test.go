//go:build linux

package child

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// startScript runs a shell script and returns it with the first line that it prints.
func startScript(ctx context.Context, t *testing.T, script string) (*Process, string) {
	t.Helper()
	cmd := exec.Command("sh", "-c", script)
	stdin, stdout, started, err := Pipes(cmd)
	if err != nil {
		t.Fatal(err)
	}
	process, err := Start(ctx, cmd)
	started()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { process.Stop(); _, _ = stdin.Close(), stdout.Close() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	return process, strings.TrimSpace(line)
}

func awaitDeath(t *testing.T, pid string) {
	t.Helper()
	for range 1000 {
		status, err := os.ReadFile("/proc/" + pid + "/stat")
		if err != nil || strings.Contains(string(status), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %s is still alive", pid)
}

func TestNoDescendantOutlivesTheProgram(t *testing.T) {
	for name, script := range map[string]string{
		"grandchild":         `sleep 60 & echo $!; wait`,
		"in its own session": `setsid sh -c 'echo $$; exec sleep 60' & wait`,
		"deaf to SIGTERM":    `trap '' TERM; sleep 60 & echo $!; wait`,
		"orphan":             `sleep 60 & echo $!`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ctx, interrupt := context.WithCancel(t.Context())
			process, pid := startScript(ctx, t, script)
			interrupt()
			<-process.Done()
			awaitDeath(t, pid)
		})
	}
}

func TestAFloodOnStandardErrorLeavesItsTail(t *testing.T) {
	process, _ := startScript(t.Context(), t, `seq 100000 >&2; echo done; exit 3`)
	if err := process.Wait(); err == nil || err.Error() != "exit status 3" {
		t.Errorf("ended with %v", err)
	}
	if got := process.Stderr(); !strings.HasPrefix(got, "99989\n") || !strings.HasSuffix(got, "\n100000") {
		t.Errorf("kept %q", got)
	}
}
