package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/schedulefile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func TestSchedulesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		`{"steps": [[0, 2], [2, 3]]}`,
		"{\r\n \"Steps\": [\r\n  [0,\r\n 2], [2, 3]],\r\n \"note\": {\"steps\": 1}\r\n}\r\n",
		`{"steps": [["0", 2.0], [" 2 ", 3e0]], "down": null, "OP": "MPI_Bcast"}`,
		`{"steps": [{"to": 2, "from": 0, "bytes": 8}, {"Src": "2", "Dst": 3}]}`,
		`[{"format": "tilecheck-schedule/1", "steps": [[0, 2], [2, 3]]}]`,
		"Plan \"a\" [v2]\n# {draft}\n// 2\n\n" + `{"steps": [[0, 2], [2, 3]]}`,
	} {
		for _, file := range []string{"a.json", "-"} {
			if got, err := stepsIn(file, text); got != "[0→2 2→3]" || err != nil {
				t.Errorf("%s, as %s: %s, %v", text, file, got, err)
			}
		}
	}
}

func TestAmbiguousSchedulesAreRefused(t *testing.T) {
	const whole = "\n" + `{"steps": []}`
	for text, cause := range map[string]string{
		`{"ranks": 4}`:                                    `line 1: "steps" is missing`,
		`{"steps": null}`:                                 "null is not a list",
		`[]`:                                              "holds no schedule",
		"{\"steps\":\n[[0, 1],\n[1, 2, 3]]}":              "line 3: a step has two ranks, but this one has 3",
		"{\"steps\":\n[[0, 3.5]]}":                        "line 2: 3.5 is not a whole number",
		`{"steps": [[0, ""]]}`:                            "an empty value",
		`{"steps": [{"from": 0}]}`:                        `one "from" and one "to"`,
		`{"steps": [[0, 4611686018427387904]]}`:           "2^62",
		`{"steps": [[0, 1e30]]}`:                          "2^62",
		"{\"steps\": [],\n\"steps\": []}":                 `line 2: the key "steps" is repeated`,
		`{"steps": [], "STEPS": []}`:                      `the key "steps" is repeated`,
		`{"steps": [], "root": 0, "ingress": 1}`:          "disagree",
		`{"steps": [], "ranks": 4, "tile": "4+1"}`:        "different members",
		`{"steps": [], "ranks": [1, 1]}`:                  "listed twice",
		`{"steps": [], "down": [9]}`:                      "not a member",
		`{"steps": [], "format": "tilecheck-schedule/2"}`: "is needed here",
		`{"steps": [[0, 1]`:                               "ends early",
		`{"steps": []} ]`:                                 "not JSON",
		// What is left of a first line that lost its start is no title.
		`3]]}` + whole:                     "line 1: ",
		`anks": 4,` + whole:                "line 1: ",
		"0,1" + whole:                      "line 1: ",
		`{"a":` + strings.Repeat("[", 1e5): "depth",
	} {
		wantRefusal(t, "a.json", text, cause)
	}
}

func TestTheFrozenScheduleOpens(t *testing.T) {
	var got []string
	source := testkit.Must(files.Load(testkit.Path("testdata", "frozen", "schedule-1.json"), nil))
	err := schedulefile.Read(source, files.Header{}, func(s model.Schedule, _ int) {
		got = append(got, fmt.Sprint(s.Members, " ", s.Op, " ", s.Down, " ", s.Entries, s.Steps))
	})
	if want := "2x2:8x2+1 reduce 1 [3] [11→9 9→3]"; err != nil || !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}
