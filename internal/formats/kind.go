package formats

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// Kind is what a file holds.
type Kind int

// The kinds of file that check reads.
const (
	ScheduleJSON Kind = iota
	ScheduleTable
	Trace
	Program
	MSCCL
	Profile
)

// Kind tells what a file holds, from its extension where that is telling and otherwise its content.
func (s Source) Kind() Kind {
	switch strings.ToLower(filepath.Ext(s.Name)) {
	case ".csv", ".tsv":
		return ScheduleTable
	case ".prof":
		return Profile
	}
	body := bytes.TrimSpace(s.Text[s.preamble():])
	switch {
	case bytes.HasPrefix(bytes.TrimSpace(s.Text), []byte(profileHeading)):
		return Profile
	case bytes.HasPrefix(bytes.TrimSpace(s.Text), []byte("<")):
		return MSCCL
	case !bytes.HasPrefix(body, []byte("{")) && !bytes.HasPrefix(body, []byte("[")) &&
		!strings.HasPrefix(strings.ToLower(filepath.Ext(s.Name)), ".json"):
		return ScheduleTable
	case s.declares("tilecheck-trace/"):
		return Trace
	case s.declares("tilecheck-program/"):
		return Program
	}
	return ScheduleJSON
}

// preamble returns the length of the title or comment lines above the first line that opens JSON.
func (s Source) preamble() int {
	offset := 0
	for line := range bytes.Lines(s.Text) {
		if !isTitle(bytes.TrimSpace(line)) {
			return offset
		}
		offset += len(line)
	}
	return 0
}

// isTitle is false of whatever may be JSON, a piece of it, or a row of numbers.
func isTitle(line []byte) bool {
	switch {
	case len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//")):
		return true
	case bytes.ContainsAny(line, "{}") || bytes.Contains(line, []byte(`":`)):
		return false
	case bytes.ContainsAny(line, `[]"`):
		return bytes.IndexFunc(line, unicode.IsLetter) == 0
	}
	return !isRowOfNumbers(line)
}

// declares reports whether the first JSON object's "format" starts with prefix.
func (s Source) declares(prefix string) bool {
	if !bytes.Contains(s.Text, []byte(prefix[:len(prefix)-1])) {
		return false
	}
	r, format := newJSONReader(s), ""
	_ = r.object([]string{"format"}, func(string) (err error) { // the file's own reader reports errors
		format, err = r.text()
		return errors.Join(err, io.EOF)
	})
	return strings.HasPrefix(format, prefix)
}

// unwrapTrace turns a trace that was saved as one JSON array into its records, each on the line where it was.
func (s Source) unwrapTrace() {
	start := s.preamble()
	body := bytes.TrimSpace(s.Text[start:])
	if !bytes.HasPrefix(body, []byte("[")) || !(Source{Text: body[1:]}).declares("tilecheck-trace/") ||
		!jsontext.Value(body).IsValid() {
		return
	}
	r := newJSONReaderAt(s, start)
	var commas []int
	_ = r.list(func() error { // it is valid
		if comma := bytes.IndexByte(s.Text[r.offset():r.nextOffset()], ','); comma >= 0 {
			commas = append(commas, r.offset()+comma)
		}
		return r.decoder.SkipValue()
	})
	for _, comma := range commas {
		s.Text[comma] = ' '
	}
	body[0], body[len(body)-1] = ' ', ' '
}
