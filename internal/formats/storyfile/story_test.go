package storyfile

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

func TestWhatIsWrittenIsRead(t *testing.T) {
	want := Story{Flags: []string{"--drops", "1"}, File: "a.xml", Text: "<algo/>", Part: 1, PerMessage: 2, Counterexample: []byte(`{"runs":["0:0:0:-1"]}`)}
	var text strings.Builder
	if err := Write(&text, want); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(files.Source{Text: []byte(text.String())}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRefusals(t *testing.T) {
	const start = `{"format": "tilecheck-story/1"`
	for text, want := range map[string]string{
		`{"counterexample": {}}`:                  `f: line 1: it is not a story: its "format" is not "tilecheck-story/1"`,
		`{"format": "tilecheck-story/2"}`:         `f: line 1: the format is "tilecheck-story/2", but "tilecheck-story/1" is needed here`,
		start + "}":                               `f: line 1: "counterexample" is missing`,
		start + `, "counterexample": {}}` + "\n1": "f: line 2: more follows the story",
		start + `, "counterexample": {"law": 1}}`: "f: line 1: 1 is not a string",
	} {
		if _, err := Read(files.Source{Name: "f", Text: []byte(text)}); fmt.Sprint(err) != want {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}
