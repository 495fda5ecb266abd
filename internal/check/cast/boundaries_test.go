package cast

import (
	"testing"

	"github.com/tilecheck/tilecheck/spec"
)

func TestASecondDeliveryToAnEntryHasItsOwnKind(t *testing.T) {
	for steps, want := range map[string]spec.Kind{"[[0,1],[1,0]]": "entry", "[[0,1],[0,1]]": "twice"} {
		if got := Contract(schedule("2", "", steps), Ordered); len(got) != 1 || got[0].Kind != want {
			t.Errorf("%s: got %+v, want the kind %s", steps, got, want)
		}
	}
}

func TestWatchFollowsRanksFarFromZero(t *testing.T) {
	for steps, want := range map[string]bool{
		"[[5000,5002],[5002,5001]]": true, "[[5002,5001],[5000,5002]]": false, "[[5000,5002],[5002,5003]]": false,
	} {
		s := schedule("3+5000", "", steps)
		var watch Watch
		watch.Start(s.Group, s.Entries...)
		for _, step := range s.Steps {
			watch.Step(step)
		}
		if watch.Holds() != want {
			t.Errorf("%s: want %v", steps, want)
		}
	}
}
