package fuzz

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/jobs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/flightfile"
	"github.com/tilecheck/tilecheck/internal/formats/jobfile"
	"github.com/tilecheck/tilecheck/internal/formats/ncclfile"
	"github.com/tilecheck/tilecheck/internal/formats/pickle"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzPickle demands a refusal, or a value whose walk ends within the bound.
func FuzzPickle(f *testing.F) {
	addFiles(f, "examples/jobs/dumps/*")
	f.Add([]byte("\x80\x02]q\x00h\x00a."))
	f.Fuzz(func(t *testing.T, data []byte) {
		var d pickle.Document
		top, err := d.Decode(data)
		if err != nil {
			return
		}
		walked := 0
		for queue := []pickle.Value{top}; len(queue) > 0; queue = queue[1:] {
			walked += 1 + len(d.Text(queue[0]))/8
			queue = append(queue, d.Items(queue[0])...)
		}
		if walked > 64*len(data)+1 {
			t.Fatalf("%d bytes gave %d items", len(data), walked)
		}
	})
}

// fuzzJob reads a file beside some sound ones. It demands a refusal that names a file, or a job that can be
// judged, whose culprits are among its ranks.
func fuzzJob(f *testing.F, format *files.Format, beside ...string) {
	f.Fuzz(func(t *testing.T, data []byte) {
		group := []*files.File{files.Streaming("trace_3", bytes.NewReader(data))}
		for _, name := range beside {
			group = append(group, files.Streaming(name, bytes.NewReader(testkit.Must(os.ReadFile(testkit.Path("examples", "jobs", "dumps", name))))))
		}
		subjects, err := format.Read(t.Context(), group, files.Header{})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "trace_") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		j := subjects[0].Noun.(*job.Job)
		for _, result := range testkit.Must(jobs.Check(t.Context(), j, spec.Filter{}, spec.Result{})) {
			if slices.ContainsFunc(result.Culprits, func(rank model.Rank) bool { return rank < 0 || int(rank) >= len(j.Logs) }) {
				t.Fatalf("the culprits %v are not among %d ranks", result.Culprits, len(j.Logs))
			}
		}
	})
}

func FuzzFlightRecorder(f *testing.F) {
	addFiles(f, "testdata/jobs/gloo/s*/*/trace_3*")
	fuzzJob(f, flightfile.Format, "trace_0", "trace_2")
}

func FuzzNCCLLog(f *testing.F) {
	addFiles(f, "testdata/jobs/nccl-log/[bm]*.log")
	addFiles(f, "testdata/jobs/nccl-log/healthy/*")
	fuzzJob(f, ncclfile.Format)
}

func FuzzJobLines(f *testing.F) {
	addFiles(f, "examples/jobs/*.jsonl")
	addFiles(f, "testdata/frozen/job-1*")
	fuzzJob(f, jobfile.Format)
}
