package fuzz

import (
	"bytes"
	"context"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/catalogue"
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/linearizability"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzExecutors holds the pure executor to its meaning, the actors to it, and their trace to every law.
func FuzzExecutors(f *testing.F) {
	fuzzLaws(f, catalogue.RunCases(1, 48), catalogue.DenotationLaw(), catalogue.RunLaws())
}

// FuzzLinearizability compares each fast model with its plain one.
func FuzzLinearizability(f *testing.F) {
	fuzzRapid(f, func(t *rapid.T) {
		trace := tracetest.Small(t)
		findings, _ := linearizability.Check(context.Background(), trace)
		for law, legal := range tracetest.Plainly(trace) {
			if got := findings.Against(law).Verdict(); got == spec.Inconclusive || legal != (got == spec.Holds) {
				t.Fatalf("%s: plainly legal is %v, but got %q on %+v", law, legal, findings, trace.Events)
			}
		}
	})
}

func readTrace(data []byte) (model.Trace, error) {
	source, err := files.Decode("a.jsonl", bytes.NewReader(data), 0)
	if err != nil {
		return model.Trace{}, err
	}
	return tracefile.Read(context.Background(), source, files.Header{})
}

// FuzzTraceReader demands a refusal that names the file, or a trace that survives being written, that
// never passes without its closing line, and whose beginning is not faulted if the whole is not.
func FuzzTraceReader(f *testing.F) {
	addFiles(f, "testdata/cases/trace/*", "testdata/frozen/trace-*", "examples/traces/*.jsonl")
	f.Fuzz(func(t *testing.T, data []byte) {
		trace, err := readTrace(data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.jsonl: ") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		if trace.Down.Len() > 1000 {
			return
		}
		findings, _ := traces.Audit(trace)
		linear, _ := linearizability.Check(context.Background(), trace)
		if len(findings) == 0 && (!trace.Closed || len(trace.Events) < trace.LiveCount()) {
			t.Fatal("a trace passes without the evidence")
		}

		var written bytes.Buffer
		if err := tracefile.Write(&written, trace); err != nil {
			t.Fatal(err)
		}
		again, err := readTrace(written.Bytes())
		for i := range min(len(trace.Events), len(again.Events)) {
			again.Events[i].Line = trace.Events[i].Line
		}
		if err != nil || again.Closed != trace.Closed || !reflect.DeepEqual(again.Events, trace.Events) {
			t.Fatalf("written as\n%s\nit reads back otherwise: %v", written.Bytes(), err)
		}

		if len(findings)+len(linear) == 0 {
			trace.Events, trace.Closed = trace.Events[:len(data)%len(trace.Events)], false
			if findings, _ := traces.Audit(trace); findings.Against(spec.TraceResult).Verdict() != spec.Inconclusive ||
				findings.Against(spec.TraceFinishOnce).Verdict() != spec.Inconclusive {
				t.Fatalf("the beginning of a lawful trace gives %v", findings)
			}
		}
	})
}
