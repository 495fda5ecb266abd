//go:build unix

package files

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// inFolderOfLinks makes a working folder with the files a and b, a pipe, a folder, and links of each kind.
// The pipe stands in for a device: a faulty writer would replace a real one.
func inFolderOfLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	err := cmp.Or(os.WriteFile("a", []byte("text"), 0o644), os.WriteFile("b", []byte("text"), 0o644), os.Mkdir("folder", 0o755),
		os.Link("a", "hard"), os.Symlink("a", "soft"), os.Symlink("folder", "door"), os.Mkdir("folder/inner", 0o755),
		os.Symlink("folder/inner", "shortcut"), os.Symlink("../new", "folder/inner/up"), os.Symlink("new", "dangling"),
		syscall.Mkfifo("pipe", 0o644))
	if err != nil {
		t.Fatal(err)
	}
}

func TestSame(t *testing.T) {
	inFolderOfLinks(t)
	for pair, want := range map[[2]string]bool{
		{"a", "./a"}: true, {"a", "hard"}: true, {"a", "soft"}: true, {"a", "b"}: false,
		{"a", "new"}: false, {"folder", "door"}: false, {"pipe", "pipe"}: false,
		// These do not exist yet.
		{"new", "./new"}: true, {"new", "dangling"}: true, {"folder/new", "door/new"}: true, {"folder/new", "shortcut/up"}: true,
		{"new", "other"}: false, {"new", "folder/new"}: false, {"new", "missing/new"}: false,
	} {
		if Same(pair[0], pair[1]) != want || Same(pair[1], pair[0]) != want {
			t.Errorf("%s and %s: want %v", pair[0], pair[1], want)
		}
	}
}

func TestCheckWritableLeavesNothingBehind(t *testing.T) {
	inFolderOfLinks(t)
	before := len(testkit.Must(os.ReadDir(".")))
	for path, want := range map[string]string{
		"a": "<nil>", "new": "<nil>", "soft": "<nil>", "pipe": "<nil>",
		"folder":      "folder: is a directory",
		"missing/new": "missing/new: no such file or directory",
		"a/new":       "a/new: not a directory",
	} {
		if err := CheckWritable(path); fmt.Sprint(err) != want {
			t.Errorf("%s gives %v, want %s", path, err, want)
		}
	}
	if after := len(testkit.Must(os.ReadDir("."))); after != before {
		t.Errorf("the folder had %d entries, and now has %d", before, after)
	}
}

func TestWriteFileReplacesNeitherAPipeNorStandardOutput(t *testing.T) {
	inFolderOfLinks(t)
	defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
	os.Stdout = testkit.Must(os.OpenFile("a", os.O_WRONLY|os.O_APPEND, 0))
	defer os.Stdout.Close()
	pipe := testkit.Must(os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0))
	defer pipe.Close()
	more := func(w io.Writer) error {
		_, err := io.WriteString(w, " and more")
		return err
	}
	if err := cmp.Or(WriteFile("a", more), WriteFile("pipe", more)); err != nil {
		t.Fatal(err)
	}
	if got := string(testkit.Must(os.ReadFile("hard"))); got != "text and more" {
		t.Errorf("standard output has %q", got)
	}
	if got := string(testkit.Must(io.ReadAll(pipe))); got != " and more" {
		t.Errorf("the pipe has %q", got)
	}
}

func TestOnlyAFileThatCanBeReadAgainIsReleased(t *testing.T) {
	inFolderOfLinks(t)
	for name, c := range map[string]struct {
		file *File
		kept bool
	}{
		"on disk":   {Named("a", nil), false},
		"a pipe":    {Named("-", strings.NewReader("text")), true},
		"in memory": {Holding(Source{Text: []byte("text")}), true},
	} {
		testkit.Must(c.file.Text())
		c.file.Release()
		if _, kept := c.file.Loaded(); kept != c.kept || string(testkit.Must(c.file.Text()).Text) != "text" {
			t.Errorf("%s: kept is %v, or the text is lost", name, kept)
		}
	}
}

func TestALogIsCorrectedUnlessItIsAPipe(t *testing.T) {
	inFolderOfLinks(t)
	if err := os.WriteFile("empty", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	key := &IgnoredKey{Name: "rnak", Meant: "rank"}
	for path, want := range map[string]bool{"a": true, "empty": true, "-": false} {
		file := Named(path, strings.NewReader("text"))
		file.Head()
		again := file.Corrected(key)
		if (again != nil) != want {
			t.Errorf("%s: want it to be read again: %v", path, want)
		}
		if again != nil && (!again.Corrects("rnak", "rank") || again.Corrects("rnak", "ranks") || again.Corrects("rakn", "rank")) {
			t.Errorf("%s corrects other keys than the one given", path)
		}
	}
}

func TestAFileOfAGibibyteIsTheLargest(t *testing.T) {
	if _, err := Decode("f", strings.NewReader("text"), MaxFileBytes+1); fmt.Sprint(err) != "f: the file is past the limit of 1 GiB" {
		t.Errorf("got %v", err)
	}
}

func TestOnlyAZeroNearTheStartMakesAFileBinary(t *testing.T) {
	for at, binary := range map[int]bool{0: true, 4095: true, 4096: false, 5000: false} {
		if _, err := Decode("f", strings.NewReader(strings.Repeat("x", at)+"\x00"), 0); (err != nil) != binary {
			t.Errorf("with a zero at %d: %v", at, err)
		}
	}
}

func TestTypedMembersThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"0":                    "0 is not a count of ranks",
		",":                    "there are no members",
		"0-3,7,3":              "rank 3 is listed twice",
		"99999999999999999999": "the count is not below the limit of 2^62",
	} {
		if _, err := ParseMembers(text); fmt.Sprint(err) != want {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
	if _, err := ParseMembers("268435456,0-268435455"); err == nil {
		t.Error("2^28 + 1 members are taken")
	}
}
