package pickle

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// Each is also read with frames after it, since the fast path leaves the last few bytes alone.
func TestEachOpcodeAtItsEdges(t *testing.T) {
	const misfit = "of the pickle is refused: it does not fit what came before"
	for code, want := range map[string]string{
		"]K\x01aK\x02aK\x03aK\x04aK\x05a":  "[1 2 3 4 5]",
		"](K\x01e(K\x02K\x03e(e":           "[1 2 3]",
		"]](K\x01ea](K\x02ea":              "[[1] [2]]",
		"}K\x01K\x02s(K\x03K\x04u":         "map[1 2 3 4]",
		"N}(K\x01K\x02u\x86":               "[None map[1 2]]",
		"\x8f(K\x01\x90(K\x02\x91\x86":     "[[1] [2]]",
		"(t":                               "[]",
		"\x88\x89K\x07\x87":                "[1 0 7]",
		"U\x02ab\x94K\x01q\x01h\x00h\x01t": "byte 13 " + misfit,
		"(U\x02ab\x94Nq\x01h\x00h\x01t":    "[ab None ab None]",

		"h\x00":           "byte 0 of the pickle refers to nothing",
		"N\x94h\x00h\x01": "byte 4 of the pickle refers to nothing",
		"q\x00":           "byte 0 " + misfit,
		"Nq\xff":          "byte 1 " + misfit,
		"]e":              "byte 1 " + misfit,
		"(e":              "byte 1 " + misfit,
		"N(e":             "byte 2 " + misfit,
		"]NN(\x86e":       "byte 5 " + misfit,
		"}(Nu":            "byte 3 " + misfit,
		"N\x86":           "byte 1 " + misfit,
		"\x01":            "byte 0 of the pickle is refused: 0x01 is no opcode of plain data",
		"U\x7fab":         "the pickle is cut short",
	} {
		for _, ending := range []string{".", "\x95" + strings.Repeat("\x00", 8) + "."} {
			var d Document
			value, err := d.Decode([]byte(code + ending))
			got := show(&d, value)
			if err != nil {
				got = err.Error()
			}
			if got != want {
				t.Errorf("%q gives %s, want %s", code+ending, got, want)
			}
		}
	}
}

func TestAPickleThatStopsEarlyOrIsCutInsideAText(t *testing.T) {
	for code, want := range map[string]string{
		"NN.":     "the pickle stops at byte 2, before it is whole",
		"N(.":     "the pickle stops at byte 2, before it is whole",
		"U\x03ab": "the pickle is cut short",
	} {
		data := []byte(code)
		if _, err := new(Document).Decode(data[:len(data):len(data)]); err == nil || err.Error() != want {
			t.Errorf("%q gives %v, want %s", code, err, want)
		}
	}
}

func TestWalkingMayTake64LooksForEachByte(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		cost int
		look func(*Document, Value) int
	}{
		"a list": {"(NNt.", 2, func(d *Document, v Value) int { return len(d.Items(v)) }},
		"a text": {"U\x10sixteen letters..", 2, func(d *Document, v Value) int { return len(d.Text(v)) }},
	} {
		var d Document
		value := testkit.Must(d.Decode([]byte(c.code)))
		for range 64 * len(c.code) / c.cost {
			if c.look(&d, value) == 0 || d.Err() != nil {
				t.Fatalf("%s is refused too soon", name)
			}
		}
		if c.look(&d, value) != 0 || d.Err() == nil {
			t.Errorf("%s is given once too often", name)
		}
	}
}
