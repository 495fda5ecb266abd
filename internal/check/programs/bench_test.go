package programs

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

func ringAllReduce(ranks int) *program.Program {
	ring := testkit.Must(program.FindAlgorithm("ring", model.AllReduce))
	return testkit.Must(ring.Program(collectiveOn(model.AllReduce, ranks, ranks)))
}

// splitRing gives the sends and the receives of each rank a thread of their own. A chunk is then sent by
// one thread and later overwritten by the other, and only its journey round the ring orders the two.
func splitRing(ranks int) *program.Program {
	p := ringAllReduce(ranks)
	for r := range p.Ranks {
		steps := p.Ranks[r].Threads[0]
		threads := []program.Thread{make(program.Thread, 0, len(steps)/2), make(program.Thread, 0, len(steps)/2)}
		for i, step := range steps {
			if i%2 == 0 && i > 0 {
				step.After = []program.Place{{Thread: 1, Step: int32(i/2 - 1)}}
			}
			threads[i%2] = append(threads[i%2], step)
		}
		p.Ranks[r].Threads = threads
	}
	return inPlace(p)
}

// BenchmarkRatioRing compares the cost of a step at 1,024 ranks with that at 128, by the medians of five.
func BenchmarkRatioRing(b *testing.B) {
	for i, ring := range []func(int) *program.Program{ringAllReduce, splitRing} {
		b.Run(fmt.Sprint("threads=", i+1), func(b *testing.B) {
			perStep := func(ranks, repeats int) float64 {
				p := ring(ranks)
				runtime.GC()
				start := time.Now()
				for range repeats {
					if found := checkProgram(p, Assumptions{}).Findings; found != nil {
						b.Fatal(found)
					}
				}
				return float64(time.Since(start)) / float64(repeats*4*ranks*(ranks-1))
			}
			var smalls, larges []float64
			for b.Loop() {
				for range 5 {
					smalls, larges = append(smalls, perStep(128, 64)), append(larges, perStep(1024, 1))
				}
			}
			slices.Sort(smalls)
			slices.Sort(larges)
			small, large := smalls[len(smalls)/2], larges[len(larges)/2]
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(large/small, "ratio")
			b.ReportMetric(large, "ns/step")
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
		})
	}
}
