package actors

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// momentsOf has a moment for each letter: x, y and z at ranks 0, 1 and 2, a capital for a fault there, c at a
// caller, and > for a message from rank 0 to rank 1.
func momentsOf(letters string) (moments []spec.Moment) {
	for _, letter := range letters {
		moment := spec.Moment{Label: string(letter), Fault: strings.ContainsRune("XYZ", letter)}
		moment.Rank = model.Rank(strings.Index("xyz", strings.ToLower(moment.Label)))
		switch letter {
		case 'c':
			moment.Caller = "c"
		case '>':
			moment.Rank, moment.To = 0, new(model.Rank(1))
		}
		moments = append(moments, moment)
	}
	return moments
}

// Rank 1 is blamed in each.
func TestAbridge(t *testing.T) {
	times := strings.Repeat
	gap := func(who string, steps int) string {
		return fmt.Sprintf("%s and others take %d steps, not shown", who, steps)
	}
	for name, c := range map[string]struct{ story, want string }{
		"short enough":                   {times("x", 40), times("x", 40)},
		"the last twenty at the rank":    {times("y", 41), gap("rank 1", 21) + times("y", 20)},
		"messages to the rank":           {">" + times("x", 39) + "y", ">" + gap("rank 0", 39) + "y"},
		"a gap of one is told":           {"yxyxxy" + times("x", 35), "yxy" + gap("rank 0", 2) + "y" + gap("rank 0", 35)},
		"the first ten of callers":       {times("c", 41), times("c", 10) + gap("c", 31)},
		"a rank that a fault has struck": {"zZ" + times("x", 38) + "z", "zZ" + gap("rank 0", 38) + "z"},
		"faults come before callers":     {times("c", 4) + times("Z", 8) + times("x", 29), "cc" + gap("c", 2) + times("Z", 8) + gap("rank 0", 29)},
		"ten faults and the last": {
			times("Z", 10) + times("y", 30) + "XX",
			times("Z", 10) + gap("rank 1", 22) + times("y", 8) + "XX",
		},
	} {
		var got string
		for _, moment := range abridge(momentsOf(c.story), spec.Findings{{Ranks: []model.Rank{1}}}) {
			got += moment.Label
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestALoopIsToldForTwentyStepsAtMost(t *testing.T) {
	w := worldOf("-tile 1 -cast 0:0", "0 on timeout in 29: state 0; timer", "0 on cast .*|timeout: count; timer")
	found := witness{world: w, law: spec.DeliveryEveryone, run: runOf(w, "cast:0"), deadEnd: true, loops: true}
	runOf(w, "cast:0"+strings.Repeat(" timeout:0", 30)) // this learns every step
	if _, story := found.tell(); len(story) != 1+20+1 {
		t.Errorf("the story is%s", storyText(story))
	}
}

func TestFourChangesOfAStateAreAllTold(t *testing.T) {
	w := worldOf("-tile 1 -cast a:0", "a on start: state {}", `a on cast .*: state {"a":1,"b":2,"c":3,"d":4}`)
	if got, want := w.moment(runOf(w, "cast:a")[0]).Label, "a casts a/0 to 0 [a = 1; b = 2; c = 3; d = 4]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
