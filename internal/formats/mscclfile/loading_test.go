package mscclfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

// refusers lists the runtimes that cannot load a text, and gives all their reasons.
func refusers(t *testing.T, text string) (flags, reasons string) {
	t.Helper()
	modes, err := readMSCCL(text)
	if err != nil {
		t.Fatal(err)
	}
	file := modes[0].MSCCL
	for _, runtime := range msccl.Runtimes {
		if !file.Loads(runtime) {
			flags += " " + runtime.Flag
			reasons += fmt.Sprint(file.Obstacles[runtime])
		}
	}
	return strings.TrimSpace(flags), reasons
}

func TestExamplesLoadInRCCL(t *testing.T) {
	for _, name := range []string{"ring", "race", "own-first", "swap"} {
		if file := testkit.Must(readMSCCL(mscclExample(name)))[0].MSCCL; !file.Loads(msccl.RCCL) {
			t.Errorf("%s: %v", name, file.Obstacles[msccl.RCCL])
		}
	}
}

func TestWhoLoads(t *testing.T) {
	const all = "rccl azure msccl"
	repeat := func(format string, from, to int) (text string) {
		for i := from; i < to; i++ {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	blocks := func(n int) string { return repeat(`<tb id="%d" send="-1" recv="-1" chan="0"/>`, 1, n) + "</gpu>" }
	steps := func(n int) string {
		return repeat(`<step s="%d" type="nop" srcbuf="i" srcoff="-1" dstbuf="o" dstoff="-1" cnt="0" depid="-1" `+
			`deps="-1" hasdep="0"/>`, 5, n) + "</tb>"
	}
	for _, test := range []struct{ from, to, who, why string }{
		{"\n", "\r\n", "", ""},
		{"/>", " />", "", ""},
		{"/>", "></step>", "", ""},
		{"<tb", "<x a=\"1\"><tb/></x><!-- a=b --><tb", "", ""},
		{` hasdep`, `       hasdep`, "", ""},
		{` hasdep`, `        hasdep`, all, "hasdep is not seen"},
		{"<!--", "\ufeff<!--", all, "byte-order mark"},
		{"<!--", "<!--a=b", all, "a space after"},
		{` cnt`, "\n cnt", all, "on one line"},
		{` cnt`, "cnt", all, "between attributes"},
		{`cnt="1"`, `cnt='1'`, all, "double quotes"},
		{`cnt="1"`, `cnt ="1"`, all, "beside the ="},
		{`cnt=`, `Cnt=`, all, "must be spelt cnt"},
		{`cnt="1"`, `cnt="10e-1"`, all, "read as 10"},
		{`s_chunks="0"`, `s_chunks="010"`, all, "read as 8"},
		{`1048576`, `1MB`, all, "read as 1"},
		{`1048576`, `0x100000`, "", ""},
		{`</tb>`, `</tb >`, all, "closing tag"},
		{`</tb>`, `</TB>`, all, "must be spelt </tb>"},
		{`"ring"`, `"` + strings.Repeat("x", 256) + `"`, all, "longer than 255"},
		{`Simple`, `simple`, all, "not exactly Simple"},
		{`dstbuf="o"`, `dstbuf="-"`, all, "not exactly i, o or s"},
		{`i_chunks="3"`, `i_chunks="2"`, all, "srcoff is 2, but i_chunks is 2"},
		{`i_chunks="3"`, `i_chunks="4"`, "msccl", "i_chunks is 4"},
		{` name="ring"`, ``, "msccl", "has no name"},
		{` minBytes="0"`, ``, "rccl azure", "has no minBytes"},
		{`minBytes="0"`, `minBytes="2000000"`, "msccl", "from 0 to maxBytes"},
		{` minBytes`, ` nthreads="100" minBytes`, "msccl", "multiple of 32"},
		{`nchannels="1"`, `nchannels="33"`, "azure", "limit of 32"},
		{"</gpu>", blocks(64), "", ""},
		{"</gpu>", blocks(65), "rccl", "limit of 63"},
		{"</gpu>", blocks(217), "rccl msccl", "limit of 215"},
		{"</tb>", steps(64), "", ""},
		{"</tb>", steps(65), "rccl azure", "limit of 63"},
		{"</tb>", steps(257), all, "limit of 255"},
	} {
		who, why := refusers(t, strings.Replace(mscclExample("ring"), test.from, test.to, 1))
		if who != test.who || !strings.Contains(why, test.why) {
			t.Errorf("%q to %.60q: refused by %q, with %s", test.from, test.to, who, why)
		}
	}
}
