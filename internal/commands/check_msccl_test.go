package commands

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// mscclCase returns a file of testdata/cases/msccl, after some replacements.
func mscclCase(name string, oldNew ...string) string {
	return strings.NewReplacer(oldNew...).Replace(string(testkit.Must(os.ReadFile(testkit.Path("testdata", "cases", "msccl", name)))))
}

// judgeXML demands a verdict, and some words in the messages or the notes.
func judgeXML(t *testing.T, c Checker, text string, want spec.Verdict, says ...string) reports.Report {
	t.Helper()
	c.Stdin = strings.NewReader(text)
	report, err := c.Check(t.Context(), []string{"-"})
	if err != nil {
		t.Fatal(err)
	}
	all := strings.Join(report.Notes, "\n")
	for _, result := range report.Results {
		all += "\n" + result.Message
	}
	if report.Verdict != want || slices.ContainsFunc(says, func(part string) bool { return !strings.Contains(all, part) }) {
		t.Errorf("want %s with %q; got %s: %s", want, says, report.Verdict, all)
	}
	return report
}

func TestMSCCLCases(t *testing.T) {
	for _, row := range strings.Split(strings.TrimSpace(mscclCase("expected.tsv")), "\n")[1:] {
		cells := strings.Split(row, "\t")
		t.Run(cells[0]+" "+cells[1], func(t *testing.T) {
			var c Checker
			if name, given := strings.CutPrefix(cells[1], "--runtime "); given {
				c.MSCCL.Runtime = testkit.Must(msccl.ParseRuntime(name))
			}
			judgeXML(t, c, mscclCase(cells[0]), map[string]spec.Verdict{"0": spec.Holds, "1": spec.Violated}[cells[2]])
		})
	}
}

func TestPublishedMSCCLAsItRuns(t *testing.T) {
	paths := testkit.Must(filepath.Glob(testkit.Path("..", "shared", "vectors", "msccl", "*.xml")))
	if len(paths) == 0 {
		t.Skip("the published MSCCL files are not here")
	}
	for _, path := range paths {
		asRun := testkit.Must(Checker{}.Check(t.Context(), []string{path}))
		unbounded := testkit.Must(Checker{MSCCL: MSCCLOptions{BufferGiven: true}}.Check(t.Context(), []string{path}))
		if !slices.EqualFunc(asRun.Results, unbounded.Results, func(a, b spec.Result) bool { return a.Verdict == b.Verdict }) {
			t.Errorf("%s: real connections change a verdict", path)
		}
	}
}

func TestMSCCLSizes(t *testing.T) {
	swap := func(oldNew ...string) string { return mscclCase("three-chunk-swap.xml", oldNew...) }
	upTo := func(n int) string { return swap(`maxBytes="0"`, fmt.Sprintf(`maxBytes="%d"`, n)) }
	judgeXML(t, Checker{}, upTo(6_291_461), spec.Holds)
	judgeXML(t, Checker{}, upTo(6_291_462), spec.Violated, "from 6,291,462 to 6,291,462 bytes in RCCL and Azure's MSCCL,")
	judgeXML(t, Checker{MSCCL: MSCCLOptions{Runtime: msccl.Microsoft}}, upTo(6_291_462), spec.Holds)
	judgeXML(t, Checker{}, swap(`minBytes="0"`, `minBytes="7000000"`), spec.Violated, "at every size")
	judgeXML(t, Checker{}, swap(` maxBytes="0"`, ``), spec.Violated, "to 134,217,726 bytes in microsoft/msccl")
	judgeXML(t, Checker{}, swap("Simple", "LL"), spec.Holds)
	judgeXML(t, Checker{MSCCL: MSCCLOptions{BufferGiven: true}}, swap(), spec.Holds)
	var roomy Checker
	roomy.Program.Buffer = new(3)
	judgeXML(t, roomy, mscclCase("three-sends.xml"), spec.Holds)

	nine := swap("Simple", "LL", `"3"`, `"9"`, `"6"`, `"18"`, `maxBytes="0"`, `maxBytes="200000"`)
	judgeXML(t, Checker{MSCCL: MSCCLOptions{Runtime: msccl.Azure}}, nine, spec.Holds)
	report := judgeXML(t, Checker{}, nine, spec.Violated, "from 147,474 to 199,998 bytes in RCCL, where", "step 0, message 9 of 9")
	for _, result := range report.Results {
		if result.Verdict == spec.Violated && *result.Findings[0].Places[0].Step != 0 {
			t.Errorf("the place is step %d, and not that of the file", *result.Findings[0].Places[0].Step)
		}
	}
}

// xmlOfTwo writes a file for two ranks that do the same. A step is "type src dst cnt depid deps hasdep", with
// slots such as s0. Thread block 0 has the other rank as its peer.
func xmlOfTwo(blocks ...[]string) string {
	text := `<algo name="t" proto="Simple" nchannels="1" nchunksperloop="2" ngpus="2" coll="allreduce" inplace="0" ` +
		`outofplace="1" minBytes="0" maxBytes="0">`
	for rank := range 2 {
		text += fmt.Sprintf(`<gpu id="%d" i_chunks="2" o_chunks="2" s_chunks="4">`, rank)
		peer := 1 - rank
		for id, steps := range blocks {
			text += fmt.Sprintf(`<tb id="%d" send="%d" recv="%[2]d" chan="0">`, id, peer)
			peer = -1
			for s, step := range steps {
				f := strings.Fields(step)
				text += fmt.Sprintf("\n"+`<step s="%d" type=%q srcbuf=%q srcoff=%q dstbuf=%q dstoff=%q cnt=%q depid=%q deps=%q hasdep=%q/>`,
					s, f[0], f[1][:1], f[1][1:], f[2][:1], f[2][1:], f[3], f[4], f[5], f[6])
			}
			text += "</tb>"
		}
		text += "</gpu>"
	}
	return text + "</algo>"
}

func TestMSCCLStepsAsTheyAreLoaded(t *testing.T) {
	const (
		bare    = "nop i0 o0 0 -1 -1 0"
		send    = "s i0 s0 2 -1 -1 0"
		receive = "r i0 s0 2 -1 -1 1"
		own     = "cpy i0 o0 2 -1 -1 0"
	)
	add := func(deps string) []string { return []string{own, "re s0 o0 2 0 " + deps + " 0"} }
	judgeXML(t, Checker{}, xmlOfTwo([]string{send, receive}, add("1")), spec.Holds)
	judgeXML(t, Checker{}, xmlOfTwo([]string{send, receive, bare}, add("1")), spec.Holds)
	judgeXML(t, Checker{}, xmlOfTwo([]string{bare, send, receive}, add("1")), spec.Holds)
	judgeXML(t, Checker{}, xmlOfTwo([]string{bare, send, receive}, add("2")), spec.Violated, "not run as they are written",
		"beyond its last step")
	judgeXML(t, Checker{}, xmlOfTwo([]string{bare, send, receive, "cpy i0 s2 1 -1 -1 1"}, add("2")), spec.Holds)
	judgeXML(t, Checker{}, xmlOfTwo([]string{send, receive}, append(add("1"), "nop i0 o0 0 1 2 0")), spec.Holds, "do not wait")
	judgeXML(t, Checker{}, xmlOfTwo([]string{"s i0 s0 0 -1 -1 0", send, receive}, add("2")), spec.Holds, "has cnt 0")

	// The first re adds what its run's last cnt says, across a bare nop, unless hasdep ends the run.
	fused := func(hasdep string) string {
		return xmlOfTwo([]string{send, receive, own, "re s0 o0 2 -1 -1 " + hasdep, bare, "re s2 o0 0 -1 -1 0"})
	}
	judgeXML(t, Checker{}, fused("0"), spec.Violated, "keep only that step's cnt, 0")
	judgeXML(t, Checker{}, fused("1"), spec.Holds)
}

func TestUnknownXMLAttributes(t *testing.T) {
	judgeXML(t, Checker{}, mscclCase("base.xml", ` chan=`, ` colour="red" chan=`), spec.Holds, `ignored: "colour"`)
	judgeXML(t, Checker{}, mscclCase("three-sends.xml", "proto=", "protp="), spec.Inconclusive, `did you mean "proto"?`)
	judgeXML(t, Checker{}, mscclCase("declaration.xml"), spec.Holds, "no runtime can load it")
}

func TestARuntimeForAnotherFormatIsNoted(t *testing.T) {
	judgeXML(t, Checker{MSCCL: MSCCLOptions{Runtime: msccl.RCCL}}, `{"ranks": 2, "steps": [[0, 1]]}`, spec.Holds, "--runtime was ignored")
}
