package library

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/words"
)

func (r *run) replay(f *failure) string {
	if f.recurs == inSweep {
		return r.command(r.sweepFlags())
	}
	var flags []string
	if f.world > f.WorldSize() {
		flags = []string{"--ranks", strconv.Itoa(f.world)}
	}
	return r.command(append(flags, r.about.CaseFlag, string(f.json())))
}

func (r *run) command(flags []string) string {
	args := append([]string{"tilecheck", "conform"}, r.about.Flags...)
	if r.Timeout > 0 {
		args = append(args, "--timeout", r.Timeout.String())
	}
	return words.Command(slices.Concat(args, flags, []string{"--"}, r.about.Command)...)
}

func (r *run) sweepFlags() []string {
	flags := []string{"--ranks", rankCounts(r.Ranks), "--seed", fmt.Sprint(r.Seed)}
	if len(r.Functions) < len(r.about.Functions) {
		for _, f := range r.Functions {
			flags = append(flags, "--op", f.String())
		}
	}
	if len(r.Views) < len(r.about.Views) {
		for _, view := range r.Views {
			flags = append(flags, "--view", string(view))
		}
	}
	if len(r.laws) < len(r.about.Laws.all()) {
		for _, law := range r.laws {
			flags = append(flags, "--law", string(law))
		}
	}
	if r.Shard.Count > 0 {
		flags = append(flags, "--shard", fmt.Sprint(r.Shard.Index, "/", r.Shard.Count))
	}
	if r.Known != nil {
		flags = append(flags, "--known-failures", r.Known.Name)
	}
	return flags
}
