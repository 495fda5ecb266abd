// Package casefile runs tests that are written as text. Blank lines divide a file into cases, and each is
//
//	# a comment, if it needs one
//	its input
//	----
//	the output that it must give
//
// With -rewrite-cases a test writes down the outputs that it gets. Read the diff before you commit it.
package casefile

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

var rewrite = flag.Bool("rewrite-cases", false, "rewrite the outputs in files of cases")

const divider = "\n----\n"

var (
	comments   = regexp.MustCompile(`\A(#.*\n?)*`)
	blankLines = regexp.MustCompile(`\n\n+`)
)

// Run holds a function to the cases of a file. Each case is a subtest, named by its line.
func Run(t *testing.T, path string, outputOf func(t *testing.T, input string) string) {
	t.Helper()
	path = testkit.Must(filepath.Abs(path)) // a case may change the working folder
	blocks := strings.Split(strings.TrimSpace(string(testkit.Must(os.ReadFile(path)))), "\n\n")
	line := 1
	for i, block := range blocks {
		question, want, _ := strings.Cut(block, divider)
		if input := comments.ReplaceAllString(question, ""); input != "" {
			t.Run(fmt.Sprint(filepath.Base(path), ":", line), func(t *testing.T) {
				got := blankLines.ReplaceAllString(strings.TrimSpace(outputOf(t, input)), "\n")
				blocks[i] = question + divider + got
				if got != want && !*rewrite {
					t.Errorf("%s\n---- gives\n%s\n---- but should give\n%s", question, got, want)
				}
			})
		}
		line += strings.Count(block, "\n") + 2
	}
	if *rewrite {
		if err := os.WriteFile(path, []byte(strings.Join(blocks, "\n\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// Keys reads words such as to=1, src=input and lend as the keys of a JSON object. One without a value is true.
func Keys(text string) map[string]any {
	keys := map[string]any{}
	for word := range strings.FieldsSeq(text) {
		key, value, _ := strings.Cut(word, "=")
		keys[key] = value
		if raw := json.RawMessage(cmp.Or(value, "true")); json.Valid(raw) {
			keys[key] = raw
		}
	}
	return keys
}
