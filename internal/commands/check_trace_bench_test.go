package commands

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// allReduceFile is the trace of 1,024 actors.
func allReduceFile(b *testing.B, rounds int, fault exec.Fault) files.Source {
	run := testkit.Must(catalogue.RunCase{
		Cast: gen.Cast{Tile: testkit.Must(model.RowMajor(1024)), Tiling: gen.Named{Tiling: tiling.Bisection{}}},
		Op:   model.AllReduce, Combine: model.Sum, Rounds: rounds, Seed: sweep.DefaultSeed, Fault: fault,
	}.Execute(b.Context()))
	var text bytes.Buffer
	if err := tracefile.Write(&text, run.Trace); err != nil {
		b.Fatal(err)
	}
	return files.Source{Name: "trace.jsonl", Text: text.Bytes()}
}

// timeToJudge includes reading the JSON.
func timeToJudge(b *testing.B, source files.Source, fault exec.Fault) time.Duration {
	runtime.GC()
	begin := time.Now()
	subjects := testkit.Must(tracefile.Format.Read(b.Context(), []*files.File{files.Holding(source)}, files.Header{}))
	verdict := spec.Overall(testkit.Must(Checker{}.judge(b.Context(), subjects[0], nil)))
	if (verdict == spec.Holds) != (fault == "") {
		b.Fatalf("the verdict is %s", verdict)
	}
	return time.Since(begin)
}

func timeToDecode(b *testing.B, source files.Source) time.Duration {
	runtime.GC()
	begin := time.Now()
	for line := range bytes.Lines(source.Text) {
		var event struct {
			Event                                string
			Rank, Peer, Round, Value, Begin, End int64
		}
		if err := json.Unmarshal(line, &event); err != nil {
			b.Fatal(err)
		}
	}
	return time.Since(begin)
}

// BenchmarkRatioTraceToDecoding compares judging ten rounds with decoding them by encoding/json.
func BenchmarkRatioTraceToDecoding(b *testing.B) {
	for _, fault := range []exec.Fault{"", exec.FaultEarly, exec.FaultCountTwice, exec.FaultDuplicate} {
		b.Run(fmt.Sprint("fault=", fault), func(b *testing.B) {
			source := allReduceFile(b, 10, fault)
			var judging, decoding time.Duration
			for b.Loop() {
				judging, decoding = judging+timeToJudge(b, source, fault), decoding+timeToDecode(b, source)
			}
			b.ReportMetric(float64(judging)/float64(decoding), "judge/decode")
		})
	}
}

// BenchmarkRatioTraceRounds compares judging a hundred rounds with judging ten.
func BenchmarkRatioTraceRounds(b *testing.B) {
	ten, hundred := allReduceFile(b, 10, ""), allReduceFile(b, 100, "")
	var short, long time.Duration
	for b.Loop() {
		short, long = short+timeToJudge(b, ten, ""), long+timeToJudge(b, hundred, "")
	}
	b.ReportMetric(float64(long)/float64(short), "100/10-rounds")
}
