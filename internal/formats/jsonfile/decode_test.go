package jsonfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

type sample struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
	Seed  uint64 `json:"seed"`
}

func TestDecodeEach(t *testing.T) {
	const start = `{"format": "sample/1"`
	for text, want := range map[string]string{
		start + `, "NAME": "a", "count": "-2.0"}` + "\n[" + start + `, "count": 0}]`: "[{a -2 0} { 0 0}]",
		`{"seed": "18446744073709551615", "format": " Sample/1"}`:                    "[{ 0 18446744073709551615}]",
		start + `, "seed": 1e2, "count": 1e1}`:                                       "[{ 10 100}]",
		start + `, "seed": -0}`:                                                      "[{ 0 0}]",

		start + `, "seed": -1}`:                     `f: line 1: "seed": -1 is negative`,
		start + `, "count": 9223372036854775808}`:   `f: line 1: "count": 9223372036854775808 is not below the limit of 2^62`,
		"A title\n" + start + ",\n" + `"name": 5}`:  `f: line 3: "name": it is not a string`,
		"\n" + start + `,` + "\n" + `"name": "no"}`: "f: line 2: the caller refuses it",
		`{"format": "sample/2", "name": 5}`:         `f: line 1: the format is "sample/2", but "sample/1" is needed here`,
		`{"format": 1}`:                             "f: line 1: 1 is not a string",
		"\n{}":                                      `f: line 2: "format" is missing, but "sample/1" is needed here`,
		"[5]":                                       "f: line 1: 5 is not an object of the format sample/1",
		"[]":                                        "f: line 1: the file holds no object of the format sample/1",
	} {
		var all []sample
		err := DecodeEach(files.Source{Name: "f", Text: []byte(text)}, "sample/1", func(s sample) error {
			if s.Name == "no" {
				return errors.New("the caller refuses it")
			}
			all = append(all, s)
			return nil
		})
		got := fmt.Sprint(all)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestDecodeOneNeedsOne(t *testing.T) {
	for text, want := range map[string]string{
		"[{}]":   "<nil>",
		"[]":     "f: line 1: the file does not hold a sample",
		"[1]":    "f: line 1: 1 is not a sample",
		"{}\n{}": "f: line 2: a second object begins here, but a sample is one",
	} {
		if _, err := DecodeOne[sample](files.Source{Name: "f", Text: []byte(text)}, "a sample"); fmt.Sprint(err) != want {
			t.Errorf("%s gives %v, want %s", text, err, want)
		}
	}
}

func TestEachSpellingOfTrueAndFalse(t *testing.T) {
	for want, spellings := range map[bool]string{true: `true "TRUE" 1 "1" 1.0`, false: `false "False" 0 "0" 0.0`} {
		for text := range strings.FieldsSeq(spellings) {
			if got, err := NewReaderAt(files.Source{Text: []byte(text)}, 0).Bool(); got != want || err != nil {
				t.Errorf("%s gives %v, %v", text, got, err)
			}
		}
	}
}

func TestNearMissesAreCorrectedWhereverTheyStand(t *testing.T) {
	source := files.Source{Text: []byte(`[{"cuont": 1}, {"count": 2, "cuont": 3}, {"naem": "a", "cuont": 4}]`), Ignored: new(files.Ignored)}
	NoteUnknownKeys[sample](source)
	NoteUnknownKeys[sample](source) // a reader may go over the text twice
	want := `[{"count": 1}, {"count": 2, "cuont": 3}, {"name": "a", "count": 4}]`
	if got := source.Corrected(source.Ignored.NearMisses()...).Text; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
