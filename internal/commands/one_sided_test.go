package commands

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func TestOneSidedCases(t *testing.T) {
	table := testkit.Must(os.ReadFile(testkit.Path("testdata", "cases", "one-sided", "expected.tsv")))
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		path, exit, law := testkit.Path("testdata", "cases", "one-sided", row[0]), row[2], spec.Law(row[3])
		rounds, _ := strconv.Atoi(strings.TrimPrefix(row[1], "--rounds "))
		source := testkit.Must(files.Load(path, nil))
		checked, err := Checker{Program: ProgramOptions{Rounds: rounds}}.Check(t.Context(), []string{path})
		if (err != nil) != (exit == "2") {
			t.Errorf("%s: %v", row[0], err)
		}
		if err != nil {
			continue
		}
		explored, _, err := Exploration{Source: &source, Lowering: program.Lowering{Rounds: rounds}}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for _, report := range []reports.Report{checked, explored} {
			blamed := slices.ContainsFunc(report.Results, func(r spec.Result) bool { return r.Law == law && r.Verdict == spec.Violated })
			if report.Verdict != map[string]spec.Verdict{"0": spec.Holds, "1": spec.Violated}[exit] || law != "-" && !blamed {
				t.Errorf("%s %s: got %+v", row[0], row[1], report)
			}
		}
		written := writtenAgain(source)
		if again := writtenAgain(files.Source{Text: written}); !bytes.Equal(written, again) {
			t.Errorf("%s is written as %s, and then as %s", row[0], written, again)
		}
		rechecked := testkit.Must(Checker{Program: ProgramOptions{Rounds: rounds}, Stdin: bytes.NewReader(written)}.Check(t.Context(), []string{"-"}))
		if rechecked.Verdict != checked.Verdict {
			t.Errorf("%s changes its verdict when it is written as %s", row[0], written)
		}
	}
}

func writtenAgain(source files.Source) []byte {
	var text bytes.Buffer
	_ = programfile.Write(&text, testkit.Must(programfile.Read(source)))
	return text.Bytes()
}

func TestWhatCheckSaysOfSmallPrograms(t *testing.T) {
	const one = `"op": "allreduce", "ranks": 1, "programs": [{"rank": 0, "steps": [`
	const swap = `"op": "custom", "ranks": 2, "programs": [
		{"rank": 0, "steps": [{"do": "receive-combine", "from": 1, "src": "input", "dst": "output"}]},
		{"rank": 1, "steps": [{"do": "send", "to": 0, "src": "input"}]}], "expect": `
	for text, want := range map[string]string{
		swap + `[["r1[0] + r0[0]"], [null]]`:     "holds",
		swap + `[["r1[0]"], []]`:                 "r0[0] does not belong here",
		swap + `[["r1[0] + r0[0] + r0[0]"], []]`: "is missing",
		swap + `[["r1[1]"], []]`:                 "r1[1] is in no member's input",
		swap + `[["r1"], []]`:                    "is not a chunk of input",
		swap + `[[]]`:                            "2 members but 1 rows",

		one + `{"do": "wait", "flag": "f", "take": 1}]}]`:                                      "(the flag is still 0), and no signal is left",
		one + `{"do": "wait", "take": 1}]}]`:                                                   `"flag" is missing`,
		one + `{"do": "wait", "flag": [], "take": 1}]}]`:                                       "the list is empty",
		one + `{"do": "wait", "flag": "f", "take": -1}]}]`:                                     "less than nothing",
		one + `{"do": "load", "from": "any", "src": "input", "dst": "output"}]}]`:              "its peer is not one rank",
		one + `{"do": "put", "to": 0, "src": "input", "dst": "output", "relaxed": true}]}]`:    `need a "flag"`,
		one + `{"do": "copy", "src": "input", "dst": "output", "flag": "f", "add": 1}]}]`:      "cannot do that with a flag",
		one + `{"do": "store", "to": 0, "src": "input", "dst": "output", "blocking": true}]}]`: "only a put",
		one + `{"do": "put", "to": 0, "src": "input", "dst": "output"}]}]`:                     "no flush comes between",
		one + `{"do": "put", "to": 0, "src": "input", "dst": "output"}, {"do": "flush"}]}]`:    "holds",
		one + `{"do": "store", "to": 7, "src": "input", "dst": "output"}]}]`:                   "gives that rank no output",
		one + `]}], "message_bits": 32`:                                                        `needs "chunk_bytes"`,
		one + `]}], "count": 30000000`:                                                         "60,000,000 chunks need about",
		`"op": "allreduce", "ranks": 3, "programs": [{"rank": 0, "steps": [{"do": "enter"}]}]`: "is not a kind of step",

		`"op": "reduce", "ranks": 3, "programs": [
		 {"rank": 0, "steps": [{"do": "receive-combine", "from": "any", "src": "input", "dst": "output"}]},
		 {"rank": 1, "steps": [{"do": "send", "to": 0, "src": "input"}]},
		 {"rank": 2, "steps": [{"do": "send", "to": 0, "src": "input"}]}]`: "violated",

		`"op": "broadcast", "ranks": 2, "programs": [
		 {"rank": 0, "steps": [{"do": "copy", "src": "input", "dst": "output"}, {"do": "copy", "src": "input", "dst": "scratch"},
		  {"do": "send", "to": 1, "src": "scratch", "lend": true}, {"do": "clear", "dst": "scratch"}]},
		 {"rank": 1, "steps": [{"do": "receive", "from": 0, "dst": "output"}]}]`: "lent by rank 0 step 2",
	} {
		ctx := memory.With(t.Context(), memory.Budget{Bytes: 512 << 20})
		report, err := Checker{Stdin: strings.NewReader(`{"format": "tilecheck-program/1", ` + text + "}")}.Check(ctx, []string{"-"})
		got := string(report.Verdict)
		for _, result := range report.Results {
			got += "; " + result.Message
		}
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) || strings.Contains(got, ",,") {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
