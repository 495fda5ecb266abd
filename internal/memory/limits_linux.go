package memory

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

func systemLimits() []Budget {
	limits := append(processLimits(), Budget{Bytes: cgroupLimit(os.DirFS("/")), Source: "the cgroup"})
	var machine syscall.Sysinfo_t
	if syscall.Sysinfo(&machine) == nil {
		total := (int64(machine.Totalram) + int64(machine.Totalswap)) * int64(machine.Unit)
		limits = append(limits, Budget{Bytes: total, Source: "the size of the machine"})
	}
	return limits
}

// processLimits returns the room that each ulimit leaves. They count mappings that the runtime never
// touches, so what is mapped at the start is taken off.
func processLimits() []Budget {
	var limits []Budget
	for _, kind := range []struct {
		resource    int
		source, key string
	}{
		{syscall.RLIMIT_DATA, "ulimit -d", "VmData:"},
		{syscall.RLIMIT_AS, "ulimit -v", "VmSize:"},
	} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(kind.resource, &limit) != nil || limit.Cur >= unlimited {
			continue
		}
		room := int64(limit.Cur) - mapped(kind.key) + Held()
		limits = append(limits, Budget{Bytes: room, Source: kind.source})
	}
	return limits
}

// mapped returns one size from the process's status, or 0 where there is no /proc.
func mapped(key string) int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), key)
	var kibibytes int64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10
}
