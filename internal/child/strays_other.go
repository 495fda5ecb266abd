//go:build unix && !linux

package child

import "os/exec"

// strays does nothing here: without /proc, a descendant that leaves the process group cannot be found.
type strays struct{}

func markStrays(*exec.Cmd) strays { return strays{} }

func (strays) kill() {}
