package mscclfile_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/mscclfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func mscclExample(name string) string {
	return string(testkit.Must(os.ReadFile(testkit.Path("examples", "msccl", name+".xml"))))
}

func readMSCCL(text string) ([]files.Program, error) {
	source, err := files.Decode("a.xml", strings.NewReader(text), int64(len(text)))
	if err != nil {
		return nil, err
	}
	return mscclfile.Read(source)
}

// checkMSCCL returns a report for each mode.
func checkMSCCL(t testing.TB, text string) (reports []programs.ProgramReport) {
	t.Helper()
	read, err := readMSCCL(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range read {
		reports = append(reports, testkit.Must(programs.Run(t.Context(), p.Program, programs.Assumptions{})))
	}
	return reports
}

// mscclFinds demands a finding of law's own that has every part, or no finding at all if law is "".
func mscclFinds(t *testing.T, report programs.ProgramReport, law spec.Law, parts ...string) {
	t.Helper()
	found := slices.ContainsFunc(report.Findings, func(f spec.Finding) bool {
		return f.Law == law && !f.Unsure && !slices.ContainsFunc(parts, func(p string) bool { return !strings.Contains(f.Message, p) })
	})
	if !found && (law != "" || len(report.Findings) > 0) {
		t.Errorf("want %q with %q; got %v", law, parts, report.Findings)
	}
}

func TestMSCCLExamples(t *testing.T) {
	mscclFinds(t, checkMSCCL(t, mscclExample("race"))[0], spec.ProgramRace, "rank 1", "tb 1 step 0 (line 18)")
	mscclFinds(t, checkMSCCL(t, mscclExample("own-first"))[0], spec.DataAgreement)
	mended := strings.Replace(mscclExample("race"), `dstbuf="i" dstoff="1" cnt="1" depid="-1" deps="-1"`,
		`dstbuf="i" dstoff="1" cnt="1" depid="0" deps="1"`, 1)
	mscclFinds(t, checkMSCCL(t, mended)[0], "")
}

func TestMSCCLModes(t *testing.T) {
	for modes, want := range map[string][]bool{
		`inplace="1" outofplace="1"`: {true, false}, `inplace="1"`: {true}, `inplace="0"`: {false},
		`inplace="1" outofplace="0"`: {true}, `inplace="0" outofplace="1"`: {false},
	} {
		text := strings.Replace(mscclExample("ring"), `inplace="1" outofplace="1"`, modes, 1)
		var got []bool
		for _, p := range testkit.Must(readMSCCL(text)) {
			got = append(got, p.Ranks[0].InPlace)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: in place is %v", modes, got)
		}
		for _, report := range checkMSCCL(t, text) {
			mscclFinds(t, report, "")
		}
	}
	onlyInPlace := checkMSCCL(t, strings.ReplaceAll(mscclExample("ring"), `dstbuf="o"`, `dstbuf="i"`))
	mscclFinds(t, onlyInPlace[0], "")
	mscclFinds(t, onlyInPlace[1], spec.DataInputKept)
}

func TestMSCCLAsPeopleSaveIt(t *testing.T) {
	ring := mscclExample("ring")
	gpus := regexp.MustCompile(`(?s)<gpu.*?</gpu>`).FindAllString(ring, -1)
	for name, text := range map[string]string{
		"CRLF and a BOM": "\ufeff" + strings.ReplaceAll(ring, "\n", "\r\n"),
		"UTF-16": testkit.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().
			String(`<?xml version="1.0" encoding="UTF-16"?>` + ring)),
		"upper case":        strings.ToUpper(ring),
		"one line":          strings.ReplaceAll(ring, "\n", ""),
		"single quotes":     strings.ReplaceAll(ring, `"`, "'"),
		"end tags":          strings.ReplaceAll(ring, "/>", "></step>"),
		"floats and spaces": strings.ReplaceAll(ring, `cnt="1"`, `cnt=" 1.0 " note="x"`),
		"gpus out of order": strings.NewReplacer(gpus[0], gpus[2], gpus[2], gpus[0]).Replace(ring),
		"unused fields":     strings.ReplaceAll(ring, `type="r" srcbuf="i"`, `type="r" srcbuf="?"`),
	} {
		t.Run(name, func(t *testing.T) { mscclFinds(t, checkMSCCL(t, text)[1], "") })
	}
}

func TestMSCCLRefusals(t *testing.T) {
	const nop = `<step s="0" type="nop" depid="0" deps="1" hasdep="0"/><step s="1" type="cpy" srcbuf="s" srcoff="0" ` +
		`dstbuf="s" dstoff="0" cnt="1" depid="-1" hasdep="0"/>`
	for _, test := range [][3]string{
		{`reducescatter`, `broadcast`, `line 2: coll is "broadcast"`},
		{`ngpus="2"`, `ngpus="two"`, `line 2: ngpus of <algo>: "two" is not a whole number`},
		{`ngpus="2"`, `ngpus="2000000"`, `line 2: ngpus of <algo> is 2000000, but must be from 1 to 1048576`},
		{`ngpus="2"`, `ngpus="2" NGPUS="2"`, `line 2: <algo> has ngpus twice`},
		{`nchunksperloop="2"`, `nchunksperloop="3"`, `line 2: reduce-scatter needs nchunksperloop, 3, to be a multiple`},
		{`inplace="1"`, `inplace="0"`, `line 2: inplace and outofplace are both 0`},
		{`<gpu id="1"`, `</algo><algo><gpu id="1"`, `line 12: there is a second <algo>`},
		{`<tb id="1"`, `<tb id="0"`, `line 8: the <tb> of line 4 also has id 0`},
		{`<tb id="1"`, `<tb id="2"`, `line 8: there is a <tb> with id 2, but none with id 1`},
		{`send="1"`, `send="0"`, `line 4: send is 0, the thread block's own rank`},
		{`send="1"`, `send="2"`, `line 4: send of <tb> is 2, but must be from -1 to 1`},
		{`send="1"`, `send="-1"`, `line 5: a step of type s needs a peer`},
		{`recv="-1"`, `recv="1"`, `line 8: the <tb> of line 4 also has recv 1 on chan 0`},
		{`chan="0"`, `chan="1"`, `line 4: chan is 1, but nchannels is 1`},
		{`s="1" type`, `s="2" type`, `line 6: s is 2, but this is step 1`},
		{`type="re"`, `type="ra"`, `line 9: type is "ra", which MSCCL loads but does not execute`},
		{`type="re"`, `type="add"`, `line 9: type is "add"`},
		{`srcbuf="i"`, `srcbuf="x"`, `line 5: srcbuf is "x"`},
		{`srcbuf="i"`, `srcbuf="o"`, `line 5: srcbuf names the output, but o_chunks of line 3 is 0`},
		{`cnt="1"`, `cnt="-1"`, `line 5: cnt of <step> is -1`},
		{`cnt="1"`, `cnt="99999999"`, `limit of 2^26 chunks`},
		{` hasdep="1"`, ``, `line 6: <step> has no hasdep`},
		{`deps="1"`, `deps="2"`, `line 9: the step waits for tb 0 step 2, which gpu 0 does not have`},
		{`depid="0"`, `depid="2"`, `line 9: the step waits for tb 2 step 1`},
		{`<step s="0" type="re"`, nop + `<step s="2" type="re"`, `line 9: the step follows a nop that waits`},
		{`<step`, `<gpu`, `line 5: <gpu> is where <step> should be`},
		{`<step`, `<stop`, `line 6: s is 1, but this is step 0`},
		{`hasdep="0"/>`, `hasdep="0">`, `line 6: <step> is inside the <step> of line 5`},
		{`</tb>`, `</gpu>`, `line 7: </gpu> comes before the <tb> of line 4 is closed`},
		{`</algo>`, `</algo></algo>`, `line 21: </algo> closes nothing`},
		{`</algo>`, "</algo>\n\nDone", `line 23: the text "Done" is outside any tag`},
		{`cnt="1"`, `cnt=1`, `line 5: not XML`},
	} {
		_, err := readMSCCL(strings.Replace(mscclExample("race"), test[0], test[1], 1))
		if err == nil || !strings.HasPrefix(err.Error(), "a.xml: ") || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%s to %s: got %v, want %s", test[0], test[1], err, test[2])
		}
	}
	oneGPU := regexp.MustCompile(`(?s)<gpu id="1".*</gpu>`).ReplaceAllString(mscclExample("race"), "")
	if _, err := readMSCCL(oneGPU); err == nil || !strings.Contains(err.Error(), "line 2: ngpus is 2, but there is no <gpu> with id 1") {
		t.Errorf("got %v", err)
	}
}

func TestMSCCLCutShortAnywhereIsRefused(t *testing.T) {
	text := strings.TrimSpace(mscclExample("race"))
	says := regexp.MustCompile(`^a.xml: line \d+: the file (is cut short|has no <algo>)`)
	for length := 1; length < len(text); length++ {
		if _, err := readMSCCL(text[:length]); err == nil || !says.MatchString(err.Error()) {
			t.Fatalf("after %d bytes: %v", length, err)
		}
	}
}

// mscclRing writes a ring all-reduce.
func mscclRing(n int, modes string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "<algo nchannels=\"1\" nchunksperloop=\"%d\" ngpus=\"%[1]d\" coll=\"allreduce\" %s>\n", n, modes)
	kinds := slices.Concat([]string{"s"}, slices.Repeat([]string{"rrs"}, n-2), []string{"rrcs"},
		slices.Repeat([]string{"rcs"}, n-2), []string{"r"})
	for rank := range n {
		fmt.Fprintf(&text, `  <gpu id="%d" i_chunks="%d" o_chunks="%[2]d" s_chunks="0">
    <tb id="0" send="%d" recv="%d" chan="0">`+"\n", rank, n, (rank+1)%n, (rank+n-1)%n)
		for s, kind := range kinds {
			fmt.Fprintf(&text, `      <step s="%d" type="%s" srcbuf="i" srcoff="%d" dstbuf="o" dstoff="%[3]d" `+
				`cnt="1" depid="-1" deps="-1" hasdep="0"/>`+"\n", s, kind, (rank-s+2*n)%n)
		}
		text.WriteString("    </tb>\n  </gpu>\n")
	}
	return text.String() + "</algo>\n"
}

// BenchmarkRatioMSCCL compares reading and checking a file with only tokenising it. The target is 2.
func BenchmarkRatioMSCCL(b *testing.B) {
	for name, modes := range map[string]string{"one-mode": `inplace="1"`, "both-modes": `inplace="1" outofplace="1"`} {
		b.Run(name, func(b *testing.B) {
			text := mscclRing(128, modes)
			data := []byte(text)
			var checking, tokenising time.Duration
			for range 10 * b.N {
				began := time.Now()
				for _, report := range checkMSCCL(b, text) {
					if len(report.Findings) > 0 {
						b.Fatal(report.Findings)
					}
				}
				checked := time.Now()
				decoder := xml.NewDecoder(bytes.NewReader(data))
				for err := error(nil); err == nil; {
					_, err = decoder.Token()
				}
				checking, tokenising = checking+checked.Sub(began), tokenising+time.Since(checked)
			}
			b.ReportMetric(float64(checking)/float64(tokenising), "x-tokenising")
		})
	}
}
