package formats

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/model"
)

// jsonReader reads JSON values one at a time, as people write them: keys in any letter case, and
// whole numbers quoted or with a fraction of zero. Its errors name the line.
type jsonReader struct {
	source  Source
	start   int // where the JSON begins in the source
	decoder *jsontext.Decoder
}

func newJSONReader(source Source) *jsonReader { return newJSONReaderAt(source, source.preamble()) }

func newJSONReaderAt(source Source, start int) *jsonReader {
	return &jsonReader{source, start, jsontext.NewDecoder(bytes.NewBuffer(source.Text[start:]))}
}

// offset is where the last value that was read ends.
func (r *jsonReader) offset() int { return r.start + int(r.decoder.InputOffset()) }

// nextOffset is where the next value begins.
func (r *jsonReader) nextOffset() int {
	return len(r.source.Text) - len(bytes.TrimLeft(r.source.Text[r.offset():], " \t\r\n,:"))
}

// errorf blames the value that was just read.
func (r *jsonReader) errorf(format string, args ...any) error {
	return r.source.Errorf(r.source.LineAt(r.offset()), format, args...)
}

// explain turns the decoder's error into the user's terms.
func (r *jsonReader) explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return r.source.Errorf(r.source.LineAt(len(bytes.TrimRight(r.source.Text, " \t\r\n"))), "the JSON ends early")
	case !isSyntax:
		return r.errorf("%w", err)
	}
	line := r.source.LineAt(r.start + int(syntax.ByteOffset))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return r.source.Errorf(line, "the key %.40q is repeated", syntax.JSONPointer.LastToken())
	}
	return r.source.Errorf(line, "not JSON: %w", syntax.Err)
}

func (r *jsonReader) peek() jsontext.Kind { return r.decoder.PeekKind() }

// more reports whether another top-level value follows.
func (r *jsonReader) more() bool { return len(bytes.TrimSpace(r.source.Text[r.offset():])) > 0 }

// raw returns the next value's text, which is valid until the next read.
func (r *jsonReader) raw() (jsontext.Value, error) {
	value, err := r.decoder.ReadValue()
	return value, r.explain(err)
}

// null reads a null if one comes next.
func (r *jsonReader) null() bool {
	if r.peek() != 'n' {
		return false
	}
	_, err := r.decoder.ReadToken()
	return err == nil
}

// unexpected reads the next value and says what it should have been.
func (r *jsonReader) unexpected(want string) error {
	value, err := r.raw()
	if err != nil {
		return err
	}
	return r.errorf("%.40s is not %s", strings.Join(strings.Fields(string(value[:min(len(value), 200)])), " "), want)
}

// nested calls item until the array or object that comes next ends.
func (r *jsonReader) nested(open, end jsontext.Kind, want string, item func() error) error {
	if r.peek() != open {
		return r.unexpected(want)
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return r.explain(err)
	}
	for r.peek() != end {
		if err := item(); err != nil {
			return err
		}
	}
	_, err := r.decoder.ReadToken()
	return r.explain(err)
}

// list calls item to read each element.
func (r *jsonReader) list(item func() error) error { return r.nested('[', ']', "a list", item) }

// object calls field to read the value of each of the given keys, at most 64, and skips other keys.
func (r *jsonReader) object(keys []string, field func(key string) error) error {
	var seen uint64
	return r.nested('{', '}', "an object", func() error {
		name, err := r.raw()
		if err != nil {
			return err
		}
		if name = name[1 : len(name)-1]; bytes.ContainsAny(name, `\ `) {
			name, _ = jsontext.AppendUnquote(nil, `"`+string(name)+`"`) // the decoder has checked it
			name = bytes.TrimSpace(name)
		}
		i := slices.IndexFunc(keys, func(key string) bool {
			return len(key) == len(name) && strings.EqualFold(key, string(name))
		})
		if i < 0 {
			return r.explain(r.decoder.SkipValue())
		}
		if seen&(1<<i) != 0 {
			return r.errorf("the key %q is repeated", keys[i])
		}
		seen |= 1 << i
		return field(keys[i])
	})
}

func (r *jsonReader) text() (string, error) {
	if r.peek() != '"' {
		return "", r.unexpected("a string")
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return "", r.explain(err)
	}
	return token.String(), nil
}

// parsed reads a string and hands it to a parser, placing the parser's error.
func parsed[T any](r *jsonReader, parse func(string) (T, error)) (value T, err error) {
	text, err := r.text()
	if err != nil {
		return value, err
	}
	if value, err = parse(text); err != nil {
		return value, r.errorf("%w", err)
	}
	return value, nil
}

func (r *jsonReader) integer() (int64, error) {
	if r.peek() == '"' {
		return parsed(r, parseWhole)
	}
	if r.peek() != '0' {
		return 0, r.unexpected("a whole number")
	}
	value, err := r.raw()
	if err != nil {
		return 0, err
	}
	if n, length := leadingDigits(value); length == len(value) {
		return n, nil
	}
	n, err := parseWhole(string(value))
	return n, r.explain(err)
}

// leadingDigits reads up to 18 digits, which cannot reach the limit on a rank.
func leadingDigits(text []byte) (n int64, length int) {
	for ; length < min(len(text), 18) && text[length]-'0' <= 9; length++ {
		n = n*10 + int64(text[length]-'0')
	}
	return n, length
}

func (r *jsonReader) rank() (model.Rank, error) {
	if kind := r.peek(); kind != '0' && kind != '"' {
		return 0, r.unexpected("a rank")
	}
	n, err := r.integer()
	if err != nil {
		return 0, err
	}
	rank, err := toRank(n)
	return rank, r.explain(err)
}

// listOf reads a list, which is never nil, with one call of item for each element.
func listOf[T any](r *jsonReader, item func() (T, error)) ([]T, error) {
	items := []T{}
	err := r.list(func() error {
		next, err := item()
		items = append(items, next)
		return err
	})
	return items, err
}

func (r *jsonReader) ints() ([]int, error) {
	return listOf(r, func() (int, error) {
		n, err := r.integer()
		return int(n), err
	})
}

// version reads a "format" value, and refuses another of tilecheck's formats or a later version.
func (r *jsonReader) version(want string) error {
	value, err := r.raw()
	if got := strings.Trim(string(value), `"`); err == nil && strings.HasPrefix(got, "tilecheck-") && got != want {
		return r.errorf("the format is %.40q, but %q is needed here", got, want)
	}
	return err
}

// missing blames an object, which began at offset, for a key that it lacks.
func (r *jsonReader) missing(offset int, key string) error {
	return r.source.Errorf(r.source.LineAt(offset), "%q is missing", key)
}
