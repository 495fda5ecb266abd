package main

import (
	"maps"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestFatesOfKnownMutants(t *testing.T) {
	testkit.Need(t, "bash")
	a := area{packages: "./testdata/clamp"}
	o := &overlay{Replace: map[string]string{}, folder: t.TempDir()}
	mutations := testkit.Must(o.mutate([]string{a.packages}))
	tests := testkit.Must(a.tests(o))
	got := map[string]fate{}
	for _, m := range mutations {
		got[m.change] = fateOf(m.id, tests, time.Minute)
	}
	want := map[string]fate{
		"> is negated":   killed,
		"> becomes >=":   survives,
		"+ becomes -":    killed,
		"* becomes /":    unreached,
		"++ is reversed": killed,
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
