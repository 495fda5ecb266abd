package fuzz

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/mscclppfile"
)

// FuzzExecutionPlan demands a refusal that names the file, or a program that the checker can run twice in a row.
func FuzzExecutionPlan(f *testing.F) {
	addFiles(f, "examples/mscclpp/*.json")
	addFiles(f, "testdata/mscclpp/*.json")
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := mscclppfile.Read(files.Source{Name: "a.json", Text: data})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.json: ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		size := file.Calls[0].Count + file.Ranks[0].Scratch
		for _, step := range file.Steps {
			size += 1 + step.Len()
		}
		if size > 1<<14 {
			return // lawful, but too slow to be worth the fuzzer's time
		}
		twice, err := file.Repeat(2)
		if err == nil {
			_, err = programs.Run(t.Context(), twice, programs.Assumptions{})
		}
		if err != nil {
			t.Fatalf("the reader accepts what the checker refuses: %v", err)
		}
	})
}
