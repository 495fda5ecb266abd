//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// A family is a program and its descendants: a process group, and those that have left it.
type family struct {
	group  int
	strays strays
}

func startFamily(cmd *exec.Cmd) (*family, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	f := &family{strays: markStrays(cmd)}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	f.group = cmd.Process.Pid
	return f, nil
}

// Signals fail only when nobody is left to get them.
func (f *family) askToEnd() { _ = syscall.Kill(-f.group, syscall.SIGTERM) }

func (f *family) kill() {
	_ = syscall.Kill(-f.group, syscall.SIGKILL)
	f.strays.kill()
}
