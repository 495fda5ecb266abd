package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// addition is a block of the architecture page: a new file, or a line to put below another.
var addition = regexp.MustCompile("(?s)<!-- (file|line) (\\S+)(?: below (\\S+))? -->\n```go\n(.*?)```")

// extended builds the program with every addition that the architecture page shows, and returns its path.
func extended(t *testing.T) string {
	dir := t.TempDir()
	replaced := map[string]string{}
	for i, block := range addition.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(testkit.Path("docs", "architecture.md")))), -1) {
		kind, path, below, text := block[1], testkit.Path(block[2]), block[3], block[4]
		if kind == "line" {
			above := regexp.MustCompile(`(?m)^\t` + regexp.QuoteMeta(below) + `.*\n`)
			text = above.ReplaceAllString(string(testkit.Must(os.ReadFile(path))), "${0}"+text)
		}
		replaced[path] = writeIn(t, dir, fmt.Sprint(i, ".go"), text)
	}
	overlay := writeIn(t, dir, "overlay.json", string(testkit.Must(json.Marshal(map[string]any{"Replace": replaced}))))
	binary := filepath.Join(dir, "extended")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}

func writeIn(t *testing.T, dir, name, text string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestALawACollectiveAndAFormatEachTakeOneFileAndOneLine(t *testing.T) {
	if os.Getenv("TILECHECK_CI") == "" {
		t.Skip("it compiles the program again, so only .ci/run does it")
	}
	binary := extended(t)
	for _, c := range []struct{ command, input, want string }{
		{"check --ranks 2 -", "0 -> 1\n1 -> 1\n", "rank 1 sends to itself"},
		{"check --ranks 3 -", "0 -> 1\n", "rank 2 never receives"},
		{"check -", `{"format": "tilecheck-program/1", "op": "Suffix_Scan", "ranks": 2, "programs": [
			{"rank": 0, "steps": [{"do": "copy", "src": "input[0]", "dst": "output[0]"}]},
			{"rank": 1, "steps": [{"do": "copy", "src": "input[0]", "dst": "output[0]"}]}]}`, "r1[0] is missing"},
	} {
		cmd := exec.CommandContext(t.Context(), binary, strings.Fields(c.command+" --format json")...)
		cmd.Stdin = strings.NewReader(c.input)
		output, err := cmd.CombinedOutput()
		if codeOf(err) != 1 || !strings.Contains(string(output), c.want) {
			t.Errorf("%s exits %d without %q:\n%s", c.command, codeOf(err), c.want, output)
		}
	}
}
