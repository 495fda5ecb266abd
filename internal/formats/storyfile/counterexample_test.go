package storyfile

import (
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestAStoryMayBeEditedByHand(t *testing.T) {
	text := string(testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "story-1-actors.json"))))
	read := func(replacements ...string) (string, error) {
		story, err := Read(files.Source{Name: "s", Text: []byte(strings.NewReplacer(replacements...).Replace(text))})
		return string(story.Counterexample), err
	}
	want := testkit.Must(read())
	got, err := read(`"offset": 0`, `"offset": 0.0`, `"crashes": 1`, `"Crashes": "1"`, `"at": 2`, `"at": 2.0`, `"from": 1`, `"from": "1"`)
	if got != want || err != nil {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
	if _, err := read(`"crashes": 1`, `"crashes": true`); err == nil || !strings.HasSuffix(err.Error(), "true is not a whole number") {
		t.Errorf("got %v", err)
	}
}
