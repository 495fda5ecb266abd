package jsonfile

import (
	"bytes"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
)

// KeySet holds the keys that an object had, as bits by their position in its list of keys.
type KeySet uint64

// Object calls field to read the value of each of the given keys, at most 64. It skips other keys.
func (r *Reader) Object(keys []string, field func(key string) error) error {
	var seen KeySet
	return r.eachKey(func(name []byte) error {
		position := positionOf(keys, name)
		if position < 0 {
			return r.Skip()
		}
		return r.once(&seen, keys, position, field)
	})
}

// StrictObject is [Reader.Object] for a format that refuses an unknown key, since a misspelt one would hide a fault.
// It takes "in-place" and "inPlace" for "in_place", and a null for a key that is absent.
func (r *Reader) StrictObject(keys []string, field func(key string) error) (KeySet, error) {
	var seen KeySet
	err := r.eachKey(func(spelling []byte) error {
		name := string(spelling)
		position := slices.Index(keys, name)
		if position < 0 {
			position = slices.IndexFunc(keys, func(key string) bool { return words.Squeeze(key) == words.Squeeze(name) })
		}
		switch {
		case position < 0 && isComment(name):
			return r.Skip()
		case position < 0:
			return r.Errorf("the key %.40q is not one of %s", name, strings.Join(keys, ", "))
		case r.Null():
			return nil
		}
		return r.once(&seen, keys, position, field)
	})
	return seen, err
}

func isComment(key string) bool {
	return words.Squeeze(key) == "comment" || strings.HasPrefix(key, "_") || strings.HasPrefix(key, "$")
}

// eachKey calls value to read the value of each key of an object. The name is valid until the next read.
func (r *Reader) eachKey(value func(name []byte) error) error {
	return r.nested('{', '}', "an object", func() error {
		quoted, err := r.Raw()
		if err != nil {
			return err
		}
		r.lastKey = files.Span{Begin: r.Offset() - len(quoted), End: r.Offset()}
		name := quoted[1 : len(quoted)-1]
		if bytes.ContainsAny(name, `\ `) {
			name, _ = jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
			name = bytes.TrimSpace(name)
		}
		return value(name)
	})
}

// once reads the value of a key, unless the object has had that key in another spelling.
func (r *Reader) once(seen *KeySet, keys []string, position int, field func(key string) error) error {
	if *seen&(1<<position) != 0 {
		return r.Errorf("the key %q is repeated", keys[position])
	}
	*seen |= 1 << position
	return field(keys[position])
}

// Skip passes over the next value.
func (r *Reader) Skip() error { return r.explain(r.decoder.SkipValue()) }

// DeclaredFormat returns the "format" of the source's first JSON object, if that is one of tilecheck's own.
func DeclaredFormat(source files.Source) string {
	if !bytes.Contains(source.Text, []byte("tilecheck-")) {
		return ""
	}
	r, format := NewReader(source), ""
	_ = r.Object([]string{"format"}, func(string) error { // the file's own reader reports errors
		format, _ = r.Text()
		return io.EOF
	})
	return format
}

// FirstKeys yields the keys of the source's first object, which may be in a list. If the source does not
// start with a well-formed object, the last thing yielded is an error.
func FirstKeys(source files.Source) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		r := NewReader(source)
		if r.Peek() == '[' {
			_, _ = r.decoder.ReadToken() // it has been seen to be a bracket
		}
		stopped := false
		err := r.eachKey(func(name []byte) error {
			stopped = !yield(string(name), nil)
			if stopped {
				return io.EOF
			}
			return r.Skip()
		})
		if err != nil && !stopped {
			yield("", err)
		}
	}
}
