// Package clamp has a mutant of each fate.
package clamp

func clampedSum(a, b, limit uint64) uint64 {
	if a > limit {
		return limit
	}
	a++
	return min(a+b, limit, 1<<b-1)
}

func untested(a, b int) int { return a * b }
