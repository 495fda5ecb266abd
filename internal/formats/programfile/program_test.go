package programfile_test

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func programFrom(text string) (*program.Program, error) {
	return programfile.Read(files.Source{Name: "p.json", Text: []byte(text)})
}

func programText(p *program.Program) string {
	var text bytes.Buffer
	if err := programfile.Write(&text, p); err != nil {
		panic(err)
	}
	return text.String()
}

func TestFrozenProgramHoldsAndIsWrittenBack(t *testing.T) {
	text := string(testkit.Must(files.Load(testkit.Path("testdata", "frozen", "program-1.json"), nil)).Text)
	p := testkit.Must(programFrom(text))
	if found := testkit.Must(programs.Run(t.Context(), p, programs.Assumptions{Operator: spec.Ordered})).Findings; found != nil {
		t.Error(found)
	}
	again := testkit.Must(programFrom(programText(p)))
	for id, step := range p.Steps {
		step.Line = again.Step(id).Line
	}
	p.Ranks[0].Arguments, p.Ranks[1].Arguments = nil, nil
	if !reflect.DeepEqual(p, again) {
		t.Errorf("it changes when it is written:\n%s", programText(p))
	}
	for cut := range len(text) - 1 {
		if _, err := programFrom(text[:cut]); err == nil {
			t.Fatalf("the first %d bytes are read as a program", cut)
		}
	}
}

func TestProgramSpellings(t *testing.T) {
	clean := `{"op": "reduce-scatter", "ranks": 2, "in_place": true, "programs": [
		{"rank": 0, "steps": [{"do": "receive-combine", "from": 1, "src": "input[0]", "dst": "output[0]", "swap": true}]}]}`
	saved := "My program\r\n" + `{"Programs": [{"Steps": [{"SWAP": "TRUE", "dst": " Output ", "src": "input[0.0]", "from": "1",
		"Do": "Receive_Combine", "tag": null, "comment": 1}], "rank": 0.0}], "inPlace": 1, "ranks": [0, 1], "op": "MPI_Reduce_scatter"}`
	if a, b := programText(testkit.Must(programFrom(clean))), programText(testkit.Must(programFrom(saved))); a != b {
		t.Errorf("%s\ndiffers from\n%s", a, b)
	}
}

func TestProgramRefusals(t *testing.T) {
	file := func(keys string) string { return `{"ranks": 2, "programs": [{"rank": 0}], ` + keys + "}" }
	rank := func(keys string) string {
		return `{"op": "allreduce", "ranks": 2, "programs": [` + "\n{" + keys + "}]}"
	}
	step := func(keys string) string { return rank(`"rank": 0, "steps": [{` + keys + "}]") }
	for text, want := range map[string]string{
		`{"op": "reduce", "ranks": 2, "programs": []}`:   "nothing to check",
		`{"ranks": 2000000}`:                             "limit of 2^20",
		`{"op": "reduce", "programs": [{"rank": 0}]}`:    `"ranks" is missing`,
		file(`"op": "scan", "count": 0`):                 "nothing to check",
		file(`"name": "x"`):                              `"op" is missing`,
		file(`"op": "scan"`) + "{}":                      "more text follows",
		file(`"format": "tilecheck-program/2"`):          "is needed here",
		file(`"op": "reduce", "root": 2`):                "is not a member",
		file(`"op": "gather", "counts": [1]`):            "2 members but 1 counts",
		file(`"op": "gather", "count": 1073741824`):      "limit of 2^26 chunks",
		file(`"op": "scan", "calls": [{"op": "scan"}]`):  "each call has its own",
		rank(`"steps": []`):                              `line 2: "rank" is missing`,
		rank(`"rank": 0}, {"rank": 0`):                   "has a program already",
		rank(`"rank": 0, "steps": [], "threads": []`):    "not both",
		rank(`"rank": 0, "arguments": [{"op": "scan"}]`): `"count" is missing`,
		step(`"do": "send", "src": "input"`):             `line 2: the step's "to" is missing`,
		step(`"do": "nop", "to": 1`):                     `takes no "to"`,
		step(`"do": "nop", "lent": true`):                `the key "lent" is not one of`,
		step(`"do": "nop", "after": [[1, 0]]`):           "(line 2): it waits for step 0 of thread 1",
		step(`"do": "jump"`):                             "is not a kind of step",
		step(`"do": "clear", "dst": "out[0]"`):           "is not a chunk",
		step(`"do": "nop", "count": 4294967297`):         "limit of 2^31 - 1",
	} {
		if _, err := programFrom(text); err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "p.json: ") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
