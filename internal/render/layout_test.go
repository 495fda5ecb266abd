package render

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
)

func TestTheGridFitsAndSaysWhatItLeavesOut(t *testing.T) {
	for expression, ending := range map[string]string{
		"32":                                  " 30 31\n",
		"33":                                  "(1 of 1 row, 32 of 33 columns)\n",
		"(33,2)":                              "31 | 31 64\n(32 of 33 rows, 2 of 2 columns)\n",
		"(2,400):(1,10000000000000000)":       "(2 of 2 rows, 5 of 400 columns)\n",
		"padded(1x100, 1x128)":                "(1 of 1 row, 24 of 128 columns)\n",
		"idx2crd((2,2), 1)":                   "(1,0)\n",
		"(" + strings.Repeat("1,", 200) + ")": "0 | 0\n",
	} {
		var out strings.Builder
		if err := NewLayout(testkit.Must(layout.Evaluate(expression))).WriteText(&out); err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(out.String(), "\n") {
			if len(line) > columns {
				t.Errorf("%s has a line of %d columns", expression, len(line))
			}
		}
		if !strings.HasSuffix(out.String(), ending) {
			t.Errorf("%s does not end in %q:\n%s", expression, ending, &out)
		}
	}
}

func TestLayoutJSON(t *testing.T) {
	for expression, want := range map[string]string{
		"size(4)": `{"result":"4"}`,
		"2:0": `{"result":"2:0","size":2,"cosize":1,"injective":false,` +
			`"collision":{"first":"0","second":"1","offset":0},"dense":true,"offsets":[0,0]}`,
		"1048577": `{"result":"1048577:1","size":1048577,"cosize":1048577,"injective":true,"dense":true}`,
	} {
		var out strings.Builder
		if err := NewLayout(testkit.Must(layout.Evaluate(expression))).WriteJSON(&out); err != nil || out.String() != want+"\n" {
			t.Errorf("%s gives %s%v", expression, &out, err)
		}
	}
}
