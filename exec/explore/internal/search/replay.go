package search

import (
	"fmt"

	"github.com/tilecheck/tilecheck/spec"
)

// Story is a run that has been replayed on the unreduced semantics.
type Story struct {
	Moments []spec.Moment
	// Ending has the findings of every move too. Only they are set if the run stops before a final state.
	Ending
	Final bool
}

// Replay makes a run's moves, and refuses one that is not possible where it comes. It leaves the
// system where the run ends.
func Replay(system System, run Run) (Story, error) {
	var story Story
	var broken spec.Findings
	for i, move := range run {
		if !system.Possible(move) {
			return Story{}, fmt.Errorf("move %d is not possible where it comes", i+1)
		}
		moment, notable := system.Tell(move)
		moment.Fault = move.Fault != NoFault
		switch move.Fault {
		case Drop:
			moment.Kind = spec.MomentLost
		case Crash:
			moment.Kind = spec.MomentCrash
		}
		for _, finding := range system.Do(move) {
			broken.Add(finding)
			moment.Fault = true
		}
		if notable || moment.Fault {
			story.Moments = append(story.Moments, moment)
		}
	}
	story.Final = isFinal(system.Moves(nil))
	if story.Final {
		story.Ending = system.End()
	}
	story.Findings = append(broken, story.Findings...)
	return story, nil
}
