package jsonfile

import (
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// DecodeEach decodes each JSON object of a file into a new T, by its struct tags, and hands it to
// visit. The objects follow one another or are in a list. An error from visit gets the object's line.
func DecodeEach[T any](source files.Source, format string, visit func(T) error) error {
	r, found := NewReader(source), false
	one := func() error {
		begin := r.NextOffset()
		if r.Peek() != '{' {
			return r.Unexpected("an object of the format " + format)
		}
		// The version comes first: a later one may not fit T.
		if err := NewReaderAt(source, begin).needFormat(format); err != nil {
			return err
		}
		var value T
		if err := r.decode(&value); err != nil {
			return err
		}
		if err := visit(value); err != nil {
			return source.Errorf(source.LineAt(begin), "%w", err)
		}
		found = true
		return nil
	}
	if err := r.Each(one); err != nil {
		return err
	}
	if !found {
		return r.Errorf("the file holds no object of the format %s", format)
	}
	return nil
}

func (r *Reader) needFormat(want string) error {
	begin, found := r.NextOffset(), false
	err := r.Object([]string{"format"}, func(string) error {
		got, err := r.Text()
		found = true
		if err == nil && !strings.EqualFold(strings.TrimSpace(got), want) {
			return r.Errorf("the format is %.40q, but %q is needed here", got, want)
		}
		return err
	})
	if err == nil && !found {
		return r.Source.Errorf(r.Source.LineAt(begin), `"format" is missing, but %q is needed here`, want)
	}
	return err
}

func (r *Reader) decode(target any, options ...json.Options) error {
	err := json.UnmarshalDecode(r.decoder, target, json.JoinOptions(options...), json.MatchCaseInsensitiveNames(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(
			json.UnmarshalFunc(decodeWhole[int]), json.UnmarshalFunc(decodeWhole[int64]),
			json.UnmarshalFunc(decodeWhole[uint64]), json.UnmarshalFunc(decodeWhole[model.Rank]))))
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return r.explain(err)
	}
	cause := semantic.Err
	if cause == nil {
		cause = errors.New("it is not " + kindName(semantic.GoType))
	}
	key := semantic.JSONPointer.LastToken()
	line := r.Source.LineAt(r.Start + int(semantic.ByteOffset))
	return &files.ValueError{Key: key, Err: r.Source.Errorf(line, "%.40q: %w", key, cause)}
}

func kindName(of reflect.Type) string {
	switch {
	case of == nil:
		return "what belongs here"
	case of.Kind() == reflect.String:
		return "a string"
	case of.Kind() == reflect.Bool:
		return "true or false"
	case of.Kind() == reflect.Slice:
		return "a list"
	}
	return "an object"
}

// decodeWhole takes a whole number, quoted or with a fraction of zero.
func decodeWhole[N ~int | ~int64 | ~uint64](value []byte, target *N) error {
	text := string(value)
	if jsontext.Value(value).Kind() == '"' {
		text = strings.TrimSpace(text[1 : len(text)-1])
	}
	// A seed takes all 64 bits.
	if n, err := strconv.ParseUint(strings.TrimSuffix(text, ".0"), 10, 64); err == nil && N(n) >= 0 {
		*target = N(n)
		return nil
	}
	n, err := files.ParseWhole(text)
	*target = N(n)
	if err == nil && n < 0 && *target > 0 {
		return errors.New(text + " is negative")
	}
	return err
}
