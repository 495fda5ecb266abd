package words_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/words"
)

func TestPhrases(t *testing.T) {
	for got, want := range map[string]string{
		words.Number(-123456):                      "-123,456",
		words.Count(1, "rank"):                     "1 rank",
		words.Count(1000, "rank"):                  "1,000 ranks",
		words.List([]int{1, 2}, 9):                 "1, 2 and 7 more",
		words.List([]int{1}, 1):                    "1",
		words.Ranks([]int{3, 3}):                   "rank 3",
		words.Ranks([]int{6, 5, 4, 3, 2, 1, 0}):    "ranks 0, 1, 2, 3, 4, 5 and 6",
		words.Ranks([]int{0, 1, 2, 3, 4, 5, 6, 7}): "ranks 0, 1, 2, 3, 4, 5 and 2 more",
		words.Clip("héllo", 2):                     "hé…",
		words.Printable("a\x1b[1m\n\u202eé\xff"):   `a\x1b[1m\n\u202eé\xff`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAShellSplitsACommandBack(t *testing.T) {
	args := []string{"plain", "", "two words", "it's", "$HOME `id` *", "line\nbreak\x1b'\\", "é"}
	command := words.Command(append([]string{"printf", `%s\0`}, args...)...)
	got := testkit.Must(exec.Command(testkit.Need(t, "bash"), "-c", command).Output())
	if string(got) != strings.Join(args, "\x00")+"\x00" || words.Printable(command) != command {
		t.Errorf("%s prints %q", command, got)
	}
}

func TestNamesAreReducedToOneSpelling(t *testing.T) {
	if got := words.Fold(" \tAll-Reduce \n"); got != "all-reduce" {
		t.Errorf("folded to %q", got)
	}
	if got := words.Squeeze(" MPI_Reduce-scatter block"); got != "mpireducescatterblock" {
		t.Errorf("squeezed to %q", got)
	}
}

func TestLimitsAndSizes(t *testing.T) {
	got := []string{words.Limit(64), words.Limit(1000), words.Limit(1 << 28), words.Limit(1<<31 - 1), words.Bytes(1000), words.Bytes(256 << 20), words.Bytes(1 << 30)}
	want := []string{"64", "1,000", "2^28", "2^31 - 1", "1,000 bytes", "256 MiB", "1 GiB"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
