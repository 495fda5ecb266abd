package schedulefile_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/schedulefile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
	"github.com/tilecheck/tilecheck/model"
)

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", nil) }

func TestWhatIsWrittenIsRead(t *testing.T) {
	header := schedulefile.PlanHeader{Tile: testkit.Must(model.RowMajor(4)), Op: model.Reduce, Down: model.Ranks(1), Ingress: new(model.Rank(2))}
	var text strings.Builder
	if err := schedulefile.Write(&text, header, slices.Values([]model.Step{{From: 0, To: 2}, {From: 3, To: 2}})); err != nil {
		t.Fatal(err)
	}
	want := "f, as schedules in JSON\nline 1: reduce on 4 less 1, root [2]: [0→2 3→2]\n"
	if got := readertest.Read(t, text.String(), nil); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
