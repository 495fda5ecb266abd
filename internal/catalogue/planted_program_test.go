package catalogue

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/mscclfile"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// programOfTwo judges a program of two ranks. Each rank is given as its keys.
func programOfTwo(call string, operator spec.Operator, first, second string) func(*testing.T) spec.Findings {
	return func(t *testing.T) spec.Findings {
		text := `{"ranks": 2, ` + call + `, "programs": [{"rank": 0, ` + first + `}, {"rank": 1, ` + second + `}]}`
		p := testkit.Must(programfile.Read(files.Source{Text: []byte(text)}))
		return testkit.Must(programs.Check(t.Context(), p, programs.Assumptions{Operator: operator})).Findings
	}
}

func steps(list ...string) string { return `"steps": [` + strings.Join(list, ", ") + "]" }

func init() {
	const (
		broadcast = `"op": "broadcast"`
		keep      = `{"do": "copy", "src": "input[0]", "dst": "output[0]"}`
		send      = `{"do": "send", "to": 1, "src": "input[0]"}`
		receive   = `{"do": "receive", "from": 0, "dst": "output[0]"}`
		wipe      = `{"do": "clear", "dst": "output[0]"}`
	)
	for law, ranks := range map[spec.Law][2]string{
		spec.ProgramBounds:   {steps(`{"do": "clear", "dst": "output[1]"}`), steps()},
		spec.ProgramSizes:    {steps(keep, `{"do": "send", "to": 1, "src": "input[0]", "count": 0}`), steps(receive)},
		spec.ProgramDeadlock: {steps(keep), steps(receive)},
		spec.ProgramLeftover: {steps(keep, send, send), steps(receive)},
		spec.ProgramRace:     {steps(keep, send), `"threads": [[` + receive + `], [` + wipe + `]]`},
		spec.DataDefined:     {steps(keep, `{"do": "send", "to": 1, "src": "scratch[0]"}`), steps(receive)},
		spec.DataResult:      {steps(keep, send), steps(receive, wipe)},
		spec.DataInputKept:   {steps(keep, send, `{"do": "clear", "dst": "input[0]"}`), steps(receive)},
	} {
		plant(programOfTwo(broadcast, spec.Float, ranks[0], ranks[1]), law)
	}
	plant(programOfTwo(`"calls": [{"op": "broadcast"}, {"op": "broadcast"}]`, spec.Float,
		steps(send), steps(`{"do": "receive", "from": 0, "dst": "output[1]", "call": 1}`)), spec.ProgramMatching)
	plant(programOfTwo(`"op": "exchange"`, spec.Float,
		steps(`{"do": "send", "to": 1, "src": "input[3]"}`), steps(`{"do": "receive", "from": 0, "dst": "output[2]"}`)),
		spec.ProgramLengthsFirst)
	plant(programOfTwo(`"op": "reduce", "root": 1`, spec.Ordered,
		steps(send), steps(`{"do": "receive-combine", "from": 0, "src": "input[0]", "dst": "output[0]"}`)), spec.DataOrder)
	plant(func(t *testing.T) spec.Findings {
		source := testkit.Must(files.Load(testkit.Path("examples", "msccl", "own-first.xml"), nil))
		return testkit.Must(programs.Check(t.Context(), testkit.Must(mscclfile.Read(source))[0].Program, programs.Assumptions{})).Findings
	}, spec.DataAgreement)

	const gather = `{"op": "gather", "index_bits": 8, `
	plant(programOfTwo(`"name": "mismatched"`, spec.Float,
		`"arguments": [`+gather+`"count": 100, "type": "int", "receive": {"offsets": [60, 70]}}, {"op": "scan", "count": 1}]`,
		`"arguments": [`+gather+`"count": 99, "type": "long"}]`),
		spec.CallSequence, spec.CallCounts, spec.CallTypes, spec.CallOverlap, spec.CallWidth)
}
