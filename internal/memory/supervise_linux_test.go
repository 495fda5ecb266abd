package memory

import (
	"regexp"
	"testing"
)

func TestOnlyARefusedMappingCountsAsOutOfMemory(t *testing.T) {
	const fault = "SIGSEGV: segmentation violation\nPC=0x439cdd m=3 sigcode=1 addr=0x0\n\ngoroutine 0 gp=0x2d m=3 [idle]:\n"
	for dump, want := range map[string]bool{
		"fatal error: runtime: out of memory\n":          true,
		fault + "runtime.(*spanQueue).tryDrain(0x800)\n": true,
		fault + "runtime.mapaccess1(0x800)\n":            false,
		"panic: out of memory\n":                         false,
	} {
		if got := regexp.MustCompile(refusedMemory).MatchString(dump); got != want {
			t.Errorf("%q: got %v", dump, got)
		}
	}
}
