package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"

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

// The fast path may decline a value, but what it reads must be what the general path reads.
func TestPlainStepsAgreeWithTheGeneralPath(t *testing.T) {
	odd := []string{"-1", "-0", "1.0", "1.5", "1e1", "1E+1", `"1"`, "null", "[]", "[1]", "[1,2]", "{}",
		"999999999999999999", "4611686018427387903", "4611686018427387904", "18446744073709551617"}
	oddly := func(t *rapid.T, usual string) string {
		if rapid.IntRange(0, 30).Draw(t, "odd") == 7 {
			return rapid.SampledFrom(odd).Draw(t, "value")
		}
		return usual + rapid.SampledFrom([]string{"", " ", "\r\n\t"}).Draw(t, "space")
	}
	rank := rapid.Custom(func(t *rapid.T) string { return oddly(t, fmt.Sprint(rapid.Int64Range(0, 1<<55).Draw(t, "rank"))) })
	step := rapid.Custom(func(t *rapid.T) string {
		n := rapid.SampledFrom([]int{2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0, 1, 3}).Draw(t, "ends")
		return oddly(t, "["+strings.Join(rapid.SliceOfN(rank, n, n).Draw(t, "ranks"), ",")+"]")
	})
	taken, declined := 0, 0
	testkit.Check(t, func(t *rapid.T) {
		for range 20 {
			text := []byte(strings.TrimSpace(oddly(t, "["+strings.Join(rapid.SliceOfN(step, 0, 4).Draw(t, "steps"), ",")+"]")))
			if !jsontext.Value(text).IsValid() {
				t.Fatalf("%s is not JSON", text)
			}
			r := newJSONReaderAt(Source{"a", text}, 0)
			want, wantErr := listOf(r, r.step)
			got, err := newJSONReaderAt(Source{"a", text}, 0).steps()
			if (err == nil) != (wantErr == nil) || err == nil && !slices.Equal(got, want) {
				t.Fatalf("%s: %v, %v; the general path gives %v, %v", text, got, err, want, wantErr)
			}
			if _, plain := plainSteps(text); plain {
				taken++
			} else {
				declined++
			}
		}
	})
	if min(taken, declined) < 100 {
		t.Errorf("the fast path took %d values and declined %d", taken, declined)
	}
}

func TestTypedMembersAgreeWithAList(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		var items []string
		var ranks []model.Rank
		for range rapid.IntRange(1, 4).Draw(t, "items") {
			first, more := rapid.IntRange(0, 40).Draw(t, "first"), rapid.IntRange(0, 3).Draw(t, "more")
			items = append(items, fmt.Sprintf("%d-%d", first, first+more))
			for i := range more + 1 {
				ranks = append(ranks, model.Rank(first+i))
			}
		}
		got, err := ParseMembers(strings.Join(items, ","))
		want, wantErr := model.List(ranks...)
		if (err == nil) != (wantErr == nil) || err == nil && got.Len() != want.Len() {
			t.Fatalf("%v: %v, but a list gives %v", items, err, wantErr)
		}
		for rank := model.Rank(0); rank < 45 && err == nil; rank++ {
			index, ok := got.IndexOf(rank)
			if wantIndex, wantOK := want.IndexOf(rank); ok != wantOK || ok && (index != wantIndex || got.RankAt(index) != rank) {
				t.Fatalf("%v: rank %d is at %d, %v", items, rank, index, ok)
			}
		}
	})
}

func TestTheFrozenScheduleOpens(t *testing.T) {
	var got []string
	source := testkit.Must(Load(testkit.Path("testdata", "frozen", "schedule-1.json"), nil))
	err := ReadSchedules(source, Header{}, func(s model.Schedule, _ int) {
		got = append(got, fmt.Sprint(s.Members, " ", s.Op, " ", s.Down, " ", s.Entries, s.Steps))
	})
	if want := "2x2:8x2+1 reduce 1 [3] [11→9 9→3]"; err != nil || !slices.Equal(got, []string{want}) {
		t.Errorf("got %q, %v; want %s", got, err, want)
	}
}
