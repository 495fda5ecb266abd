package waits

import (
	"math/rand/v2"
	"testing"
)

func TestTanglesAreTheNodesThatReachOneAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		waitsFor := make([][]int, 1+random.IntN(9))
		for range random.IntN(14) {
			node := random.IntN(len(waitsFor))
			waitsFor[node] = append(waitsFor[node], random.IntN(len(waitsFor)))
		}
		tangleOf := map[int]int{}
		for i, tangle := range Tangles(len(waitsFor), func(node int) []int { return waitsFor[node] }) {
			for _, node := range tangle {
				tangleOf[node] = i + 1
			}
		}
		for a := range waitsFor {
			for b := range a {
				mutual := Reach(waitsFor, []int{a})[b] && Reach(waitsFor, []int{b})[a]
				if together := tangleOf[a] > 0 && tangleOf[a] == tangleOf[b]; together != mutual {
					t.Fatalf("in %v, %d and %d are in one tangle: %v", waitsFor, a, b, together)
				}
			}
		}
	}
}
