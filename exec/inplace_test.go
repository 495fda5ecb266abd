package exec_test

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

func ExampleInPlace() {
	tile, _ := model.ParseTile("3")
	schedule, _ := tiling.Plan{Tile: tile, Tiling: tiling.Bisection{}}.Schedule()
	buffers := map[model.Rank][]float32{0: {1, 10}, 1: {2, 20}, 2: {3, 30}}
	call := exec.InPlace[float32]{Op: model.AllReduce, Buffers: buffers, Combine: exec.Sum[float32]}
	err := call.Run(context.Background(), schedule)
	fmt.Println(buffers, err)
	// Output: map[0:[6 60] 1:[6 60] 2:[6 60]] <nil>
}

// adjoining returns buffers that lie end to end in one array.
func adjoining(ranks, length int) map[model.Rank][]float64 {
	all, buffers := make([]float64, ranks*length), map[model.Rank][]float64{}
	for i := range all {
		all[i] = 1 / float64(1+i*7%13)
	}
	for rank := range ranks {
		buffers[model.Rank(rank)] = all[rank*length : (rank+1)*length]
	}
	return buffers
}

func TestInPlaceAgreesWithThePureExecutorToTheLastBit(t *testing.T) {
	s := planned("3x4", 0, 5)
	for _, op := range []model.Op{model.Reduce, model.AllReduce} {
		for i, combine := range []func(into, from []float64){exec.Sum[float64], exec.Min[float64], exec.Max[float64]} {
			want, _ := exec.Collective[[]float64]{Op: op, Inputs: adjoining(12, 5), Combine: func(a, b []float64) (c []float64) {
				for j := range a {
					c = append(c, []float64{a[j] + b[j], min(a[j], b[j]), max(a[j], b[j])}[i])
				}
				return c
			}}.Interpret(s)
			want = append(want, exec.Item[[]float64]{Rank: 5, Value: adjoining(12, 5)[5]})
			call := exec.InPlace[float64]{Op: op, Buffers: adjoining(12, 5), Combine: combine}
			err := call.Run(t.Context(), s)
			for _, item := range want {
				if got := call.Buffers[item.Rank]; err != nil || len(want) < 2 || !slices.Equal(got, item.Value) {
					t.Errorf("%s: rank %d has %v, want %v (%v)", op, item.Rank, got, item.Value, err)
				}
			}
		}
	}
}

func TestInPlaceRefusesBadBuffersUntouched(t *testing.T) {
	shared := []int{1, 2, 3}
	for want, buffers := range map[string]map[model.Rank][]int{
		"there is no input for rank 1":                            {0: shared[:2]},
		"rank 1's buffer has length 1, but rank 0's has length 2": {0: shared[:2], 1: {4}},
		"the buffers of ranks 1 and 0 overlap":                    {0: shared[1:], 1: shared[:2]},
		"<nil>":                                                   {0: nil, 1: {}},
	} {
		err := exec.InPlace[int]{Op: model.AllReduce, Buffers: buffers, Combine: exec.Sum[int]}.Run(t.Context(), planned("2"))
		if fmt.Sprint(err) != want || !slices.Equal(shared, []int{1, 2, 3}) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestInPlaceAllocatesNothingPerElement(t *testing.T) {
	const length = 1 << 17
	call, s := exec.InPlace[float64]{Op: model.AllReduce, Buffers: adjoining(8, length), Combine: exec.Sum[float64]}, planned("8")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := call.Run(t.Context(), s)
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; err != nil || bytes > length/2 {
		t.Errorf("%d bytes were allocated (%v)", bytes, err)
	}
}

func BenchmarkInPlace(b *testing.B) {
	for _, length := range []int{1 << 10, 1 << 20} {
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			call, s := exec.InPlace[float64]{Op: model.AllReduce, Buffers: adjoining(8, length), Combine: exec.Max[float64]}, planned("8")
			b.ReportAllocs()
			b.SetBytes(int64(8 * 8 * length))
			for b.Loop() {
				if err := call.Run(b.Context(), s); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
