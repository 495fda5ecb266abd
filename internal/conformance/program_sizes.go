package conformance

import (
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// failingSizes says at which of the sizes that were judged a fault shows.
func (t *tally) failingSizes(f fault) spec.Findings {
	failing, judged := t.failingRanks[f.signature], t.judgedRanks[f.stream]
	if failing == nil || judged == nil {
		return nil
	}
	return spec.Found(f.law, "sizes", "the sizes that fail are %s of %s", sizesText(*failing), sizesText(*judged))
}

// judgedSizes is the sizes at which some program was judged.
func (t *tally) judgedSizes() (sizes model.RankSet) {
	for _, judged := range t.judgedRanks {
		for size := range judged.All() {
			sizes.Add(size)
		}
	}
	return sizes
}

// addSizes notes the size of a program request that was judged, and of each way in which it fails.
func (t *tally) addSizes(r Request, ways []signature) {
	addRanks(t.judgedRanks, r.stream(), r.size())
	for _, way := range ways {
		addRanks(t.failingRanks, way, r.size())
	}
}

func addRanks[K comparable](sets map[K]*model.RankSet, key K, ranks int) {
	if sets[key] == nil {
		sets[key] = &model.RankSet{}
	}
	sets[key].Add(model.Rank(ranks))
}

// sizesText is such as "3, 4, 6 to 9 and 12".
func sizesText(sizes model.RankSet) string {
	var parts []string
	for run := range strings.SplitSeq(sizes.String(), ",") {
		parts = append(parts, strings.Replace(run, "-", " to ", 1))
	}
	return words.List(parts, len(parts))
}
