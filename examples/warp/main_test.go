package main

import (
	"io"
	"strings"
	"testing"
)

func TestTheSumHoldsWhicheverCTAIsDown(t *testing.T) {
	for cta := range 4 {
		var out strings.Builder
		if holds, err := check(&out, cta, ""); err != nil || !holds || !strings.Contains(out.String(), "data/contributions") {
			t.Errorf("with CTA %d down: %v\n%s", cta, err, &out)
		}
	}
}

func TestPaddingInTheSumIsNamed(t *testing.T) {
	for leak, want := range map[string]string{
		"4,7": "r103[0] (row 4, column 7) is padding",
		"5,0": "r112[0] (row 5, column 0) is padding",
	} {
		var out strings.Builder
		if holds, err := check(&out, 1, leak); err != nil || holds || !strings.Contains(out.String(), want) {
			t.Errorf("-leak %s: %v\n%s", leak, err, &out)
		}
	}
}

func TestBadFlagsAreRefused(t *testing.T) {
	for leak, down := range map[string]int{"": 4, "0,0": 1, "6,0": 1, "x": 1} {
		if _, err := check(io.Discard, down, leak); err == nil {
			t.Errorf("-down %d -leak %q is accepted", down, leak)
		}
	}
}
