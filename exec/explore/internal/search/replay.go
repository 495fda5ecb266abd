package search

import (
	"fmt"
	"slices"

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
	possible := system.Moves(nil)
	for i, move := range run {
		if !slices.Contains(possible, move) {
			return Story{}, fmt.Errorf("move %d is not possible where it comes", i+1)
		}
		story.Moments = append(story.Moments, system.Tell(move)...)
		for _, finding := range system.Do(move) {
			broken.Add(finding)
			story.Moments[len(story.Moments)-1].Fault = true
		}
		possible = system.Moves(possible[:0])
	}
	if story.Final = isFinal(possible); story.Final {
		story.Ending = system.End()
	}
	story.Findings = append(broken, story.Findings...)
	return story, nil
}
