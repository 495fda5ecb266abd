package gen

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
)

func TestLayoutCallsAreInRangeAndShrinkInRange(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		call := LayoutCalls(256).Draw(t, "call")
		least := Shrink(call, SmallerLayoutCalls, func(layout.Call) bool { return true })
		if !callInRange(call) || !callInRange(least) || least.Op != call.Op {
			t.Fatalf("%v shrinks to %v", call, least)
		}
	})
}

func TestCarelessCompositionIsTheReferencesFault(t *testing.T) {
	for _, v := range testkit.Vectors[struct {
		A, B     layout.Layout
		Upstream string `json:"upstream_result"`
	}](t, "layout/cute-unlawful.jsonl") {
		if got, ok := CarelessComposition(v.A, v.B); !ok || got.String() != v.Upstream {
			t.Errorf("%v with %v gives %v, want %s", v.A, v.B, got, v.Upstream)
		}
	}
}

func TestLayoutCallsFindAndShrinkTheCarelessComposition(t *testing.T) {
	wrong := func(call layout.Call) bool {
		got, ok := CarelessComposition(must(layout.Parse(call.A)), must(layout.Parse(call.B)))
		return ok && len(geometry.LayoutAnswer(call, layout.Answer{Result: got.String()})) > 0
	}
	calls, found := LayoutCalls(64, layout.OpComposition), 0
	for seed := range 400 {
		if call := calls.Example(seed); wrong(call) {
			found++
			if least := Shrink(call, SmallerLayoutCalls, wrong); len(must(layout.Parse(least.A)).Modes()) > 3 {
				t.Errorf("%v shrinks only to %v", call, least)
			}
		}
	}
	if found < 20 {
		t.Errorf("only %d of 400 calls show the fault", found)
	}
}
