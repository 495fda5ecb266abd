package programs

import (
	"math/rand/v2"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func TestPrefixesAreJudgedAsOtherValuesAre(t *testing.T) {
	const ranks = 40
	p := testkit.Must(program.NewBuilder("scan", collectiveOn(model.Scan, ranks, 2)).Build())
	kinds := map[spec.Kind]int{}
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		terms := spec.NewTerms(spec.Operator(seed % 3))
		j := testkit.Must(NewJudge(p, testkit.Must(p.Layout()), terms))
		input := func(member, slot int) spec.Value { return j.input(judged{}, model.Index(member), slot) }
		sum, late := spec.Identity, spec.Identity
		for member := range ranks {
			switch random.IntN(150) {
			case 0:
				sum = terms.Combine(sum, sum)
			case 1:
				sum = terms.Combine(sum, input(member, 1))
			case 2:
				sum = terms.Combine(input(member, 0), sum)
			case 3, 4:
				late = input(member, 0)
			default:
				sum = terms.Combine(terms.Combine(sum, input(member, 0)), late)
				late = spec.Identity
			}
			of := judged{want: spec.Want{End: model.Index(member + 1)}, value: sum}
			got, want := j.classifyPrefix(of), j.classify(of)
			if got != want {
				t.Fatalf("seed %d, member %d: got %q, want %q", seed, member, got, want)
			}
			kinds[got]++
		}
	}
	if len(kinds) != 5 {
		t.Errorf("not every kind was met: %v", kinds)
	}
}
