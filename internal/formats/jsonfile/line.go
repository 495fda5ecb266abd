package jsonfile

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// Key is a position in the keys of a [Line].
type Key int

// Keys returns a set of keys.
func Keys(keys ...Key) (set KeySet) {
	for _, k := range keys {
		set |= 1 << k
	}
	return set
}

// A Line is one line of a log, split into the values of the keys that its format has. It points into the text,
// and is used again for each line. Its errors have no place.
type Line struct {
	keys    []string
	values  [][]byte
	unknown []member
	// Repeated is a key that the line has twice, or empty.
	Repeated string

	// meanings has what each unknown key of file is taken for, since a million lines may have the same ones.
	file     *files.File
	meanings map[unknownKey]Key

	input   bytes.Buffer
	decoder jsontext.Decoder
}

type member struct{ name, value []byte }

type unknownKey struct {
	name    string
	lacking KeySet
}

const noKey Key = -1

// NewLine returns a line that knows some keys, at most 64.
func NewLine(keys []string) *Line { return &Line{keys: keys, values: make([][]byte, len(keys))} }

// Scan splits a line. It fails only if the line is not one JSON object.
func (l *Line) Scan(text []byte) error {
	clear(l.values)
	l.unknown = l.unknown[:0]
	l.Repeated = ""
	if len(text) == 0 || text[0] != '{' {
		return errNoObject
	}
	l.input = *bytes.NewBuffer(text)
	l.decoder.Reset(&l.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if _, err := l.decoder.ReadToken(); err != nil {
		return err
	}
	for l.decoder.PeekKind() != '}' {
		name, err := l.next(text)
		if err != nil {
			return err
		}
		value, err := l.next(text)
		if err != nil {
			return err
		}
		l.set(unquote(name), value)
	}
	if _, err := l.decoder.ReadToken(); err != nil {
		return err
	}
	if int(l.decoder.InputOffset()) < len(text) {
		return errTrailing
	}
	return nil
}

var (
	errNoObject = errors.New("it is not a JSON object")
	errTrailing = errors.New("more follows the object; each object must be on a line of its own")
)

// next returns the next name or value as a part of the text, which outlasts the decoder's own copy.
func (l *Line) next(text []byte) ([]byte, error) {
	value, err := l.decoder.ReadValue()
	end := int(l.decoder.InputOffset())
	return text[end-len(value) : end], err
}

func (l *Line) set(name, value []byte) {
	k := positionOf(l.keys, name)
	if k < 0 {
		l.unknown = append(l.unknown, member{name, value})
		return
	}
	if l.values[k] != nil {
		l.Repeated = l.keys[k]
	}
	l.values[k] = value
}

// unquote returns a JSON string's text without the space around it.
func unquote(quoted []byte) []byte {
	text := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		text, _ = jsontext.AppendUnquote(nil, quoted) // it mends what is not UTF-8
	}
	return bytes.TrimSpace(text)
}

// Raw is a key's value as it was written, or nil.
func (l *Line) Raw(k Key) []byte { return l.values[k] }

// Has is false of a key whose value is null.
func (l *Line) Has(k Key) bool { return l.values[k] != nil && l.values[k][0] != 'n' }

// Text is nil unless the key's value is a string.
func (l *Line) Text(k Key) []byte {
	if l.Has(k) && l.values[k][0] == '"' {
		return unquote(l.values[k])
	}
	return nil
}

// PlainInteger reads a value that is nothing but a few digits, as nearly all are.
func (l *Line) PlainInteger(k Key) (int64, bool) {
	n, length := files.LeadingDigits(l.values[k])
	return n, length == len(l.values[k])
}

// Integer reads a whole number, and reports whether it is there.
func (l *Line) Integer(k Key) (n int64, given bool, err error) {
	if !l.Has(k) {
		return 0, false, nil
	}
	if n, plain := l.PlainInteger(k); plain {
		return n, true, nil
	}
	n, err = ValueOf(l, k, (*Reader).Integer)
	return n, true, err
}

// Bool reads true or false, and returns another if the key is absent.
func (l *Line) Bool(k Key, otherwise bool) (bool, error) {
	switch text := string(l.values[k]); {
	case !l.Has(k):
		return otherwise, nil
	case text == "true" || text == "false":
		return text == "true", nil
	}
	return ValueOf(l, k, (*Reader).Bool)
}

// Payload is [Reader.Payload], and is empty if the key is absent.
func (l *Line) Payload(k Key) (model.Value, error) {
	if isCanonical(l.values[k]) {
		return model.Value(l.values[k]), nil
	}
	return ValueOf(l, k, (*Reader).Payload)
}

// Missing blames the line for a key that it lacks.
func (l *Line) Missing(k Key) error { return fmt.Errorf("%q is missing", l.keys[k]) }

// Blame says that an error is in a key's value.
func (l *Line) Blame(k Key, err error) error { return &files.ValueError{Key: l.keys[k], Err: err} }

// ValueOf reads a key's value as any JSON file's would be.
func ValueOf[T any](l *Line, k Key, read func(*Reader) (T, error)) (T, error) {
	value, err := read(NewReaderAt(files.Source{Text: l.values[k]}, 0))
	if err != nil {
		err = l.Blame(k, fmt.Errorf("%q: %w", l.keys[k], WithoutPlace(err)))
	}
	return value, err
}
