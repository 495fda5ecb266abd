package fuzz

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/mscclfile"
)

// FuzzMSCCL demands a refusal that names the file, or programs that the checker can run and that
// hold one step for each step element.
func FuzzMSCCL(f *testing.F) {
	addFiles(f, "examples/msccl/*.xml")
	f.Fuzz(func(t *testing.T, data []byte) {
		modes, err := mscclfile.Read(files.Source{Name: "a.xml", Text: data})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.xml: ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if len(modes) == 0 {
			t.Fatal("there is no program and no error")
		}
		for _, p := range modes {
			steps, moved := 0, p.Calls[0].Count
			for _, step := range p.Steps {
				moved += step.Len()
				if step.Line > 0 { // a wait for a number that no step has gets a step of its own
					steps++
				}
			}
			if elements, ok := countStepElements(data); ok && elements != steps {
				t.Fatalf("%d step elements give %d steps", elements, steps)
			}
			if moved > 1<<16 {
				return // lawful, but too slow to be worth the fuzzer's time
			}
			if _, err := programs.Run(t.Context(), p.Program, programs.Assumptions{}); err != nil {
				t.Fatalf("the reader accepts what the checker refuses: %v", err)
			}
		}
	})
}

func countStepElements(data []byte) (steps int, ok bool) {
	var algo struct {
		Steps []struct{} `xml:"gpu>tb>step"`
	}
	err := xml.Unmarshal(bytes.ToLower(data), &algo)
	return len(algo.Steps), err == nil
}
