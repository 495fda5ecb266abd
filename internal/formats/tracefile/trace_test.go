package tracefile_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

const (
	sumHeader  = `{"format":"tilecheck-trace/1","op":"allreduce","combine":"sum","ranks":2}` + "\n"
	castHeader = `{"format":"tilecheck-trace/1","ranks":2}` + "\n"
	oneStart   = `{"rank":0,"event":"start","value":1}` + "\n"
	traceEnd   = `{"event":"end"}` + "\n"
)

func traceFrom(text string) (model.Trace, error) {
	return tracefile.Read(context.Background(), files.Source{Name: "t", Text: []byte(text)}, files.Header{})
}

func TestTheFrozenTraceOpensAndIsWrittenBackTheSame(t *testing.T) {
	text := testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "trace-1.jsonl")))
	trace := testkit.Must(traceFrom(string(text)))
	var written bytes.Buffer
	err := tracefile.Write(&written, trace)
	if findings, _ := traces.Audit(trace); err != nil || len(findings) > 0 || !bytes.Equal(written.Bytes(), text) {
		t.Errorf("%v, %v\n%s", findings, err, &written)
	}
}

func TestATraceCutAtAnyByteIsReadUpToThere(t *testing.T) {
	body := oneStart + `{"rank": 1, "event": "finish", "value": {"é\u00e9": [true, -1.5e3]}, "begin": 10}` + "\n" + traceEnd
	for length := range len(body) - 1 {
		for _, ending := range []string{"", "\r\n"} {
			trace, err := traceFrom(castHeader + body[:length] + ending)
			whole := strings.Count(body[:length+1], "\n")
			if err != nil || trace.Closed || len(trace.Events) != whole {
				t.Fatalf("%q: %d events, closed %v, %v", body[:length], len(trace.Events), trace.Closed, err)
			}
		}
	}
}

func TestLogsWithTheirOwnHeadersAreClosedOnlyIfAllAre(t *testing.T) {
	closed, open := sumHeader+oneStart+traceEnd, sumHeader+oneStart
	for text, want := range map[string]bool{closed + closed: true, open + closed: false, closed + open: false} {
		if trace, err := traceFrom(text); err != nil || trace.Closed != want || len(trace.Events) != 2 {
			t.Errorf("%s: closed %v, %v", text, trace.Closed, err)
		}
	}
}

func TestEqualValuesAreSpeltAlike(t *testing.T) {
	for _, c := range [][3]string{
		{castHeader, `{"b": [1.0, 2e2, -0], "\u0061": null}`, `{"a":null,"b":[1,200,0]}`},
		{castHeader, `[0.10, 1e-1, "5", 1e400]`, `[0.1,0.1,"5",1e400]`},
		{castHeader, `9007199254740993.0`, `9007199254740993`},
		{castHeader, `7.00000000000000000001`, `7.00000000000000000001`},
		{castHeader, `"5"`, `"5"`},
		{sumHeader, `"18446744073709551615"`, `18446744073709551615`},
	} {
		trace, err := traceFrom(c[0] + `{"Rank": "1", "EVENT": "Start", "round": 2.0, "end": null, "value": ` + c[1] + "}")
		want := model.Event{Rank: 1, Round: 2, Value: model.Value(c[2]), Line: 2}
		if err != nil || trace.Events[0] != want || trace.Rounds != 3 {
			t.Errorf("%s: %+v, %v", c[1], trace.Events, err)
		}
	}
}

func TestBadTracesAreRefusedWithTheirLine(t *testing.T) {
	header := func(keys string) string { return `{"format":"tilecheck-trace/1","ranks":2,` + keys + "}\n" }
	for text, want := range map[string]string{
		`{"format":"tilecheck-trace/2","ranks":2}`:                               `line 1: the format is "tilecheck-trace/2"`,
		`{"format":"tilecheck-trace/1","ranks":268435457}`:                       "limit of 2^28",
		header(`"op":"reduce"`):                                                  `line 1: reduce needs "combine"`,
		header(`"combine":"sum"`):                                                `no "op"`,
		header(`"combine":"xor"`):                                                `"xor" is not one of sum, min, max, append`,
		header(`"rounds":0`):                                                     "line 1: 0 is below 1",
		header(`"wrap":0`):                                                       "not a width",
		header(`"down":[0,1]`):                                                   "nothing to check",
		header(`"entries":[0,1]`):                                                `needs one "root"`,
		header(`"op":"scatter"`) + oneStart:                                      "line 2: rank 0's input: 1 is not a list of [rank, value] pairs",
		sumHeader + `{"rank":0}`:                                                 `line 2: "event" is missing`,
		sumHeader + `{"event":"start"}`:                                          `line 2: "rank" is missing`,
		sumHeader + `{"rank":0,"event":"send"}`:                                  `line 2: "peer" is missing`,
		sumHeader + `{"rank":0,"event":"stop"}`:                                  `line 2: "stop" is not one of`,
		sumHeader + `{"rank":0,"event":"start","begin":2,"end":1}`:               "line 2: the event ends at 1, before it begins at 2",
		sumHeader + `{"rank":0,"event":"start","value":1.5}`:                     "line 2: rank 0's input: 1.5 is not an integer",
		sumHeader + traceEnd + oneStart:                                          "line 3: an event follows the closing line",
		sumHeader + traceEnd + `{"rank":`:                                        "line 3: the JSON ends early",
		sumHeader + `{"rank":0,"value":[` + "\n" + traceEnd:                      "line 3: the JSON ends early",
		sumHeader + oneStart + traceEnd + castHeader:                             "line 4: this header differs from the first",
		sumHeader + strings.Replace(oneStart, "1", strings.Repeat("1", 1001), 1): "limit of 1,000 digits",
	} {
		if _, err := traceFrom(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\ngot %v, want %s", text, err, want)
		}
	}
}
