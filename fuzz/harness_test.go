package fuzz

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// TestMain lowers the default of -fuzzminimizetime. Go minimises every input that reaches new code, not only those
// that fail, and would spend up to a minute on each.
func TestMain(m *testing.M) {
	if err := flag.Set("test.fuzzminimizetime", "20x"); err != nil {
		panic(err)
	}
	m.Run()
}

func randomBytes(seed byte, length int) []byte {
	data := make([]byte, length)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

// fuzzRapid fuzzes a rapid property. MakeFuzz skips an input that runs out, so each input gets a
// fixed random tail, and a skip is a failure.
func fuzzRapid(f *testing.F, property func(*rapid.T)) {
	for seed := range byte(16) {
		f.Add(randomBytes(seed, 512))
	}
	target, tail := rapid.MakeFuzz(property), randomBytes(255, 32<<10)
	f.Fuzz(func(t *testing.T, data []byte) {
		defer func() {
			if t.Skipped() && len(data) == 512 {
				t.Error("the input did not reach the end of the property")
			}
		}()
		target(t, slices.Concat(data, tail))
	})
}

// fuzzLaws holds generated cases to laws, and shows a failure shrunk, with its replay command.
func fuzzLaws[C any](f *testing.F, cases *rapid.Generator[C], properties ...sweep.Property[C]) {
	fuzzRapid(f, func(t *rapid.T) {
		c := cases.Draw(t, "case")
		var tally sweep.Tally
		for _, property := range properties {
			property.Try(c, &tally)
		}
		for law, result := range tally.Results {
			if result.Verdict == spec.Violated {
				t.Fatalf("%s: %s\nreplay: %s", law, result.Message, result.Replay)
			}
		}
	})
}

// addFiles seeds a target with the files that match patterns from the root of the repository.
func addFiles(f *testing.F, patterns ...string) {
	for _, pattern := range patterns {
		paths := testkit.Must(filepath.Glob(testkit.Path(pattern)))
		if len(paths) == 0 {
			f.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			f.Add(testkit.Must(os.ReadFile(path)))
		}
	}
}
