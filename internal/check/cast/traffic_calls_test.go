package cast

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Each case is a call on four ranks whose claimed root is rank 0.
func TestTalliesMustBearTheMessagesOut(t *testing.T) {
	flow := func(from, to model.Rank, bytes int) model.Flow {
		return model.Flow{Step: model.Step{From: from, To: to}, Bytes: bytes, Messages: 1}
	}
	tree := func(toLeaf, toRelay, onward int) []model.Flow {
		return []model.Flow{flow(0, 1, toLeaf), flow(0, 2, toRelay), flow(2, 3, onward)}
	}
	call := func(root model.Rank, calls, bytes int) model.Tally {
		return model.Tally{Rank: root, Op: model.Broadcast, Calls: calls, Bytes: bytes}
	}
	type tallies = []model.Tally
	const unsure = spec.Inconclusive
	for name, c := range map[string]struct {
		op      model.Op
		flows   []model.Flow
		tallies tallies
		verdict spec.Verdict
		says    string
	}{
		"they do":         {model.Broadcast, tree(8, 8, 8), tallies{call(0, 1, 24), call(1, 0, 0), {Rank: 2, Op: model.Reduce, Calls: 1}}, spec.Holds, ""},
		"no call":         {model.Broadcast, tree(8, 8, 8), tallies{call(0, 0, 0)}, unsure, "the O2A lines record no broadcast"},
		"two calls":       {model.Broadcast, tree(8, 8, 8), tallies{call(0, 2, 24)}, unsure, "record other than one call"},
		"two roots":       {model.Broadcast, tree(8, 8, 8), tallies{call(0, 1, 24), call(1, 1, 24)}, unsure, "record other than one call"},
		"another root":    {model.Broadcast, tree(8, 8, 8), tallies{call(2, 1, 24)}, unsure, "the root was rank 2, not rank 0"},
		"and no way here": {model.Broadcast, tree(8, 8, 8)[2:], tallies{call(2, 1, 24)}, spec.Violated, "; the O2A lines show that the root was rank 2"},
		"a rank left out": {model.Broadcast, tree(8, 8, 8)[:2], tallies{call(0, 1, 24)}, spec.Violated, "to 1 rank (3)"},
		"no message":      {model.Broadcast, nil, tallies{call(0, 1, 24)}, unsure, "the library sent no message"},
		"other bytes":     {model.Broadcast, tree(8, 8, 8), tallies{call(0, 1, 48)}, unsure, "0→1 carried 8 bytes, but the call is of 16 for each rank"},

		"set-up alone":         {model.Broadcast, []model.Flow{flow(0, 1, 4136), flow(0, 2, 4136), flow(0, 3, 4136)}, tallies{call(0, 1, 3*4136)}, unsure, "sets up shared memory"},
		"that size, relayed":   {model.Broadcast, tree(4136, 4136, 4136), tallies{call(0, 1, 3*4136)}, spec.Holds, ""},
		"uneven blocks":        {model.Scatter, tree(5, 19, 7), tallies{call(0, 1, 24)}, spec.Holds, ""},
		"whole blocks":         {model.Scatter, tree(8, 24, 8), tallies{call(0, 1, 24)}, spec.Holds, ""},
		"neither":              {model.Scatter, tree(8, 24, 7), tallies{call(0, 1, 24)}, unsure, "2→3 carried 7 bytes"},
		"less than one a rank": {model.Scatter, tree(8, 8, 8), tallies{call(0, 1, 2)}, unsure, "the call is of 0 for each rank"},
		"uneven, inward": {
			model.Gather, []model.Flow{flow(1, 0, 5), flow(2, 0, 19), flow(3, 2, 7)}, tallies{{Op: model.Reduce, Calls: 1, Bytes: 24}}, spec.Holds, "",
		},
	} {
		findings := Traffic(model.Traffic{Members: testkit.Must(model.RowMajor(4)), Op: c.op, Flows: c.flows, Tallies: c.tallies})
		if findings.Verdict() != c.verdict || !strings.Contains(findings.String(), c.says) {
			t.Errorf("%s: %s: %v", name, findings.Verdict(), findings)
		}
	}
}
