package actors

import (
	"iter"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestSmallerWorkloads(t *testing.T) {
	for _, c := range []struct {
		way  func(Workload) iter.Seq[Workload]
		from string
		want []string
	}{
		{fewerMembers, "-tile 1 -cast a:all", nil},
		{fewerMembers, "-tile 1x1 -cast a:all", nil},
		{fewerMembers, "-tile 8 -cast a:5,6", []string{"-tile 4 -cast a:3", "-tile 6 -cast a:5", "-tile 7 -cast a:5,6"}},
		{fewerMembers, "-tile 2x2 -cast a:all", []string{"-tile 1x2 -cast a:all", "-tile 2x1 -cast a:all", "-tile 3 -cast a:all"}},
		{fewerMembers, "-tile 2:4+1 -cast a:all", []string{"-tile 1:4+1 -cast a:all"}},
		{fewerCasts, "-tile 1 -cast a:all", nil},
		{fewerCasts, "-tile 1 -cast a:all -cast b:all", []string{"-tile 1 -cast a:all", "-tile 1 -cast b:all"}},
		{fewerFaults, "-tile 1 -crashes 1 -early-timeouts 3", []string{
			"-tile 1 -early-timeouts 3", "-tile 1 -crashes 1 -early-timeouts 1", "-tile 1 -crashes 1 -early-timeouts 2",
		}},
		{fewerDestinations, "-tile 3 -cast a:1", nil},
		{fewerDestinations, "-tile 3 -cast a:all", []string{
			"-tile 3 -cast a:0", "-tile 3 -cast a:2", "-tile 3 -cast a:0,1", "-tile 3 -cast a:1,2",
		}},
	} {
		var got []string
		for smaller := range c.way(settingsOf(c.from).Workload) {
			got = append(got, strings.ReplaceAll(strings.Join(smaller.Flags(), " "), "--", "-"))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s gives %q, want %q", c.from, got, c.want)
		}
	}
}

func TestTheLargestWorkloads(t *testing.T) {
	for flags, want := range map[string]string{
		"-tile 65536 -cast a:0":                      "",
		"-tile 65537 -cast a:0":                      "the tile must have from 1 member to the limit of 2^16",
		"-tile 1" + strings.Repeat(" -cast a:0", 64): "",
		"-tile 1" + strings.Repeat(" -cast a:0", 65): "65 casts are past the limit of 64",
	} {
		if err := settingsOf(flags).Validate(); (err == nil) != (want == "") || err != nil && err.Error() != want {
			t.Errorf("%.30s gives %v, want %q", flags, err, want)
		}
	}
}

func TestSuggestedCastsFitAnyTile(t *testing.T) {
	for tile, want := range map[string]string{"1": "a:all a:0 b:0", "2x3": "a:all a:3-5 b:1-5"} {
		if got := strings.Join(SuggestCasts(testkit.Must(model.ParseTile(tile))), " "); got != want {
			t.Errorf("%s gives %s, want %s", tile, got, want)
		}
	}
}

// worldOf starts the actors of a case.
func worldOf(lines ...string) *world {
	s := settingsOf(lines[0])
	return newWorld(testkit.Must(newTable(newMemo(newScript(s.promise, lines[1:])), s.Workload)))
}

// runOf makes the moves that some words pick, each as its kind and its actor, such as "receive:0".
func runOf(w *world, picks string) (run []move) {
	defer w.undo(w.origin)
	for pick := range strings.FieldsSeq(picks) {
		moves := w.allMoves(nil)
		m := moves[slices.IndexFunc(moves, func(m move) bool { return w.picks([]move{m}) == pick })]
		if err := w.prepare(m); err != nil {
			panic(err)
		}
		w.do(m)
		run = append(run, m)
	}
	return run
}

func (w *world) picks(run []move) string {
	var picks []string
	for _, m := range run {
		picks = append(picks, moveNames[m.kind]+":"+strings.Trim(w.address(m.actor), `"`))
	}
	return strings.Join(picks, " ")
}

var direct = []string{`[ab] on cast .*: send all $`, `\d+ on ./\d: deliver $`}

func TestEachWayToShortenARun(t *testing.T) {
	looping := []string{"a on cast .*|timeout: send 0 hello; timer", "b on cast .*: send 0 $", "0 on b/0: deliver $"}
	for name, c := range map[string]struct {
		flags           string
		rules           []string
		found           witness
		run             string
		dropped, search string
	}{
		"moves that do not matter": {
			"-tile 3 -cast b:all -cast a:all -duplicates 1", direct, witness{law: spec.DeliveryAtMostOnce},
			"cast:a receive:1 duplicate:0 receive:2 cast:b receive:0", "cast:a duplicate:0 receive:0", "cast:b duplicate:0 receive:0",
		},
		"a fault that does not matter": {
			"-tile 2 -cast a:all -drops 1 -duplicates 1", direct, witness{law: spec.DeliveryEveryone, deadEnd: true},
			"cast:a duplicate:1 drop:0 receive:1", "cast:a drop:0 receive:1", "cast:a receive:0 drop:1",
		},
		"turns of a loop": {
			"-tile 1 -cast a:0 -cast b:0", looping, witness{law: spec.DeliveryEveryone, deadEnd: true, loops: true},
			"cast:a receive:0 timeout:a receive:0 cast:b receive:0", "cast:b receive:0 cast:a", "cast:a cast:b receive:0",
		},
		"nothing": {
			"-tile 1 -cast b:0 -cast a:0 -duplicates 1", direct, witness{law: spec.DeliveryAtMostOnce},
			"cast:a duplicate:0 receive:0", "cast:a duplicate:0 receive:0", "cast:a duplicate:0 receive:0",
		},
	} {
		for want, way := range map[*string]func(*shortener){&c.dropped: (*shortener).dropMoves, &c.search: (*shortener).tryShortRuns} {
			w := worldOf(append([]string{c.flags}, c.rules...)...)
			c.found.world, c.found.run = w, runOf(w, c.run)
			s := &shortener{world: w, ctx: t.Context(), best: c.found, budget: unlimited}
			way(s)
			if got := w.picks(s.best.run); got != *want || s.best.deadEnd != c.found.deadEnd || s.best.loops != c.found.loops {
				t.Errorf("%s: got %s (%+v), want %s", name, got, s.best, *want)
			}
		}
	}
}

func TestImitation(t *testing.T) {
	retrying := []string{"a on start: watch", "a on cast .*|timeout|down .*: send 0 a/0; timer", "0 on a/0: deliver $; send a ack"}
	for name, c := range map[string]struct {
		large, small string
		rules        []string
		law          spec.Law
		run, want    string
	}{
		"members wrap around": {
			"-tile 4 -cast a:all -duplicates 1", "-tile 2 -cast a:all -duplicates 1", direct, spec.DeliveryAtMostOnce,
			"cast:a duplicate:3 receive:3", "cast:a duplicate:1 receive:1",
		},
		"a caller is gone, and the run goes on to its end": {
			"-tile 2 -cast a:all -cast b:all -drops 1", "-tile 2 -cast a:all -drops 1", direct, spec.DeliveryEveryone,
			"cast:b receive:1 cast:a drop:1", "cast:a drop:1 receive:0",
		},
		"a cast is gone": {
			"-tile 1 -cast a:all -cast a:all -drops 1", "-tile 1 -cast a:all -drops 1", direct, spec.DeliveryEveryone,
			"cast:a cast:a drop:0", "cast:a drop:0",
		},
		"an early timeout": {
			"-tile 2 -cast a:0 -early-timeouts 1", "-tile 1 -cast a:0 -early-timeouts 1", retrying, spec.DeliveryAtMostOnce,
			"cast:a early-timeout:a receive:0 receive:0", "cast:a early-timeout:a receive:0 receive:0",
		},
		"a down": {
			"-tile 4 -cast a:0 -crashes 1", "-tile 2 -cast a:0 -crashes 1", retrying, spec.DeliveryAtMostOnce,
			"cast:a crash:3 down:a receive:0 receive:0", "cast:a crash:1 down:a receive:0 receive:0",
		},
		"the fault is gone": {
			"-tile 1 -cast a:all -drops 1", "-tile 1 -cast a:all", direct, spec.DeliveryEveryone, "cast:a drop:0", "",
		},
	} {
		large, small := worldOf(append([]string{c.large}, c.rules...)...), worldOf(append([]string{c.small}, c.rules...)...)
		got := ""
		for _, like := range small.imitate(t.Context(), witness{world: large, law: c.law, run: runOf(large, c.run)}) {
			got = small.picks(like.run)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// Where a workload is too large to search, the shrinker first imitates the run that it has, and then samples.
func TestShrinkingBeyondASearch(t *testing.T) {
	rules := []string{`a on cast .*: send all $`, `0 on a/0: deliver $`, `\d+ on a/0 in 0: deliver $; count`}
	for name, c := range map[string]struct {
		run, flags string
		breaks     bool
	}{
		"by imitation": {"cast:a duplicate:0 receive:0", "-tile 30 -cast a:all -duplicates 1 -drops 1", true},
		"by samples":   {"cast:a", "-tile 14 -cast a:all -duplicates 1 -drops 1", true},
		"not at all":   {"cast:a duplicate:0 receive:0", "-tile 14 -cast a:all -drops 1", false},
	} {
		w := worldOf(append([]string{"-tile 31 -cast a:all -duplicates 2"}, rules...)...)
		s := &shrinker{ctx: t.Context(), memo: w.memo, tried: map[string]bool{}}
		s.best = witness{world: w, law: spec.DeliveryAtMostOnce, run: runOf(w, c.run)}
		smaller := settingsOf(c.flags).Workload
		if got := s.stillBreaks(smaller); got != c.breaks || s.work <= searchingWork {
			t.Errorf("%s: breaks is %v after %d of work", name, got, s.work)
		}
		if before := s.work; s.stillBreaks(smaller) || s.work != before {
			t.Errorf("%s: a workload is tried twice", name)
		}
	}
}
