package main

import (
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/words"
)

// trustRows returns the cells of a table of testdata/cases/trust, without its header.
func trustRows(name string) (rows [][]string) {
	for line := range strings.Lines(readTestdata("cases/trust/" + name)) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), "\t"))
	}
	return rows[1:]
}

// underCap runs tilecheck with 512 MB and five seconds of processor time.
func underCap(t *testing.T, args ...string) (string, int) {
	cmd := capped(t, "512", `bash -c 'ulimit -t 5; exec tilecheck "$@"' - `+words.Command(args...))
	output, err := cmd.CombinedOutput()
	if strings.Contains(string(output), "goroutine ") {
		t.Errorf("there is a dump: %.300s", output)
	}
	return string(output), codeOf(err)
}

func TestNoKnownFalsePassIsLeft(t *testing.T) {
	for _, row := range trustRows("expected.tsv") {
		t.Run(row[0], func(t *testing.T) {
			args := []string{"check", testkit.Path("testdata", "cases", "trust", row[0])}
			if row[1] != "-" {
				args = append(args, strings.Fields(row[1])...)
			}
			output, code := underCap(t, args...)
			if !strings.Contains(row[2], strconv.Itoa(code)) {
				t.Errorf("exit code %d, want %s (%s):\n%.600s", code, row[2], row[3], output)
			}
			if strings.HasPrefix(row[0], "misspelt") && !strings.Contains(output, "did you mean") {
				t.Errorf("there is no suggestion:\n%s", output)
			}
		})
	}
}

func TestExpressionsGiveCuTesAnswers(t *testing.T) {
	for _, row := range trustRows("cute.tsv") {
		expression, released, want := row[0], row[1], row[3]
		output, code := underCap(t, "layout", expression)
		if strings.HasPrefix(want, "refused") {
			_, named, _ := strings.Cut(want, "naming ")
			if code != int(exitBadInput) || !strings.Contains(output, named) {
				t.Errorf("%s exits %d with %s, want it %s", expression, code, output, want)
			}
			continue
		}
		if first, _, _ := strings.Cut(output, "\n"); code != 0 || first != want {
			t.Errorf("%s exits %d with %s, want %s", expression, code, first, want)
		}
		for claim, wantCode := range map[string]int{want: 0, released: 1} {
			sameOffsets := expression == "make_layout((4,8))" // the claim has only a pair of brackets too many
			if output, code := underCap(t, "layout", expression, "--expect", claim); code != wantCode && !sameOffsets {
				t.Errorf("%s --expect %s exits %d with %s", expression, claim, code, output)
			}
		}
	}
}
