package cast

import (
	"math/rand/v2"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func TestFloodMatchesPlainReachability(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, text := range []string{"12+3", "600+3", "300:2+3", "100000+3"} {
		for range 20 {
			s := model.Schedule{Group: model.Group{Members: testkit.Must(model.ParseTile(text))}}
			span := min(s.Members.Len(), 600) + 6 // a few ranks on each side are no members
			s.Down = model.Ranks([]model.Rank{5, 9}[:random.IntN(3)]...)
			for range 3 * span {
				s.Steps = append(s.Steps, model.Step{From: model.Rank(random.IntN(span)), To: model.Rank(random.IntN(span))})
			}
			reached := map[model.Rank]bool{3: true}
			for before := 0; before < len(reached); {
				before = len(reached)
				for _, step := range s.Steps {
					if reached[step.From] && s.IsLive(step.To) {
						reached[step.To] = true
					}
				}
			}
			g := newGraph(s)
			if below := g.flood(g.node(3)); below.count != len(reached)-1 || len(below.first) != min(below.count, 4) {
				t.Fatalf("%s: got %+v, want %d", text, below, len(reached)-1)
			}
			for n, marked := range g.marked {
				if rank := g.rank(node(n)); marked != reached[rank] {
					t.Fatalf("%s: rank %d is marked: %v", text, rank, marked)
				}
			}
		}
	}
}
