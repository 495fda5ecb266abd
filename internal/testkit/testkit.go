// Package testkit is what the project's own tests share: test data, seeded property tests, and the
// rule for programs that a machine may lack.
package testkit

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"pgregory.net/rapid"
)

// Path returns the absolute form of a path from the root of the repository.
func Path(parts ...string) string {
	_, here, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(here), "..", "..", filepath.Join(parts...))
}

// Vectors decodes each line of a file under testdata/vectors.
func Vectors[T any](t testing.TB, name string) []T {
	t.Helper()
	var vectors []T
	for line := range bytes.Lines(Must(os.ReadFile(Path("testdata", "vectors", name)))) {
		var vector T
		if err := json.Unmarshal(line, &vector); err != nil {
			t.Fatalf("%s, line %d: %v", name, len(vectors)+1, err)
		}
		vectors = append(vectors, vector)
	}
	if len(vectors) == 0 {
		t.Fatalf("%s has no vectors", name)
	}
	return vectors
}

// Must returns value, and panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Check is rapid.Check from a fixed seed, unless -rapid.seed gives another. Rapid's settings are
// global, so it must not be called from a parallel test.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("20261225"); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, property)
}

// Need returns the path of a program. Without it the test is skipped, or fails under .ci/run.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("TILECHECK_CI") != "" {
		t.Fatalf("%s is not installed", program)
	}
	if err != nil {
		t.Skipf("%s is not installed", program)
	}
	return path
}
