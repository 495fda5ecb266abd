// Package jsonfile is the one reader of JSON files. It takes JSON as people write it, and its errors name the line.
package jsonfile

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Reader reads JSON values one at a time, as people write them: keys in any letter case, and
// whole numbers quoted or with a fraction of zero. Its errors name the line.
type Reader struct {
	Source  files.Source
	Start   int // where the JSON begins in the source
	decoder *jsontext.Decoder
	// line is the line at the offset counted, so that numbering every value reads the text once.
	line, counted int
	// lastKey is where the latest key stands, and skipped has the unknown keys of the objects that are open.
	lastKey files.Span
	skipped []files.Span
	guesses map[guessed]guess
	// byTags is set to match keys as the decoding of a struct does, which takes "in_place" for "inplace".
	byTags bool
}

// NewReader starts after any title above a source's JSON.
func NewReader(source files.Source) *Reader { return NewReaderAt(source, source.Preamble()) }

// NewReaderAt starts at a byte offset.
func NewReaderAt(source files.Source, start int) *Reader {
	return &Reader{Source: source, Start: start, decoder: jsontext.NewDecoder(bytes.NewBuffer(source.Text[start:])), line: 1}
}

// Offset is where the last value that was read ends.
func (r *Reader) Offset() int { return r.Start + int(r.decoder.InputOffset()) }

// NextOffset is where the next value begins.
func (r *Reader) NextOffset() int {
	return len(r.Source.Text) - len(bytes.TrimLeft(r.Source.Text[r.Offset():], " \t\r\n,:"))
}

// NextLine is the line on which the next value begins.
func (r *Reader) NextLine() int {
	next := r.NextOffset()
	r.line += bytes.Count(r.Source.Text[r.counted:next], []byte("\n"))
	r.counted = next
	return r.line
}

// Errorf blames the value that was just read.
func (r *Reader) Errorf(format string, args ...any) error {
	return r.Source.Errorf(r.Source.LineAt(r.Offset()), format, args...)
}

// Peek returns the kind of the next value.
func (r *Reader) Peek() jsontext.Kind { return r.decoder.PeekKind() }

// More reports whether another top-level value follows.
func (r *Reader) More() bool { return len(bytes.TrimSpace(r.Source.Text[r.Offset():])) > 0 }

// Raw returns the next value's text, which is valid until the next read.
func (r *Reader) Raw() (jsontext.Value, error) {
	value, err := r.decoder.ReadValue()
	return value, r.explain(err)
}

// Null reads a null if one comes next.
func (r *Reader) Null() bool {
	if r.Peek() != 'n' {
		return false
	}
	_, err := r.decoder.ReadToken()
	return err == nil
}

// Unexpected reads the next value and says what it should have been.
func (r *Reader) Unexpected(want string) error {
	value, err := r.Raw()
	if err != nil {
		return err
	}
	return r.Errorf("%.40s is not %s", strings.Join(strings.Fields(string(value[:min(len(value), 200)])), " "), want)
}

// nested calls item until the array or object that comes next ends.
func (r *Reader) nested(open, end jsontext.Kind, want string, item func() error) error {
	if r.Peek() != open {
		return r.Unexpected(want)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return r.explain(err)
	}
	for r.Peek() != end {
		if err := item(); err != nil {
			return err
		}
	}
	_, err := r.decoder.ReadToken()
	return r.explain(err)
}

// List calls item to read each element.
func (r *Reader) List(item func() error) error { return r.nested('[', ']', "a list", item) }

// Version reads a "format" value, and refuses another of tilecheck's formats or a later version.
func (r *Reader) Version(want string) error {
	value, err := r.Raw()
	if got := strings.Trim(string(value), `"`); err == nil && strings.HasPrefix(got, "tilecheck-") && got != want {
		return r.Errorf("the format is %.40q, but %q is needed here", got, want)
	}
	return err
}

// Missing blames an object, which began at offset, for a key that it lacks.
func (r *Reader) Missing(offset int, key string) error {
	return r.Source.Errorf(r.Source.LineAt(offset), "%q is missing", key)
}

// Each calls read for each value of the file. The values follow one another or are in a list.
func (r *Reader) Each(read func() error) (err error) {
	for err == nil && r.More() {
		if r.Peek() == '[' {
			err = r.List(read)
		} else {
			err = read()
		}
	}
	return err
}
