package catalogue

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func faultyRun(op model.Op, combine model.Combine, fault exec.Fault) RunCase {
	return RunCase{Cast: blockOver("2x2"), Op: op, Combine: combine, Rounds: 2, Seed: 1, Fault: fault}
}

// broadcastTrace judges a closed trace of one broadcast between two ranks.
func broadcastTrace(events ...string) func(*testing.T) spec.Findings {
	return func(t *testing.T) spec.Findings {
		text := `{"format": "tilecheck-trace/1", "op": "broadcast", "ranks": 2}` + "\n" + strings.Join(events, "\n")
		trace := testkit.Must(tracefile.Read(t.Context(), files.Source{Text: []byte(text)}, files.Header{}))
		return traces.Judge(t.Context(), trace).Findings
	}
}

func init() {
	for fault, law := range catchers {
		plant(func(*testing.T) spec.Findings { return checkRun(faultyRun(model.AllReduce, model.Sum, fault)) }, law)
	}
	plant(func(*testing.T) spec.Findings {
		return checkRun(faultyRun(model.Reduce, model.Sum, exec.FaultCountTwice))
	},
		spec.ExecAgreement, spec.TraceResult)
	// A maximum hides a value that is counted twice.
	plant(func(*testing.T) spec.Findings {
		return checkPlantedRun(faultyRun(model.Reduce, model.Max, exec.FaultCountTwice))
	},
		spec.ExecPlantedFault)
	plant(func(*testing.T) spec.Findings {
		backwards := func(call exec.Collective[string], s model.Schedule) (exec.Result[string], error) {
			call.Combine = func(a, b string) string { return b + a }
			return call.Interpret(s)
		}
		return denotationLaw(backwards).Check(faultyRun(model.Reduce, "", ""))
	}, spec.ExecDenotation)

	plant(broadcastTrace(), spec.TraceComplete)
	plant(broadcastTrace(`{"rank": 7, "event": "finish"}`), spec.TraceLiveOnly)
	plant(broadcastTrace(
		`{"rank": 0, "event": "receive", "peer": 1}`, `{"rank": 0, "event": "send", "peer": 1}`,
		`{"rank": 1, "event": "receive", "peer": 0}`, `{"rank": 1, "event": "send", "peer": 0}`,
	), spec.TraceCausal)
	plant(broadcastTrace(
		`{"rank": 1, "event": "receive", "peer": 0, "value": 1, "begin": 1, "end": 2}`,
		`{"rank": 1, "event": "finish", "value": 1, "begin": 3, "end": 4}`,
		`{"rank": 0, "event": "start", "value": 1, "begin": 5, "end": 6}`,
		`{"rank": 0, "event": "send", "peer": 1, "value": 1, "begin": 7, "end": 8}`,
	), spec.LinearLog, spec.LinearLink)
}
