package testkit

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"
)

// torchPython is where .ci/run puts PyTorch. It is found at start-up, since a script test has a home of its own.
var torchPython = filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")),
	"tilecheck-ci", "torch", "bin", "python3")

// NeedTorch returns the path of the Python that .ci/run installs with CPU PyTorch, NumPy and pytest.
// Without it the test is skipped, or fails under .ci/run.
func NeedTorch(t testing.TB) string {
	t.Helper()
	return Need(t, torchPython)
}
