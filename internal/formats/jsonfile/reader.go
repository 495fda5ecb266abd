// Package jsonfile is the one reader of JSON files. It takes JSON as people write it, and its errors name the line.
package jsonfile

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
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

var trailingComma = regexp.MustCompile(`^,\s*[]}]`)

// explain turns the decoder's error into the user's terms.
func (r *Reader) explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return r.Source.Errorf(r.Source.LineAt(len(bytes.TrimRight(r.Source.Text, " \t\r\n"))), "the JSON ends early")
	case !isSyntax:
		return r.Errorf("%w", err)
	}
	line := r.Source.LineAt(r.Start + int(syntax.ByteOffset))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return r.Source.Errorf(line, "the key %.40q is repeated", syntax.JSONPointer.LastToken())
	}
	if trailingComma.Match(r.Source.Text[min(r.Start+int(syntax.ByteOffset), len(r.Source.Text)):]) {
		return r.Source.Errorf(line, "not JSON: a comma follows the last item")
	}
	return r.Source.Errorf(line, "not JSON: %w", syntax.Err)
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

// Text reads a string.
func (r *Reader) Text() (string, error) {
	if r.Peek() != '"' {
		return "", r.Unexpected("a string")
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return "", r.explain(err)
	}
	return token.String(), nil
}

// Parsed reads a string and hands it to a parser, placing the parser's error.
func Parsed[T any](r *Reader, parse func(string) (T, error)) (value T, err error) {
	text, err := r.Text()
	if err != nil {
		return value, err
	}
	value, err = parse(text)
	if err != nil {
		return value, r.Errorf("%w", err)
	}
	return value, nil
}

// Integer reads a whole number of 64 bits.
func (r *Reader) Integer() (int64, error) {
	if r.Peek() == '"' {
		return Parsed(r, files.ParseWhole)
	}
	if r.Peek() != '0' {
		return 0, r.Unexpected("a whole number")
	}
	value, err := r.Raw()
	if err != nil {
		return 0, err
	}
	if n, length := files.LeadingDigits(value); length == len(value) {
		return n, nil
	}
	n, err := files.ParseWhole(string(value))
	return n, r.explain(err)
}

// Rank reads a rank.
func (r *Reader) Rank() (model.Rank, error) {
	if kind := r.Peek(); kind != '0' && kind != '"' {
		return 0, r.Unexpected("a rank")
	}
	n, err := r.Integer()
	if err != nil {
		return 0, err
	}
	rank, err := files.ToRank(n)
	return rank, r.explain(err)
}

// ListOf reads a list, which is never nil, with one call of item for each element.
func ListOf[T any](r *Reader, item func() (T, error)) ([]T, error) {
	items := []T{}
	err := r.List(func() error {
		next, err := item()
		items = append(items, next)
		return err
	})
	return items, err
}

// Ints reads a list of whole numbers.
func (r *Reader) Ints() ([]int, error) {
	return ListOf(r, func() (int, error) {
		n, err := r.Integer()
		return int(n), err
	})
}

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

// OneOf reads one of some words, in any letter case.
func (r *Reader) OneOf(names ...string) (string, error) {
	text, err := r.Text()
	if err != nil {
		return "", err
	}
	if i := slices.Index(names, words.Fold(text)); i >= 0 {
		return names[i], nil
	}
	return "", r.Errorf("%.40q is not one of %s", text, strings.Join(names, ", "))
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

// Bool reads true or false, which may be quoted or written as 1 or 0.
func (r *Reader) Bool() (bool, error) {
	value, err := r.Raw()
	switch text := strings.ToLower(strings.Trim(string(value), `" `)); {
	case err != nil:
		return false, err
	case text == "true" || text == "1" || text == "1.0":
		return true, nil
	case text == "false" || text == "0" || text == "0.0":
		return false, nil
	}
	return false, r.Errorf("%.40q is not true or false", value)
}

// Int32 reads a number that fits 32 bits.
func (r *Reader) Int32() (int32, error) {
	n, err := r.Integer()
	if err == nil && (n < -model.MaxCount || n > model.MaxCount) {
		return 0, r.Errorf("%d is past the limit of %s", n, words.Limit(model.MaxCount))
	}
	return int32(n), err
}
