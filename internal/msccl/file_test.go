package msccl

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// TestBandsAgreeWithEverySize works out each size on its own, as a runtime does when it is called.
func TestBandsAgreeWithEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		runtime := Runtimes[random.IntN(len(Runtimes))]
		widest := 1 + random.IntN(80)
		chunks := 1 + random.Int64N(4)
		file := File{Protocol: LL, Chunks: int(chunks), MinBytes: random.Int64N(1 << random.IntN(15))}
		file.MaxBytes = new(file.MinBytes + 2*chunks + random.Int64N(1<<random.IntN(17)))
		var want []Band
		for size := max(1, file.MinBytes); size <= *file.MaxBytes; size++ {
			if size%chunks != 0 || runtime == Microsoft && size == *file.MaxBytes {
				continue
			}
			perMessage := min(widest, 71, max(1, int(runtime.messageBytes[LL]/(size/chunks))))
			if len(want) == 0 || want[len(want)-1].PerMessage != perMessage {
				want = append(want, Band{From: size, PerMessage: perMessage})
			}
			want[len(want)-1].To = size
		}
		if got := file.Bands(runtime, widest); !slices.Equal(got, want) {
			t.Fatalf("%v, %+v up to %d: got %v, want %v", runtime, file, *file.MaxBytes, got, want)
		}
	}
}
