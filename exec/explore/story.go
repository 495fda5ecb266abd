package explore

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A story of up to wholeStory moments is told whole. Of a longer one, excerpt moments are picked.
const (
	wholeStory = 30
	excerpt    = 12
)

func involves(moment spec.Moment, ranks ...model.Rank) bool {
	return slices.Contains(ranks, moment.Rank) || moment.To != nil && slices.Contains(ranks, *moment.To)
}

// abridge keeps, of a long story, the first faults and the last moments at the ranks that are blamed.
func abridge(moments []spec.Moment, findings spec.Findings) []spec.Moment {
	if len(moments) <= wholeStory || len(findings) == 0 {
		return moments
	}
	kept, faults, others := append(make([]bool, len(moments)), true), 0, 0 // the last one ends the last gap
	for i, moment := range moments {
		if moment.Fault && faults < excerpt {
			kept[i], faults = true, faults+1
		}
	}
	for i, moment := range slices.Backward(moments) {
		if blamed := findings[0].Ranks; others < excerpt && (len(blamed) == 0 || involves(moment, blamed...)) {
			kept[i], others = true, others+1
		}
	}
	var story []spec.Moment
	for i := 0; i < len(moments); {
		gap := slices.Index(kept[i:], true)
		if gap > 1 {
			label := fmt.Sprintf("rank %d and others take %s, not shown", moments[i].Rank, words.Count(gap, "step"))
			story = append(story, spec.Moment{Rank: moments[i].Rank, Label: label, Kind: spec.MomentGap})
		} else {
			story = append(story, moments[i])
		}
		i += max(1, gap)
	}
	return story
}

// contrast tells two runs from where they part, at the first rank that sees a difference.
func contrast(first, second []spec.Moment) []spec.Moment {
	theirs, seen := byRank(second), map[model.Rank]int{}
	for _, moment := range first {
		rank := moment.Rank
		if at := seen[rank]; at >= len(theirs[rank]) || theirs[rank][at].Label != moment.Label {
			ours, others := differing(byRank(first)[rank][at:], theirs[rank][at:])
			return slices.Concat(inRun("first", ours), inRun("second", others))
		}
		seen[rank]++
	}
	return nil
}

func byRank(moments []spec.Moment) map[model.Rank][]spec.Moment {
	grouped := map[model.Rank][]spec.Moment{}
	for _, moment := range moments {
		grouped[moment.Rank] = append(grouped[moment.Rank], moment)
	}
	return grouped
}

// differing cuts two lists where they have first told the same things, in their different orders.
func differing(a, b []spec.Moment) (_, _ []spec.Moment) {
	surplus, length := map[string]int{}, 0
	count := func(label string, amount int) {
		surplus[label] += amount
		if surplus[label] == 0 {
			delete(surplus, label)
		}
	}
	for ; length < min(len(a), len(b), excerpt) && (length == 0 || len(surplus) > 0); length++ {
		count(a[length].Label, 1)
		count(b[length].Label, -1)
	}
	return a[:length], b[:length]
}

func inRun(which string, moments []spec.Moment) []spec.Moment {
	moments = slices.Clone(moments)
	for i := range moments {
		moments[i].Label, moments[i].Fault = fmt.Sprintf("%s, in the %s run", moments[i].Label, which), i == 0
	}
	return moments
}
