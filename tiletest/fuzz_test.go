package tiletest

import (
	"flag"
	"testing"
)

// A target is run twice under -fuzz: on its seeds, and then to fuzz.
func TestMinimisingIsOffForEachTargetAndThenAsItWas(t *testing.T) {
	limit := flag.Lookup("test.fuzzminimizetime").Value
	before := limit.String()
	for range 2 {
		restore := withoutMinimising()
		during := limit.String()
		restore()
		if during != "1x" || limit.String() != before {
			t.Errorf("the limit is %s, then %s, then %s", before, during, limit)
		}
	}
}
