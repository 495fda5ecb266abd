package fuzz

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzProgram demands a refusal that names the file, or else verdicts that fit together: the least buffer
// is enough and one less is not, and what holds for floating-point numbers holds for exact ones.
func FuzzProgram(f *testing.F) {
	addFiles(f, "examples/programs/*.json", "testdata/frozen/program-1.json", "testdata/cases/one-sided/*.json")
	for _, a := range program.Algorithms() {
		var text bytes.Buffer
		if err := programfile.Write(&text, standardOnTwoRanks(a)); err != nil {
			f.Fatal(err)
		}
		f.Add(text.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := programfile.Read(files.Source{Name: "a.json", Text: data})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.json: ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if tooSlowToFuzz(p) {
			return
		}
		check := func(operator spec.Operator, buffer *int) programs.ProgramReport {
			return testkit.Must(programs.Run(t.Context(), p, programs.Assumptions{Operator: operator, Buffer: buffer}))
		}
		report := check(spec.Float, nil)
		check(spec.Ordered, new(1))
		if found := check(spec.Exact, nil).Findings; report.Findings == nil && found != nil {
			t.Fatalf("it holds for floating-point numbers, but not for exact ones: %v", found)
		}
		least := report.LeastBuffer
		if least != nil && check(spec.Float, least).Findings.Against(spec.ProgramDeadlock) != nil {
			t.Fatalf("the least buffer, %d, is not enough", *least)
		}
		if least != nil && *least > 0 && check(spec.Float, new(*least-1)).Findings.Against(spec.ProgramDeadlock) == nil {
			t.Fatalf("less than the least buffer, %d, is enough", *least)
		}
	})
}

func standardOnTwoRanks(a program.Algorithm) *program.Program {
	return testkit.Must(a.Program(model.Call{Op: a.Op, Members: testkit.Must(model.RowMajor(2)), Count: 2}))
}

func tooSlowToFuzz(p *program.Program) bool {
	work := len(p.Ranks)
	if layout, err := p.Layout(); err == nil {
		work += layout.Cells
	}
	for _, step := range p.Steps {
		work += step.Len()
	}
	return work > 1<<14
}
