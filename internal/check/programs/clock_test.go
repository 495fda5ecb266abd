package programs

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestClocksAreVectorsThatNeverChange(t *testing.T) {
	const threads = 300
	random, c := rand.New(rand.NewPCG(1, 0)), newClocks(threads)
	trees, vectors := []*clock{nil}, [][]stepNo{make([]stepNo, threads)}
	for range 500 {
		from := random.IntN(len(trees))
		tree, vector := trees[from], slices.Clone(vectors[from])
		for range 4 {
			other, thread, stamp := random.IntN(len(trees)), random.Int32N(threads), stepNo(random.IntN(100))
			tree = c.raise(c.join(tree, trees[other]), thread, stamp)
			vector[thread] = max(vector[thread], stamp)
			for i := range vector {
				vector[i] = max(vector[i], vectors[other][i])
			}
		}
		c.seal()
		trees = append(trees, tree)
		vectors = append(vectors, vector)
	}
	for i, tree := range trees {
		for thread, want := range vectors[i] {
			if got := c.at(tree, int32(thread)); got != want {
				t.Fatalf("clock %d has %d for thread %d, want %d", i, got, thread, want)
			}
		}
	}
}
