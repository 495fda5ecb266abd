package tracefile

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestATraceSavedAsAnArrayKeepsItsLines(t *testing.T) {
	const header, event = `{"format": "tilecheck-trace/1", "ranks": 1}`, `{"value": [1, 2]}`
	source := testkit.Must(files.Decode("a.json", strings.NewReader("[\n"+header+",\n"+event+" , "+event+"]\n"), 0))
	unwrap(source)
	if string(source.Text) != " \n"+header+" \n"+event+"   "+event+" \n" || !declaresTrace(source) {
		t.Errorf("got %q", source.Text)
	}
}
