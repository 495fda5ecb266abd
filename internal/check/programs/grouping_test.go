package programs

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// Each rank sums the first nine inputs in order, and the last two ranks' in an order of its own.
func TestLongSumsThatDisagreeAreToldByRank(t *testing.T) {
	const ranks = 11
	b := program.NewBuilder("sums", model.Call{Op: model.AllReduce, Members: testkit.Must(model.RowMajor(ranks)), Count: 1})
	input, output := program.Input.At(0), program.Output.At(0)
	for rank := range model.Rank(ranks) {
		thread := b.Thread(rank)
		for peer := range model.Rank(ranks) {
			thread.Send(peer, input, 1)
		}
		thread.Receive(0, output, 1)
		for _, peer := range []model.Rank{1, 2, 3, 4, 5, 6, 7, 8, 9 + rank%2, 10 - rank%2} {
			thread.ReceiveCombine(peer, output, output, 1)
		}
	}
	findings := testkit.Must(Check(t.Context(), testkit.Must(b.Build()), Assumptions{})).Findings
	const want = "computes (rank 10) + (ranks 0-8), but rank 0 computes (rank 9) + (ranks 0-8)"
	if len(findings) == 0 || !strings.Contains(findings[0].Message, want) {
		t.Errorf("got %v", findings)
	}
}
