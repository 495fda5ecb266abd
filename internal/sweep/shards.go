package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Shard is one of Count disjoint parts of a run.
type Shard struct{ Index, Count int }

// Once counts, in the first shard alone, some cases that every shard makes.
func (s Shard) Once(cases int) int64 {
	if s.Index > 0 {
		return 0
	}
	return int64(cases)
}

// Takes reports whether the nth unit of a run is this shard's.
func (s Shard) Takes(nth int) bool { return s.Count == 0 || nth%s.Count == s.Index }

// share returns how many of a run's units are this shard's.
func (s Shard) share(units int) int {
	if s.Count == 0 {
		return units
	}
	return (units - s.Index + s.Count - 1) / s.Count
}

// ParseShard reads "I/N". In "auto/N" the index is that of a Slurm array task or of a pod of a
// Kubernetes indexed Job, and "auto" takes the count from the Slurm array too.
func ParseShard(text string, getenv func(string) string) (Shard, error) {
	index, count, counted := strings.Cut(words.Fold(text), "/")
	if index != "auto" {
		return shardOf(index, count)
	}
	task, pod := getenv("SLURM_ARRAY_TASK_ID"), getenv("JOB_COMPLETION_INDEX")
	switch {
	case task == "" && pod == "":
		return Shard{}, errors.New("this is no Slurm job array and no Kubernetes indexed Job: " +
			"neither SLURM_ARRAY_TASK_ID nor JOB_COMPLETION_INDEX is set")
	case counted:
		shard, err := shardOf(cmp.Or(task, pod), count)
		if err != nil {
			return shard, fmt.Errorf("this task's index is %.40q, and %w", cmp.Or(task, pod), err)
		}
		return shard, nil
	case task == "":
		return Shard{}, errors.New("a Kubernetes Job does not tell its pods how many there are: " +
			"use --shard auto/N, with its completions as N")
	}
	return slurmShard(getenv)
}

func shardOf(indexText, countText string) (Shard, error) {
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	switch {
	case indexErr != nil || countErr != nil || index < 0 || index >= count:
		return Shard{}, errors.New("it is not I/N with I from 0 to N-1")
	case count > words.MaxShards:
		return Shard{}, fmt.Errorf("the count of shards is past the limit of %s", words.Limit(words.MaxShards))
	}
	return Shard{index, count}, nil
}

// slurmShard numbers the tasks of an evenly spaced array from 0.
func slurmShard(getenv func(string) string) (Shard, error) {
	var unread error
	read := func(name, byDefault string) int {
		name = "SLURM_ARRAY_TASK_" + name
		n, err := strconv.ParseUint(cmp.Or(getenv(name), byDefault), 10, 31)
		if err != nil && unread == nil {
			unread = fmt.Errorf("%s is %.40q, not a whole number; --shard auto/N needs only the task's id", name, getenv(name))
		}
		return int(n)
	}
	task, count, first, step := read("ID", ""), read("COUNT", ""), read("MIN", "0"), max(read("STEP", "1"), 1)
	evenLast := first + (count-1)*step
	if last := read("MAX", strconv.Itoa(evenLast)); unread != nil {
		return Shard{}, unread
	} else if last != evenLast || task < first || task > last || (task-first)%step != 0 || count == 1 && task > 1 {
		// Such an array is what running some tasks again looks like.
		return Shard{}, fmt.Errorf("task %d of a Slurm array of %d from %d to %d has no clear place: "+
			"use --shard auto/N, which makes task I shard I of N", task, count, first, last)
	}
	return shardOf(strconv.Itoa((task-first)/step), strconv.Itoa(count))
}
