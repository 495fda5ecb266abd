//go:build !linux

package memory

func systemLimits() []Budget { return nil }

// Supervise does nothing here: only Linux holds the heap to a ulimit.
func Supervise() (Worker, bool) { return Worker{}, false }

// Supervised is false here.
func Supervised() bool { return false }
