package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

// TestLimits tries each limit from both sides, with a cap on memory and on processor time.
func TestLimits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the caps are Linux's")
	}
	dir := t.TempDir()
	sparse := testkit.Must(os.Create(filepath.Join(dir, "huge.json")))
	defer sparse.Close()
	if err := sparse.Truncate(files.MaxFileBytes + 1); err != nil {
		t.Fatal(err)
	}
	check := func(members string) string {
		return `echo '{` + members + `, "steps": [[0, 1], [0, 2], [2, 3]]}' | tilecheck check -`
	}
	dims := func(n int) string { return check(`"tile": {"sizes": [` + strings.Repeat("1,", n-1) + `4]}`) }
	nested := func(n int) string {
		return "tilecheck layout '" + strings.Repeat("(", n) + "2" + strings.Repeat(")", n) + "'"
	}
	for _, c := range []struct {
		command   string
		megabytes string
		code      int
		says      string
	}{
		{dims(64), "200", 0, "HOLDS"},
		{dims(65), "200", 2, "limit of 64"},
		{nested(64), "200", 0, ""},
		{nested(65), "200", 2, "limit of 64"},
		{check(`"ranks": [0, 1, 2, 3, 4611686018427387903]`), "200", 1, "rank 4611686018427387903 never"},
		{check(`"ranks": [0, 1, 2, 3, 4611686018427387904]`), "200", 2, "2^62"},
		{check(`"tile": "4294967296x4294967296"`), "200", 2, "2^62"},
		{check(`"tile": "4:2305843009213693952"`), "200", 2, "2^62"},
		{check(`"ranks": 268435456`) + " --format html", "200", 1, "268,435,449 more like it"},
		{check(`"ranks": 4`) + " --ranks 0-30000000,40000000", "200", 1, "never receives"},
		{check(`"ranks": 268435457`), "200", 2, "prove"},
		{"tilecheck plan --tile 268435457", "200", 2, "2^28"},
		{"tilecheck check huge.json", "200", 2, "1 GiB"},
		{"tilecheck check - < huge.json", "200", 2, "1 GiB"},
		{"yes 0,1 | tilecheck check -", "1500", 2, "1 GiB"},
		{"(head -c 268435457 /dev/zero; echo) | tilecheck serve", "1500", 2, "256 MiB"},
	} {
		if c.megabytes == "1500" && os.Getenv("TILECHECK_CI") == "" {
			continue // filling a pipe to its limit takes seconds
		}
		caps := "ulimit -t 30 -d " + c.megabytes + "000; "
		if raceDetector() { // its shadow memory would count against the cap
			caps = ""
		}
		cmd := exec.CommandContext(t.Context(), testkit.Need(t, "bash"), "-c", caps+c.command)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOMAXPROCS=2") // each thread's stack counts too
		if output, err := cmd.CombinedOutput(); codeOf(err) != c.code || !strings.Contains(string(output), c.says) {
			t.Errorf("%s\nexits %d with %.300s\nwant %d with %q", c.command, codeOf(err), output, c.code, c.says)
		}
	}
}

func raceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
