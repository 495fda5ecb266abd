package flightfile_test

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
	"github.com/tilecheck/tilecheck/spec"
)

func TestEntries(t *testing.T)      { casefile.Run(t, "testdata/entries.txt", readBothWays) }
func TestBatches(t *testing.T)      { casefile.Run(t, "testdata/batches.txt", readBothWays) }
func TestWrappedRings(t *testing.T) { casefile.Run(t, "testdata/wrapped.txt", readBothWays) }

func TestFiles(t *testing.T) {
	readertest.Run(t, "testdata/files.txt", readertest.Fragments{"dump": `{"pg_config": {"0": {"ranks": "${1:[0, 1]}"}}, "entries": []}`})
}

func TestLetterCaseDoesNotTellTypesApart(t *testing.T) {
	for other, want := range map[string]spec.Verdict{"FLOAT": spec.Holds, "half": spec.Violated} {
		folder := t.TempDir()
		for rank, name := range []string{"Float", "float", other} {
			dump := dumpOf([]string{"members 0 [0,1,2]", fmt.Sprintf("nccl:all_reduce | 1 0 done input_dtypes=[%q]", name)})
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprint("trace_", rank)), pickled(dump), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		result := testkit.Must(tilecheck.Check(t.Context(), tilecheck.Options{Laws: []string{"job/same-call"}}, folder)).Results[0]
		if result.Verdict != want || want == spec.Violated && !strings.Contains(result.Message, "ranks 0 and 1 have type Float") {
			t.Errorf("with %s the law is %s: %s", other, result.Verdict, result.Message)
		}
	}
}

func TestStacksInAPickle(t *testing.T) {
	casefile.Run(t, "testdata/stacks.txt", func(t *testing.T, input string) string { return read(t, input, pickled) })
}

type object = map[string]any

// readBothWays demands that dumps mean the same as JSON and as pickles.
func readBothWays(t *testing.T, input string) string {
	fromJSON := read(t, input, func(dump any) []byte { return testkit.Must(json.Marshal(dump)) })
	if fromPickle := read(t, input, pickled); fromPickle != fromJSON {
		t.Errorf("as pickles, the dumps give\n%s", fromPickle)
	}
	return fromJSON
}

// read takes dumps that are written as these lines:
//
//	dump RANK
//	members GROUP LIST
//	status SLOT ENQUEUED COMPLETED
//	NAME | COLLECTIVE_SEQ_ID P2P_SEQ_ID KEY=JSON...
//
// An entry is of group 0 in slot 0, has four floats, and has the next record_id. It is scheduled, unless it has
// the word done.
func read(t *testing.T, input string, encode func(any) []byte) string {
	var archive strings.Builder
	for _, text := range strings.Split("\n"+input, "\ndump ")[1:] {
		lines := strings.Split(text, "\n")
		fmt.Fprintf(&archive, "-- trace_%s --\n«%q»\\\n", lines[0], encode(dumpOf(lines[1:])))
	}
	return readertest.Read(t, archive.String(), nil)
}

func dumpOf(lines []string) object {
	config, status, entries := object{}, object{}, []any{}
	record := 0.0
	for _, line := range lines {
		switch fields := strings.Fields(line); fields[0] {
		case "members":
			config[fields[1]] = object{"ranks": fields[2]}
		case "status":
			status[fields[1]] = object{"last_enqueued_collective": valueOf(fields[2]), "last_completed_collective": valueOf(fields[3])}
		default:
			entry := entryOf(line, record)
			record = entry["record_id"].(float64) + 1
			entries = append(entries, entry)
		}
	}
	return object{"entries": entries, "pg_config": config, "pg_status": status}
}

func entryOf(line string, record float64) object {
	name, rest, _ := strings.Cut(line, "| ")
	fields := strings.Fields(rest)
	entry := object{"profiling_name": strings.TrimSpace(name), "collective_seq_id": valueOf(fields[0]), "p2p_seq_id": valueOf(fields[1]),
		"record_id": record, "pg_id": 0.0, "process_group": valueOf(`["0", "default_pg"]`),
		"input_sizes": valueOf("[[4]]"), "input_dtypes": valueOf(`["Float"]`), "state": "scheduled"}
	for _, field := range fields[2:] {
		switch key, value, _ := strings.Cut(field, "="); key {
		case "done":
			entry["state"] = "completed"
		case "group": // its slot has the same number
			entry["process_group"], entry["pg_id"] = []any{value, "undefined"}, valueOf(value)
		case "frames": // a file for each
			var frames []any
			for i, file := range strings.Split(value, ",") {
				frames = append(frames, object{"name": "f", "filename": file, "line": float64(i + 1)})
			}
			entry[key] = frames
		default:
			entry[key] = valueOf(value)
		}
	}
	return entry
}

func valueOf(text string) (value any) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(strconv.Quote(text) + " is not JSON")
	}
	return value
}

func pickled(dump any) []byte { return append(appendPickle([]byte{0x80, 2}, dump), '.') }

func appendPickle(out []byte, value any) []byte {
	switch value := value.(type) {
	case bool:
		return append(out, map[bool]byte{true: 0x88, false: 0x89}[value])
	case float64:
		return binary.LittleEndian.AppendUint32(append(out, 'J'), uint32(int32(value)))
	case string:
		return append(binary.LittleEndian.AppendUint32(append(out, 'X'), uint32(len(value))), value...)
	case []any:
		out = append(out, "]("...)
		for _, item := range value {
			out = appendPickle(out, item)
		}
		return append(out, 'e')
	case object:
		out = append(out, "}("...)
		// In PyTorch's order too, an entry's name comes before its sizes.
		for _, key := range slices.SortedFunc(maps.Keys(value), func(a, b string) int { return cmp.Compare(b, a) }) {
			out = appendPickle(appendPickle(out, key), value[key])
		}
		return append(out, 'u')
	}
	return append(out, 'N')
}
