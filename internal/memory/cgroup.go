package memory

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
)

// cgroupLimit returns the least memory limit of this process's cgroups and of those above them, in
// either version of cgroups. In a container the path of the group may not exist, and the top is its own.
func cgroupLimit(root fs.FS) int64 {
	groups, _ := fs.ReadFile(root, "proc/self/cgroup") // without the file there is no limit
	least := int64(unlimited)
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		var mount, name string
		switch {
		case controllers == "":
			mount = "sys/fs/cgroup"
			name = "memory.max"
		case slices.Contains(strings.Split(controllers, ","), "memory"):
			mount = "sys/fs/cgroup/memory"
			name = "memory.limit_in_bytes"
		default:
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			text, _ := fs.ReadFile(root, path.Join(mount, group, name))
			if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
				least = min(least, limit)
			}
			if group == "/" {
				break
			}
		}
	}
	return least
}
