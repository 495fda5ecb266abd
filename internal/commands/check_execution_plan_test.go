package commands

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// checkPlanText checks an MSCCL++ plan, and returns the exit code and all that the report says.
func checkPlanText(tb testing.TB, text string, options ProgramOptions) (exit int, said string) {
	report, err := Checker{Program: options, Stdin: strings.NewReader(text)}.Check(tb.Context(), []string{"-"})
	if err != nil {
		return 2, err.Error()
	}
	return map[spec.Verdict]int{spec.Holds: 0, spec.Violated: 1, spec.Inconclusive: 3}[report.Verdict], planFindings(report)
}

func planFindings(report reports.Report) string {
	said := report.Results[0].Bound
	for _, result := range report.Results {
		for _, finding := range result.Findings {
			said += fmt.Sprintf("\n%s %s: %s", result.Verdict, result.Law, finding.Message)
		}
	}
	return said
}

// publishedPlanFile reads a file of upstream's plans. They are other people's, and so are not in the repository.
func publishedPlanFile(tb testing.TB, name string) string {
	text, err := os.ReadFile(testkit.Path("..", "shared", "vectors", "mscclpp", name))
	if errors.Is(err, fs.ErrNotExist) {
		tb.Skip("the published MSCCL++ plans are not here")
	}
	return string(testkit.Must(text, err))
}

// publishedPlanRows returns, for each expected verdict, the file, the flags and the exit codes.
func publishedPlanRows(tb testing.TB) (rows [][]string) {
	for _, line := range strings.Split(strings.TrimSpace(publishedPlanFile(tb, "expected.tsv")), "\n")[1:] {
		rows = append(rows, strings.Split(line, "\t"))
	}
	return rows
}

func TestPublishedExecutionPlans(t *testing.T) {
	for _, row := range publishedPlanRows(t) {
		var options ProgramOptions
		if strings.Contains(row[1], "--operator exact") {
			options.Operator = spec.Exact
		}
		exit, said := checkPlanText(t, publishedPlanFile(t, row[0]), options)
		if !strings.Contains(row[2], fmt.Sprint(exit)) || strings.Contains(said, "by a search") {
			t.Errorf("%s %s: want exit %s from one run, got %d: %s", row[0], row[1], row[2], exit, said)
		}
	}
}

// edited makes each replacement, given as a pattern and its text, wherever it matches.
func edited(t *testing.T, text string, edits []string) string {
	for i := 0; i < len(edits); i += 2 {
		changed := regexp.MustCompile(edits[i]).ReplaceAllString(text, edits[i+1])
		if changed == text {
			t.Fatalf("%s changes nothing", edits[i])
		}
		text = changed
	}
	return text
}

func TestPublishedExecutionPlansHoldOnceMended(t *testing.T) {
	for name, edits := range map[string][]string{
		"multi_node-reducescatter-2x2.json": {`"pws"`, `"pwsf"`},
		"shipped-allreduce_pipeline.json":   {`"buff"`, `"buffer_type"`, `"output_chunks": *0`, `"output_chunks": 4`},
	} {
		if exit, said := checkPlanText(t, edited(t, publishedPlanFile(t, name), edits), ProgramOptions{}); exit != 0 {
			t.Errorf("%s: %s", name, said)
		}
	}
}

func TestExecutionPlansOneEditAway(t *testing.T) {
	const (
		gather   = "examples/mscclpp/allgather.json"
		ring     = "testdata/mscclpp/packet-ring.json"
		port     = "testdata/mscclpp/port-handover.json"
		group    = "testdata/mscclpp/group-of-three.json"
		pipeline = "testdata/mscclpp/switch-pipeline.json"
	)
	for _, c := range []struct {
		name, file string
		edits      []string
		exit       int
		says       string
	}{
		{"puts", gather, nil, 0, "3 rounds"},
		{"packets", ring, nil, 0, ""},
		{"a signal from another block than the put", port, nil, 0, ""},
		{"shares", group, nil, 0, "shares that divide evenly"},
		{"a switch", pipeline, nil, 0, "relaxed signals taken as plain"},
		{"capitals", gather, []string{`"put"`, `"PUT"`, `"memory"`, `"Memory"`, `"gpus"`, `"GPUs"`}, 0, ""},

		{"no nop before a signal", gather, []string{`\{"name": "nop"\},(\s*\{"name": "signal")`, "$1"}, 1,
			"no nop between thread block 0 operation 3 (put) and thread block 0 operation 4 (signal on memory channel 0)"},
		{"no nop after a wait", gather, []string{`\{"name": "nop"\},(\s*\{"name": "put")`, "$1"}, 1,
			"no nop between thread block 0 operation 1 (rlxwait on memory channel 0) and thread block 0 operation 2 (put)"},
		{"a relaxed close after stores", gather, []string{`"signal"`, `"rlxsignal"`}, 1, "violated program/no-race"},
		{"a signal too few", gather, []string{`"signal"`, `"wait"`}, 1, `take 1 from flag "memory channel 0 from rank 1"`},
		{"past the output", gather, []string{`"buffer_id": 0, "index": 1`, `"buffer_id": 0, "index": 2`}, 1, "writes rank 0's output 2, which is past"},
		{"past double scratch", ring, []string{`"scratch_chunks": 3`, `"scratch_chunks": 2`}, 1, "scratch 2, which is past"},
		{"single scratch", ring, []string{`buffer": true`, `buffer": false`}, 1, "in round 1"},
		{"a packet never sent", ring, []string{`.*"rppkt".*\n`, ""}, 1, `flag "packets in scratch 1" to equal 1`},
		{"a signal on another port", port, []string{`("id": 1, "channels": \[\{"channel_type": "port", "channel_ids": )\[0\]`, "$1[1]"}, 1, "may land after"},
		{"no semaphore", port, []string{`.*"sem_acquire".*\n`, "", `("id": 1, "channels": \[\{"channel_type": "port", "channel_ids": )\[0\]`, "$1[1]"}, 1, "violated program/no-race"},
		{"a share left out", group, []string{`"tb_id": 2`, `"tb_id": 1`}, 1, "output 1 part 2/3 in round 0: nothing wrote it"},
		{"a barrier that too few reach", group, []string{`"num_threadblocks": 3`, `"num_threadblocks": 4`}, 1, `"barrier 0, use 0" to reach 4`},
		{"no barrier", group, []string{`"num_threadblocks": 3`, `"num_threadblocks": 1`}, 1, "violated program/no-race"},
		{"the wrong chunk", group, []string{`"buffer_id": 0, "index": 2`, `"buffer_id": 0, "index": 0`}, 1, "r0[0 part 1/3] does not belong here"},
		{"no credit", pipeline, []string{`"init_value": 2`, `"init_value": 0`}, 1, "operation 0.0 (sem_acquire on semaphore 1, turn 0)"},
		{"one credit", pipeline, []string{`"init_value": 2`, `"init_value": 1`}, 0, ""},

		{"collective", gather, []string{`"collective": "allgather"`, `"collective": "custom"`}, 2, `"custom" is not modelled`},
		{"operation", gather, []string{`"put"`, `"jump"`}, 2, "line 13: rank 0 thread block 0 operation 3 (jump): MSCCL++ has no such operation"},
		{"flush", port, []string{`"wait"`, `"flush"`}, 2, "flush does nothing"},
		{"minimum", group, []string{`"sum"`, `"min"`}, 2, "always adds"},
		{"no chunks", gather, []string{`"output_chunks": 2`, `"output_chunks": 0`}, 2, "divides by it"},
		{"lengths", gather, []string{`"output_chunks": 2`, `"output_chunks": 3`}, 2, "do not fit allgather"},
		{"no buffer type", pipeline, []string{`"buffer_type"`, `"buff"`}, 2, `no "buffer_type"`},
		{"id", gather, []string{`"buffer_id": 0`, `"buffer_id": 1`}, 2, "remote buffer 1 is outside the thread block's list"},
		{"own rank", gather, []string{`"connected_to": \[1\]`, `"connected_to": [0]`}, 2, "channel to its own rank"},
		{"pws on memory", gather, []string{`"put"`, `"pws"`}, 2, "only on a port channel"},
		{"port get", port, []string{`"put"`, `"get"`}, 2, "cannot do that on a port channel"},
		{"get", gather, []string{`"put"`, `"get"`, `"src_buff"`, `"x"`, `"dst_buff"`, `"src_buff"`, `"x": \[\{"type": "o", "index": 0`, `"dst_buff": [{"type": "o", "index": 1`}, 2, "exchanges"},
		{"mixed sources", gather, []string{`("src_buff": \[)`, `$1{"type": "i", "index": 0, "size": 1}, `, `("dst_buff": \[)(.*?\})`, "$1$2, $2"}, 2, "mixed types"},
		{"two copies in one", ring, []string{`("copy", "src_buff": \[)(.*?\})`, "$1$2, $2"}, 2, "uses only 1"},
		{"plain double scratch", pipeline, []string{`"inplace"`, `"use_double_scratch_buffer": true, "inplace"`}, 2, "omits the offset"},
		{"packets in the output", ring, []string{`"type": "s", "access`, `"type": "o", "access`}, 2, "packets outside scratch"},
		{"scratch both ways", ring, []string{`("copy", "src_buff": \[\{"type": )"i"`, `$1"s"`}, 2, "both packets and plain data"},
		{"packets without LL", ring, []string{`"LL"`, `"Simple"`}, 2, "do not fit"},
		{"sizes", group, []string{`("type": "o", "index": 0, "size": )2`, "${1}1"}, 2, `differ in "size"`},
		{"a crowded barrier", group, []string{`"num_threadblocks": 3`, `"num_threadblocks": 2`}, 2, "more thread blocks than the 2"},
		{"chunks of a pipeline", pipeline, []string{`"num_chunks": 1`, `"num_chunks": 2`}, 2, `"num_chunks" is not 1`},
		{"units", pipeline, []string{`4096(.*\n.*\[0\])`, "64$1"}, 2, `differ in "unit_size"`},
		{"pieces", group, []string{`"tbg_size": 3`, `"tbg_size": 9223372036854775807`}, 2, "limit"},
		{"cut short", gather, []string{`(?s)"rlxwait".*`, ""}, 2, "line 11: the JSON ends early"},
		{"no ranks", gather, []string{`(?s)"gpus": .*`, `"gpus": []}`}, 2, `"gpus" is empty`},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := edited(t, string(testkit.Must(os.ReadFile(testkit.Path(c.file)))), c.edits)
			if exit, said := checkPlanText(t, text, ProgramOptions{}); exit != c.exit || !strings.Contains(said, c.says) {
				t.Errorf("want exit %d and %q, got %d: %s", c.exit, c.says, exit, said)
			}
		})
	}
}

func TestOneLaunchHidesTheReuseOfScratch(t *testing.T) {
	text := string(testkit.Must(os.ReadFile(testkit.Path("testdata", "mscclpp", "packet-ring.json"))))
	exit, said := checkPlanText(t, edited(t, text, []string{`buffer": true`, `buffer": false`}), ProgramOptions{Rounds: 1})
	if exit != 0 || !strings.Contains(said, "repeats were not checked") {
		t.Errorf("got %d: %s", exit, said)
	}
}
