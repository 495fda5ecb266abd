package fuzz

import (
	"bytes"
	"context"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzCastRuns holds the mesh of actors to the laws of delivery.
func FuzzCastRuns(f *testing.F) { fuzzLaws(f, catalogue.CastRuns(16), catalogue.DeliveryLaws()) }

func readCasts(data []byte) (*castlog.Log, error) {
	file := files.Streaming("a.jsonl", bytes.NewReader(data))
	return castfile.Read(context.Background(), []*files.File{file}, files.Header{})
}

// FuzzCastLogReader demands a refusal that names the file, or a log whose findings can all be drawn and whose
// verdict survives its being written.
func FuzzCastLogReader(f *testing.F) {
	addFiles(f, "testdata/cases/casts/*.jsonl", "testdata/frozen/casts-*")
	f.Fuzz(func(t *testing.T, data []byte) {
		log, err := readCasts(data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.jsonl: ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		verdict := spec.Overall(delivery.Judge(t.Context(), log).Results(spec.Filter{}, spec.Result{}))
		var written bytes.Buffer
		if castfile.Write(&written, log) != nil || log.Files[0].Damaged > 0 || !utf8.Valid(data) {
			return
		}
		again, err := readCasts(written.Bytes())
		if err != nil {
			t.Fatalf("%v\n%s", err, &written)
		}
		if second := spec.Overall(delivery.Judge(t.Context(), again).Results(spec.Filter{}, spec.Result{})); second != verdict {
			t.Fatalf("the log is %s, and once written %s:\n%s", verdict, second, &written)
		}
	})
}
