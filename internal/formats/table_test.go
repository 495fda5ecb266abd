package formats

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

// stepsIn reads a file over four ranks, and gives each schedule's steps as text.
func stepsIn(name, text string) (string, error) {
	source, err := files.Decode(name, strings.NewReader(text), 0)
	if err != nil {
		return "", err
	}
	subjects, err := Read(context.Background(), files.Holding(source), files.Header{Members: testkit.Must(model.RowMajor(4))})
	if err != nil {
		return "", err
	}
	var steps string
	err = subjects[0].Noun.(files.Schedules)(func(s model.Schedule, _ int) { steps += fmt.Sprint(s.Steps) })
	return steps, err
}

func wantRefusal(t *testing.T, name, text, cause string) {
	t.Helper()
	steps, err := stepsIn(name, text)
	if err == nil || !strings.HasPrefix(err.Error(), name+": ") || !strings.Contains(err.Error(), cause) {
		t.Errorf("%.200q\ngives %s, %v\nwant an error with %q", text, steps, err, cause)
	}
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain":                       "from,to\n0,2\n2,3\n",
		"no header or last newline":   "0,2\n2,3",
		"CRLF and a BOM":              "\ufeffSRC,DST\r\n0,2\r\n2,3\r\n",
		"CR":                          "from,to\r0,2\r2,3\r\n",
		"CRCRLF":                      "from,to\r\r\n0,2\r\r\n2,3\r\r\n",
		"receiver first":              "Target;bytes;Source\n2;8;0\n3;8;2\n",
		"spreadsheet":                 "sep=;\nPlan;;\n;;\nfrom;to;\n0;2;\n;;\n2;3;\n",
		"decimal commas":              "0,0;2,0\n2,0;3,00\n",
		"title with numbers":          "Run 7, 4 ranks\n2026\nranks,4\nfrom,to\n0,2\n2,3\n",
		"title that says from, to":    "Steps from 0 to 3\n0,2\n2,3\n",
		"title that is not CSV":       "The \"best\" plan\n0\t2\n2\t3\n",
		"title with a comma":          "Plan, second try\n0\t2\n2\t3\n",
		"title with a bracket":        "Plan [v2]\nfrom,to\n0,2\n2,3\n",
		"quotes and spaces":           "\"from\", \"to\"\n\"0\", \"2\"\n 2 , 3 \n",
		"note over two lines":         "from,to,note\n0,2,\"a\nb, c\"\n2,3,\n",
		"index column":                ",src,dst\n0,0.0,2.0\n1,2.0,3.0\n",
		"index column named #":        "#,dst,src\n1,2,0\n2,3,2\n",
		"numpy":                       "# dst src\n2.000000000000000000e+00 0.000000000000000000e+00\n3.0e+00 2.0e+00\n",
		"numpy with commas":           "# dst src\n2,0\n3,2\n",
		"a header beats a comment":    "# from,to\nto,from\n2,0\n3,2\n",
		"comments":                    "# a \"plan\n0,2\n# 0,1\n#0,1\n#TODO\n2,3\n",
		"long licence":                strings.Repeat("# the terms of use\n\n", 300) + "to,from\n2,0\n3,2\n",
		"aligned with spaces":         "dst  src  bytes\n  2    0    128\n  3    2    128\n",
		"Markdown":                    "| to | from |\n|---:|---:|\n| 2 | 0 |\n| 3 | 2 |\n",
		"files with BOMs, end to end": "\ufeff0,2\n\ufeff2,3\n",
	} {
		for _, file := range []string{"a.csv", "-"} {
			if got, err := stepsIn(file, text); got != "[0→2 2→3]" || err != nil {
				t.Errorf("%s, as %s: %s, %v", name, file, got, err)
			}
		}
	}
}

func TestAmbiguousTablesAreRefused(t *testing.T) {
	for text, cause := range map[string]string{
		"from,to\n0,2\n\n1,3.5\n":                 "line 4: not a rank: 3.5",
		"from,to\r0,2\r,3\r":                      "line 3: an empty cell",
		"from,to\n0,2,3\n":                        "line 2: the table has 2 columns, but this row has 3",
		"from,to\n0,-1\n":                         "line 2: -1 is not a rank",
		"from,to\n0,1.000\n":                      "line 2: \"1.000\" is ambiguous",
		"from;to\n0;1,200\n":                      "line 2: \"1,200\" is ambiguous",
		"from,to\n0,1.23457E+11\n":                "line 2: 1.23457E+11 may have been rounded",
		"from,to\n0,4611686018427387904\n":        "2^62",
		"from,to\n0,\"2\n2,3\n":                   "line 2: extraneous or missing \"",
		"from,to\n#N/A,2\n":                       "line 2: not a rank: \"#N/A\"",
		"#REF!,2\n2,3\n":                          "line 1: not a rank: \"#REF!\"",
		"id,from,to\n#1,0,2\n":                    "line 2: this may be a step or a comment",
		"from,src,to\n0,0,1\n":                    "line 1: more than one column",
		"0,2\nto,from\n3,2\n":                     "line 2: a header follows what may be a step, on line 1",
		"0,2,x\nfrom,to,note\n2,3,y\n":            "line 2: a header follows",
		"child,parent\n2,0\n":                     "line 1: cannot tell whether this line is a title or a header",
		"child parent\n2 0\n":                     "line 1: cannot tell whether",
		"# child,parent\n2,0\n":                   "line 1: cannot tell whether",
		"# each receiver, then its sender\n2,0\n": "line 1: cannot tell whether",
		"0,2,128\n2,3,128\n":                      "line 1: cannot tell the sender from the receiver",
		"# nothing else\n":                        "line 1: cannot tell the sender",
		",2\n2,3\n":                               "line 1: an empty cell",
		"0,\n2,3\n":                               "line 1: an empty cell",
		"0\n2,3\n":                                "line 1: the table has 2 columns",
		"0;2\n2,3\n":                              "line 2: the table has 2 columns",
		"O,2\n2,3\n":                              "line 1: not a rank: \"O\"",
		"0,1,2\n2,3\n":                            "line 1: the table has 2 columns, but this row has 3",
		"0,2\n" + strings.Repeat(",", (1<<20)+1):  "line 2: the line is past the limit of 1 MiB",
	} {
		wantRefusal(t, "a.csv", text, cause)
	}
}
