package knownfile

import (
	"errors"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
)

// TestCases reads each file and writes it again. The caller refuses the class "bad".
func TestCases(t *testing.T) {
	casefile.Run(t, "testdata/cases.txt", func(t *testing.T, input string) string {
		var entries []Entry
		err := Read(files.Source{Name: "f", Text: []byte(input)}, func(entry Entry) error {
			if entry.Class == "bad" {
				return errors.New("the caller refuses it")
			}
			entries = append(entries, entry)
			return nil
		})
		if err != nil {
			return "error: " + err.Error()
		}
		var text strings.Builder
		if err := (&List[Entry]{Entries: entries}).Write(&text); err != nil {
			t.Fatal(err)
		}
		return text.String()
	})
}
