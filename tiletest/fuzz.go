package tiletest

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
)

// fuzz turns the fuzzer's bytes into cases. Rapid skips an input that runs out, so each gets a long tail.
func (s settings) fuzz(f *testing.F, check func(*testing.T, gen.Cast)) {
	noise := make([]byte, 64<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
	for seed := range slices.Chunk(noise[:32<<10], 512) {
		f.Add(seed)
	}
	// Each input gives a case of each generator, so that a stored input keeps its meaning if one is added.
	generators := []*rapid.Generator[gen.Cast]{s.casts(gen.Casts), s.casts(gen.Clusters)}
	defer withoutMinimising()()
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, casts := range generators {
			var c gen.Cast
			rapid.MakeFuzz(func(t *rapid.T) { c = casts.Draw(t, "case") })(t, slices.Concat(data, noise[32<<10:]))
			check(t, c)
		}
	})
}

// withoutMinimising changes the default of -fuzzminimizetime until restore is called. Go would spend up to a minute
// on each input that reaches new code, and fewer bytes are no smaller a case.
func withoutMinimising() (restore func()) {
	const name = "test.fuzzminimizetime"
	given := false
	flag.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	if given {
		return func() {}
	}
	limit := flag.Lookup(name).Value
	before := limit.String()
	_ = limit.Set("1x") // one try; the flag takes 0 only the first time that it is set
	return func() { _ = limit.Set(before) }
}
