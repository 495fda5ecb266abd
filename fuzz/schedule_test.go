package fuzz

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/profilefile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

// judgeSchedules demands a refusal that names the file, or a verdict that a built tree agrees with.
func judgeSchedules(t *testing.T, name string, data []byte, flags files.Header) {
	source, err := files.Decode(name, bytes.NewReader(data), 0)
	var subjects []files.Subject
	if err == nil {
		subjects, err = formats.Read(t.Context(), files.Holding(source), flags)
	}
	for _, subject := range subjects {
		schedules, ok := subject.Noun.(files.Schedules)
		if !ok {
			return // another target has the other formats
		}
		err = schedules(func(s model.Schedule, _ int) {
			if len(cast.Contract(s, cast.AsSet)) > 0 || len(s.Entries) != 1 {
				return
			}
			if tree, err := s.Tree(); err != nil || tree.Len() != s.LiveCount() {
				t.Fatalf("%+v passes, but is no spanning tree: %v", s, err)
			}
		})
	}
	if err != nil && !strings.HasPrefix(err.Error(), name+": ") {
		t.Fatalf("the error does not name the file: %v", err)
	}
}

// FuzzScheduleReaders reads each input as JSON, as a table and as an Open MPI profile, and also
// uses it to fill a schedule file with hostile values.
func FuzzScheduleReaders(f *testing.F) {
	addFiles(f, "testdata/cases/schedule/*", "testdata/cases/saved/*", "testdata/vectors/openmpi/prof/*/p.1.prof")
	four := files.Header{Members: testkit.Must(model.RowMajor(4))}
	f.Fuzz(func(t *testing.T, data []byte) {
		judgeSchedules(t, "a.json", data, files.Header{})
		judgeSchedules(t, "a.csv", data, four)

		traffic, err := profilefile.Read([]files.Source{{Name: "a.prof", Text: data}}, files.Header{Op: model.AllReduce})
		if err == nil && traffic.Members.Len() > 1 && len(cast.Traffic(traffic)) == 0 {
			t.Fatalf("one profile of %d passes", traffic.Members.Len())
		}

		var file struct {
			Tile struct {
				Offset         int
				Sizes, Strides []int
			}
			Down, Entries []int
			Steps         [][2]int
		}
		hostile(data, &file)
		judgeSchedules(t, "hostile.json", testkit.Must(json.Marshal(file)), files.Header{})
	})
}
