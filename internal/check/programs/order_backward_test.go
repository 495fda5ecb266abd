package programs

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// star has rank 0 exchange messages with some others in a random order, each of which also works by itself.
func star(random *rand.Rand, leaves int) string {
	var hub, threads []string
	for leaf := 1; leaf <= leaves; leaf++ {
		hub = append(hub, fmt.Sprintf("<%d =s0", leaf), fmt.Sprintf("<%d =s0", leaf))
		threads = append(threads, fmt.Sprintf("%d: =s0; s0 >0; =s0; s0 >0; =s0", leaf))
	}
	random.Shuffle(len(hub), func(i, j int) { hub[i], hub[j] = hub[j], hub[i] })
	return "0: " + strings.Join(hub, "; ") + " | " + strings.Join(threads, " | ")
}

func TestABackwardSweepAgreesWithAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, leaves := range []int{fanIn - 1, fanIn, fanIn, fanIn + 1} {
		o := stepOrderOf(t, star(random, leaves))
		o.prepare()
		o.marks = make([]sweepMark, len(o.time))
		hubSteps := stepNo(2 * leaves)
		var questions, want []orderQuery
		for earlier := hubSteps; int(earlier) < len(o.owner); earlier++ {
			for later := stepNo(1); later < hubSteps; later++ {
				// A step is ready once the one before it has run.
				for q, last := range map[orderQuery]stepNo{{earlier: earlier, later: later}: later, {earlier: earlier, later: later, beforeReady: true}: later - 1} {
					questions = append(questions, q)
					if leaves < fanIn || !plainlyPrecedes(o, earlier, last) {
						want = append(want, q)
					}
				}
			}
		}
		if got := o.dropByLaterThread(questions); !slices.Equal(got, want) {
			t.Errorf("with %d leaves, %d questions are left open, want %d", leaves, len(got), len(want))
		}
	}
}
