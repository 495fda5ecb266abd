package commands

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// judged is what a check of a job came to.
type judged struct {
	verdict  spec.Verdict
	culprits string
	text     string
}

func judgeJob(t *testing.T, paths ...string) judged {
	t.Helper()
	report, err := Checker{}.Check(t.Context(), paths)
	if err != nil {
		return judged{text: err.Error()}
	}
	var culprits model.RankSet
	var text []string
	for _, result := range report.Results {
		for _, rank := range result.Culprits {
			culprits.Add(rank)
		}
		text = append(text, result.Message)
	}
	return judged{report.Verdict, culprits.String(), strings.Join(text, "\n")}
}

func (j judged) want(t *testing.T, verdict spec.Verdict, culprits, text string) {
	t.Helper()
	if j.verdict != verdict || j.culprits != culprits || !strings.Contains(j.text, text) {
		t.Errorf("got %q with culprits %q, want %q with %q and the words %q:\n%s", j.verdict, j.culprits, verdict, culprits, text, j.text)
	}
}

func TestJobVectors(t *testing.T) {
	verdicts := map[string]spec.Verdict{"0": spec.Holds, "1": spec.Violated, "3": spec.Inconclusive}
	table := strings.TrimSpace(string(testkit.Must(os.ReadFile(testkit.Path("testdata", "jobs", "expected.tsv")))))
	for _, row := range strings.Split(table, "\n")[1:] {
		cells := strings.Split(row, "\t")
		t.Run(cells[0], func(t *testing.T) {
			path := testkit.Path("testdata", "jobs", cells[0])
			if strings.HasPrefix(cells[0], "public/") {
				path = testkit.Path("..", "shared", "vectors", "jobs", cells[0])
				if _, err := os.Stat(path); err != nil {
					t.Skip("other people's logs are not part of the project")
				}
			}
			got := judgeJob(t, path)
			named := strings.Trim(strings.ReplaceAll(cells[2]+","+cells[3], "-", ""), ",")
			must := testkit.Must(model.ParseRanks(strings.Trim(cells[2], "-")))
			if may := testkit.Must(model.ParseRanks(named)); got.culprits == may.String() {
				must = may
			}
			got.want(t, verdicts[cells[1]], must.String(), "")
			if each := testkit.Must(filepath.Glob(filepath.Join(path, "*[._][0-9]*"))); len(each) > 0 {
				rand.New(rand.NewPCG(1, 2)).Shuffle(len(each), reflect.Swapper(each))
				if shuffled := judgeJob(t, each...); shuffled != got {
					t.Errorf("in another order the files give %v, not %v", shuffled, got)
				}
			}
		})
	}
}

func TestARealGlooJobThatHangs(t *testing.T) {
	if os.Getenv("TILECHECK_CI") == "" {
		t.Skip("starting PyTorch is slow; set TILECHECK_CI")
	}
	script := testkit.Path("examples", "jobs", "hang.py")
	dumps := filepath.Join(t.TempDir(), "dumps")
	if output, err := exec.CommandContext(t.Context(), testkit.NeedTorch(t), script, dumps).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	before, _, _ := strings.Cut(string(testkit.Must(os.ReadFile(script))), "the others hang here")
	judgeJob(t, dumps).want(t, spec.Violated, "2", fmt.Sprintf(
		"rank 2 never reached all_reduce 3 of group default_pg (%s:%d); 3 ranks wait because of it", script, strings.Count(before, "\n")+1))
}

// copyOfDumps returns a folder with the dumps of a Gloo run, each renamed and changed.
func copyOfDumps(t *testing.T, run string, change func(rank int, data []byte) (string, []byte)) string {
	dir := t.TempDir()
	for rank, path := range testkit.Must(filepath.Glob(testkit.Path("testdata", "jobs", "gloo", run, "*"))) {
		name, data := change(rank, testkit.Must(os.ReadFile(path)))
		writeIn(t, dir, name, data)
	}
	return dir
}

func writeIn(t *testing.T, dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestDumpsAsLaunchersLeaveThem(t *testing.T) {
	for _, run := range []string{"skip/pickle", "skip/json"} {
		dir := copyOfDumps(t, run, func(rank int, data []byte) (string, []byte) {
			var zipped bytes.Buffer
			w := gzip.NewWriter(&zipped)
			testkit.Must(w.Write(data))
			_ = w.Close()
			return fmt.Sprintf("job77_node%d_rank%03d.dump.gz", rank/2, rank), zipped.Bytes()
		})
		writeIn(t, dir, "config_1.json", []byte(`{"version": 1}`))
		writeIn(t, dir, "slurm-77.out", testkit.Must(os.ReadFile(testkit.Path("testdata", "jobs", "nccl-log", "mismatch.log"))))
		judgeJob(t, dir).want(t, spec.Violated, "2", "")
	}
}

func TestADamagedDumpIsOneUnknownRank(t *testing.T) {
	for why, damage := range map[string]func([]byte) []byte{
		"cut short":             func(data []byte) []byte { return data[:len(data)/2] },
		"empty":                 func([]byte) []byte { return nil },
		"GLOBAL would run code": func([]byte) []byte { return []byte("\x80\x02cbuiltins\nlen\n.") },
	} {
		damaged := func(victim int) func(int, []byte) (string, []byte) {
			return func(rank int, data []byte) (string, []byte) {
				if rank == victim {
					data = damage(data)
				}
				return fmt.Sprint("trace_", rank), data
			}
		}
		judgeJob(t, copyOfDumps(t, "healthy/pickle", damaged(3))).want(t, spec.Inconclusive, "", why)
		judgeJob(t, copyOfDumps(t, "healthy/json", damaged(3))).want(t, spec.Inconclusive, "", why)
		judgeJob(t, copyOfDumps(t, "op-mismatch/pickle", damaged(0))).want(t, spec.Violated, "1", why)
	}
}

func TestGlooDumpsWithoutTheLastRanksDoNotPass(t *testing.T) {
	for _, form := range []string{"pickle", "json"} {
		dumps := testkit.Must(filepath.Glob(testkit.Path("testdata", "jobs", "gloo", "healthy", form, "*")))
		for _, kept := range []int{1, 3} {
			judgeJob(t, dumps[:kept]...).want(t, spec.Inconclusive, "", "an all-gather shows")
		}
	}
}

// TestSyntheticNCCLDumps holds the reader to batches, pipelines, wrapped rings and dumps of unfinished entries.
func TestSyntheticNCCLDumps(t *testing.T) {
	const script = `
import itertools, pathlib, sys
sys.dont_write_bytecode = True
sys.path.insert(0, sys.argv[1])
from flight_dumps import FAULTS, Job, write
cases = itertools.product(["none", "network", *FAULTS], *3 * [(False, True)])
for n, (fault, batched, wrapped, active) in enumerate(cases):
    if n % int(sys.argv[3]) == 0:
        culprit = n * 7 % 27
        job = Job(3, 3, 3, 61 + n % 9, fault, culprit, n % 5, batched, wrapped, active, n % 3 == 0)
        write(job, pathlib.Path(sys.argv[2], f"{fault} {culprit} {batched} {wrapped} {active}"), n % 11 == 0)
`
	dir, every := t.TempDir(), "7"
	if os.Getenv("TILECHECK_CI") != "" {
		every = "1"
	}
	if output, err := exec.Command(testkit.Need(t, "python3"), "-c", script, testkit.Path("bench"), dir, every).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	for _, entry := range testkit.Must(os.ReadDir(dir)) {
		t.Run(entry.Name(), func(t *testing.T) {
			got := judgeJob(t, filepath.Join(dir, entry.Name()))
			switch name := strings.Fields(entry.Name()); {
			case name[0] == "none" && name[2] == "False" && name[4] == "True":
				got.want(t, spec.Inconclusive, "", "no call was recorded")
			case name[0] == "none":
				got.want(t, spec.Holds, "", "")
			case name[0] == "network":
				got.want(t, spec.Violated, "", "the network")
			default:
				got.want(t, spec.Violated, name[1], "")
			}
		})
	}
}

// dumpOf writes a rank's JSON dump of finished entries on a world of two. Each is "record collectives pairs name".
func dumpOf(t *testing.T, dir string, rank int, entries ...string) {
	var objects []string
	for _, e := range entries {
		f := strings.SplitN(e, " ", 4)
		state, sizes := "completed", "[[4]]"
		if strings.Contains(f[3], " ") {
			state = "scheduled"
		} else if f[3] == "coalesced" {
			sizes = "[]"
		}
		objects = append(objects, fmt.Sprintf(`{"record_id":%s,"pg_id":0,"process_group":["0",""],"collective_seq_id":%s,"p2p_seq_id":%s,`+
			`"profiling_name":"nccl:%s","state":%q,"input_sizes":%s}`, f[0], f[1], f[2], f[3], state, sizes))
	}
	writeIn(t, dir, fmt.Sprint("d", rank), []byte(`{"pg_config":{"0":{"ranks":"[0, 1]"}},"entries":[`+strings.Join(objects, ",")+"]}"))
}

func TestBatchesThatTakeACollectivesNumber(t *testing.T) {
	dir := t.TempDir()
	dumpOf(t, dir, 0, "0 1 1 send 0->1", "1 1 1 send 0->1", "2 1 1 coalesced", "3 2 1 all_reduce", "4 3 1 broadcast")
	dumpOf(t, dir, 1, "0 1 1 recv 1<-0", "1 1 1 coalesced", "2 2 2 recv 1<-0", "3 2 2 coalesced", "4 3 2 all_reduce", "5 4 2 broadcast")
	judgeJob(t, dir).want(t, spec.Holds, "", "")
	dumpOf(t, dir, 1, "1 1 1 coalesced", "2 2 2 recv 1<-0", "3 2 2 coalesced", "4 3 2 all_reduce", "5 4 2 broadcast")
	judgeJob(t, dir).want(t, spec.Inconclusive, "", "cannot be matched")
}

func TestJobLines(t *testing.T) {
	for name, test := range map[string]struct {
		lines          string
		verdict        spec.Verdict
		culprits, text string
	}{
		"a tie names both sides": {`{"rank":0,"op":"reduce","root":0} {"rank":1,"op":"reduce","root":1}`, spec.Violated, "0,1", "No side is the largest"},
		"what is not stated agrees": {`{"rank":0,"op":"AllReduce","count":"4","state":"finished"} {"rank":1,"op":"all_reduce","type":"int","state":"finished"}`,
			spec.Holds, "", ""},
		"a late start": {`{"rank":0,"op":"barrier","number":9,"state":"finished"} {"rank":1,"op":"scan","number":8,"state":"finished"} ` +
			`{"rank":1,"op":"barrier","state":"finished"}`, spec.Holds, "", ""},
		"no ends":             {`{"rank":0,"op":"barrier"} {"rank":1,"op":"barrier"}`, spec.Inconclusive, "", "nothing shows"},
		"a log that is short": {`{"rank":0,"op":"barrier","state":"finished"} {"rank":1,"end":true}`, spec.Inconclusive, "", "rank 1's log ends before"},
		"tags pass each other": {`{"rank":0,"op":"send","peer":1,"tag":1,"count":1} {"rank":0,"op":"send","peer":1,"tag":2,"count":2} {"rank":0,"end":true} ` +
			`{"rank":1,"op":"recv","peer":0,"tag":2,"count":2} {"rank":1,"op":"recv","peer":0,"tag":1,"count":1} {"rank":1,"end":true}`, spec.Holds, "", ""},
		"a receive from anyone": {`{"rank":0,"op":"send","peer":1} {"rank":0,"end":true} {"rank":1,"op":"recv"} {"rank":1,"end":true}`, spec.Holds, "", ""},
		"an asynchronous call holds nothing up": {`{"rank":0,"op":"recv","peer":1,"blocking":false,"state":"started"} ` +
			`{"rank":0,"op":"barrier","state":"started"} {"rank":1,"op":"barrier","state":"started"} {"rank":2,"end":true}`, spec.Violated, "2", ""},
		"a cut line":      {`{"rank":0,"op":"barrier","state":"finished"} {"rank":1,"op":"bar`, spec.Inconclusive, "", "cut short"},
		"only a header":   {``, spec.Inconclusive, "", "no call was recorded"},
		"a stranger":      {`{"group":"g","members":[0]} {"rank":1,"group":"g","op":"barrier"}`, "", "", "rank 1 is no member"},
		"an unknown id":   {`{"rank":0,"id":3,"state":"finished"}`, "", "", "no unfinished call with the id 3"},
		"a negative rank": {`{"rank":-1,"op":"barrier"}`, "", "", "-1 is not a rank"},
	} {
		t.Run(name, func(t *testing.T) {
			text := `{"format":"tilecheck-job/1"}` + "\r\n" + strings.ReplaceAll(test.lines, " ", "\r\n")
			judgeJob(t, writeIn(t, t.TempDir(), "job.jsonl", []byte(text))).want(t, test.verdict, test.culprits, test.text)
		})
	}
	judgeJob(t, testkit.Path("testdata", "frozen", "job-1.jsonl")).want(t, spec.Holds, "", "")
}

func TestNCCLLines(t *testing.T) {
	// In a line of a test, the first character is the rank. Each rank's init completes after its rings and trees.
	const call = "AllReduce: opCount 0 sendbuff 0x1 recvbuff 0x1 count 8 datatype 7 op 0 root 0 comm 0xa [nranks=3] stream 0x1"
	for name, test := range map[string]struct {
		shapes, calls  []string
		verdict        spec.Verdict
		culprits, text string
	}{
		"a ring repeats":      {shapes: []string{"0Channel 00/01 : 0 1 1"}, verdict: spec.Violated, culprits: "1,2", text: "twice"},
		"a ring closes early": {shapes: []string{"0Ring 00 : 1 -> 0 -> 1", "1Ring 00 : 0 -> 1 -> 0"}, verdict: spec.Violated, culprits: "2", text: "closes"},
		"a one-sided ring":    {shapes: []string{"0Ring 00 : 2 -> 0 -> 1", "1Ring 00 : 2 -> 1 -> 2"}, verdict: spec.Violated, culprits: "0,1"},
		"a cut ring":          {shapes: []string{"0Channel 00/01 : 0 1 1..."}, verdict: spec.Inconclusive},
		"two roots":           {shapes: []string{"0Trees [0] -1/-1/-1->0->-1", "2Trees [0] -1/-1/-1->2->-1"}, verdict: spec.Violated, culprits: "0,2"},
		"no root":             {shapes: []string{"0Trees [0] 1/-1/-1->0->1", "1Trees [0] 0/-1/-1->1->0"}, verdict: spec.Violated, culprits: "0,1", text: "no root"},
		"old trees": {shapes: []string{"0Trees [0] -1->0->1/-1/-1", "1Trees [0] 2/-1/-1->1->0|0->1->2/-1/-1", "2Trees [0] 0->2->-1/-1/-1"},
			verdict: spec.Violated, culprits: "0-2"},
		"never destroyed": {calls: []string{"0" + call, "1" + call, "2" + call}, verdict: spec.Inconclusive, text: "Destroy COMPLETE"},
		"a torn call":     {calls: []string{"0" + call, "1" + call[:40] + "node2:2:2 [0] NCCL INFO " + call}, verdict: spec.Inconclusive, text: "Destroy COMPLETE"},
		"an absent rank":  {calls: []string{"0" + call, "2" + call}, verdict: spec.Violated, culprits: "1"},
	} {
		t.Run(name, func(t *testing.T) {
			lines := test.shapes
			for rank := range 3 {
				lines = append(lines, fmt.Sprintf("%dcomm 0xa rank %[1]d nranks 3 cudaDev 0 busId 1 - Init COMPLETE", rank))
			}
			var text bytes.Buffer
			for _, line := range append(lines, test.calls...) {
				fmt.Fprintf(&text, "[1,%c]<stdout>:node%[1]c:%[1]c:%[1]c [0] NCCL INFO %s\n", line[0], line[1:])
			}
			judgeJob(t, writeIn(t, t.TempDir(), "out", text.Bytes())).want(t, test.verdict, test.culprits, test.text)
		})
	}
}

func TestArgumentsWithGroupsAndPairs(t *testing.T) {
	judgeJob(t, testkit.Path("testdata", "jobs", "calls", "same-members-wrong.json")).want(t, spec.Violated, "", "wait in a cycle")
	judgeJob(t, testkit.Path("testdata", "jobs", "calls", "same-members-async-right.json")).want(t, spec.Holds, "", "")
	const (
		send0, send1       = `{"op":"send","to":1,"count":2}`, `{"op":"send","to":0,"count":2}`
		receive0, receive1 = `{"op":"receive","from":1,"count":2}`, `{"op":"recv","peer":0,"count":2}`
		post0              = `{"op":"send","to":1,"count":2,"blocking":false}`
		barrier            = `{"op":"barrier"}`
	)
	for _, test := range []struct {
		first, second string
		verdict       spec.Verdict
		text          string
	}{
		{send0 + "," + barrier, receive1 + "," + barrier, spec.Holds, ""},
		{send0 + "," + receive0, send1 + "," + receive1, spec.Violated, "cycle"},
		{post0 + "," + receive0, send1 + "," + receive1, spec.Holds, ""},
		{post0 + "," + barrier, barrier, spec.Violated, "rank 1 never reached its receive from rank 0"},
		{send0, `{"op":"receive","from":0,"count":3}`, spec.Violated, "2 elements for rank 1, which expects 3"},
		{barrier, `{"op":"scan","count":1}`, spec.Violated, "meets"},
		{`{"op":"send","to":5,"count":1}`, barrier, spec.Violated, "peer 5"},
		{`{"op":"send","count":1}`, barrier, "", `"to" is missing`},
	} {
		text := fmt.Sprintf(`{"format":"tilecheck-program/1","ranks":2,"programs":[{"rank":0,"arguments":[%s]},{"rank":1,"arguments":[%s]}]}`,
			test.first, test.second)
		judgeJob(t, writeIn(t, t.TempDir(), "calls.json", []byte(text))).want(t, test.verdict, "", test.text)
	}
}
