package memory

import (
	"testing"
	"testing/fstest"
)

func TestTheCgroupLimitIsTheLeastOnTheWayUp(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  int64
	}{
		"version 2, set on a parent": {map[string]string{
			"proc/self/cgroup":                  "0::/job/step\n",
			"sys/fs/cgroup/job/step/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max":      "1000\n",
			"sys/fs/cgroup/other/memory.max":    "10\n",
		}, 1000},
		"version 1, in a container": {map[string]string{
			"proc/self/cgroup":                           "5:cpu:/\n4:memory:/docker/abc\n0::/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "2000\n",
		}, 2000},
		"version 1, no limit": {map[string]string{
			"proc/self/cgroup":                           "4:memory:/\n",
			"sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
		}, unlimited},
		"no cgroups": {nil, unlimited},
	} {
		root := fstest.MapFS{}
		for path, text := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if got := cgroupLimit(root); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

func TestLimit(t *testing.T) {
	if got := Limit(With(t.Context(), Budget{Bytes: 7})); got != 7 {
		t.Errorf("a budget of 7 gives %d", got)
	}
	if got := Limit(t.Context()); got <= 0 || got > ceiling().Bytes {
		t.Errorf("the default is %d, under a ceiling of %d", got, ceiling().Bytes)
	}
}
