package child

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// strays finds the descendants that have left the process group, as daemons and the ranks of MPI launchers do.
// They inherit a variable whose name is drawn afresh for each program, so no other process can have it.
type strays struct{ mark []byte }

func markStrays(cmd *exec.Cmd) strays {
	mark := "TILECHECK_CHILD_" + rand.Text() + "=1"
	cmd.Env = append(cmd.Environ(), mark)
	// Should this process be killed outright, the kernel ends the program at least.
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	return strays{[]byte(mark)}
}

// kill looks again after each pass, because a stray may have been starting another.
func (s strays) kill() {
	killed := map[int]bool{}
	for again := true; again; {
		again = false
		entries, _ := os.ReadDir("/proc") // Without /proc, the process group is all that can be reached.
		for _, entry := range entries {
			if pid, err := strconv.Atoi(entry.Name()); err == nil && !killed[pid] && s.isMarked(entry.Name()) {
				_ = syscall.Kill(pid, syscall.SIGKILL)
				killed[pid], again = true, true
			}
		}
	}
}

func (s strays) isMarked(pid string) bool {
	environment, err := os.ReadFile("/proc/" + pid + "/environ")
	return err == nil && bytes.Contains(environment, s.mark)
}
