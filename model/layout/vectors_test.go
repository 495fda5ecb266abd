package layout

import (
	"reflect"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestApplyMatchesTheVectorsStringForString(t *testing.T) {
	for _, v := range testkit.Vectors[struct {
		Call
		Answer
	}](t, "layout/cute.jsonl") {
		if got, err := Apply(v.Call); err != nil || !reflect.DeepEqual(got, v.Answer) {
			t.Errorf("%v = %v, %v; want %v", v.Call, got, err, v.Answer)
		}
	}
}

func TestUnlawfulCompositionsAreRefused(t *testing.T) {
	for _, call := range testkit.Vectors[Call](t, "layout/cute-unlawful.jsonl") {
		if got, err := Apply(call); err == nil {
			t.Errorf("%v = %v, but no layout has its offsets", call, got.Result)
		}
	}
}
