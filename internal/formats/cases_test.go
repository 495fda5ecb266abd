package formats_test

import (
	"context"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
	"github.com/tilecheck/tilecheck/model"
)

var fragments = readertest.Fragments{
	"nccl": `node:1:1 [0] NCCL INFO comm 0xa rank 0 nranks 1 cudaDev 0 busId 1000 - Init COMPLETE`,
}

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", fragments) }

// A reader that is stopped gives what it has, and never a log that seems whole.
func TestAStoppedReaderLeavesItsLogOpen(t *testing.T) {
	const events = 10_000
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for header, event := range map[string]string{
		`{"format": "tilecheck-trace/1", "ranks": 1}`: `{"rank": 0, "event": "start"}`,
		`{"format": "tilecheck-casts/1", "ranks": 1}`: `{"rank": 0, "event": "deliver", "id": 1}`,
	} {
		text := header + strings.Repeat("\n"+event, events) + "\n" + `{"event": "end"}`
		subjects := testkit.Must(formats.Read(ctx, files.Holding(files.Source{Name: "f", Text: []byte(text)}), files.Header{}))
		read, whole := 0, false
		switch log := subjects[0].Noun.(type) {
		case model.Trace:
			read, whole = len(log.Events), log.Closed
		case *castlog.Log:
			read, whole = len(log.Events), log.AllWhole()
		}
		if read > events/2 || whole {
			t.Errorf("%s: %d events are read, and whole is %v", header, read, whole)
		}
	}
}
