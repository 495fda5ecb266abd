package castfile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// key is a position in keyNames.
type key int

const (
	keyRank key = iota
	keyEvent
	keyID
	keyValue
	keyPeer
	keyTo
	keyReplies
	keyError
	keyBegin
	keyEnd
	keyFormat
)

var (
	keyNames   = [...]string{"rank", "event", "id", "value", "peer", "to", "replies", "error", "begin", "end", "format"}
	eventNames = []string{"deliver", "reply", "send", "receive", "cast", "result", "crash", "end"}
)

// A record is one line, split into the values of the keys that an event can have. It points into the line.
type record struct {
	values [len(keyNames)][]byte
	// repeated is a key that the line has twice, or empty.
	repeated string

	input   bytes.Buffer
	decoder jsontext.Decoder
}

var errTrailing = errors.New("more follows the object")

// scan splits a line that starts with a brace. It fails only if the line is not one JSON object.
func (r *record) scan(line []byte) error {
	clear(r.values[:])
	r.repeated = ""
	r.input = *bytes.NewBuffer(line)
	r.decoder.Reset(&r.input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	for r.decoder.PeekKind() != '}' {
		name, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		k := keyOf(name)
		value, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		if k < 0 {
			continue
		}
		if r.values[k] != nil {
			r.repeated = keyNames[k]
		}
		end := int(r.decoder.InputOffset())
		r.values[k] = line[end-len(value) : end]
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return err
	}
	if int(r.decoder.InputOffset()) < len(line) {
		return errTrailing
	}
	return nil
}

// keyOf returns -1 for a key that events do not have.
func keyOf(quoted []byte) key {
	name := unquote(quoted)
	for k := range keyNames {
		if len(name) == len(keyNames[k]) && (string(name) == keyNames[k] || strings.EqualFold(string(name), keyNames[k])) {
			return key(k)
		}
	}
	return -1
}

// unquote returns a JSON string's text without the space around it.
func unquote(quoted []byte) []byte {
	text := quoted[1 : len(quoted)-1]
	if bytes.IndexByte(text, '\\') >= 0 {
		text, _ = jsontext.AppendUnquote(nil, quoted) // it mends what is not UTF-8
	}
	return bytes.TrimSpace(text)
}

// has is false of a key whose value is null.
func (r *record) has(k key) bool { return r.values[k] != nil && r.values[k][0] != 'n' }

// text is nil unless the key's value is a string.
func (r *record) text(k key) []byte {
	if r.has(k) && r.values[k][0] == '"' {
		return unquote(r.values[k])
	}
	return nil
}

// event returns the name of the event in its plain spelling, or as it was written if it is unknown.
func (r *record) event() string {
	text := r.text(keyEvent)
	for _, name := range eventNames {
		if string(text) == name {
			return name
		}
	}
	if name := words.Fold(string(text)); name != "recv" {
		return name
	}
	return "receive"
}

// parse reads a key's value as any JSON file's would be. The error has no place.
func parse[T any](r *record, k key, read func(*jsonfile.Reader) (T, error)) (T, error) {
	value, err := read(jsonfile.NewReaderAt(files.Source{Text: r.values[k]}, 0))
	if err != nil {
		err = fmt.Errorf("%q: %w", keyNames[k], withoutPlace(err))
	}
	return value, err
}

// withoutPlace takes off the file and the line that an error of a [jsonfile.Reader] starts with.
func withoutPlace(err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

// plainInteger reads a value that is nothing but a few digits, as nearly all are.
func (r *record) plainInteger(k key) (int64, bool) {
	n, length := files.LeadingDigits(r.values[k])
	return n, length == len(r.values[k])
}

// payload is empty if the key is absent.
func (r *record) payload(k key) (model.Value, error) {
	raw := r.values[k]
	if len(bytes.TrimLeft(raw, "0123456789[],")) == 0 || raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0 {
		return model.Value(raw), nil
	}
	return parse(r, k, (*jsonfile.Reader).Payload)
}

// time reads begin or end, and reports whether it is there.
func (r *record) time(k key) (int64, bool, error) {
	if !r.has(k) {
		return 0, false, nil
	}
	if n, plain := r.plainInteger(k); plain {
		return n, true, nil
	}
	n, err := parse(r, k, (*jsonfile.Reader).Integer)
	return n, true, err
}

func missing(k key) error { return fmt.Errorf("%q is missing", keyNames[k]) }
