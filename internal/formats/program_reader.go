package formats

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

type programReader struct {
	*jsonReader
	// line is the line at the offset counted, so that numbering every step reads the text once.
	line, counted int
}

func (r *programReader) nextLine() int {
	next := r.nextOffset()
	r.line, r.counted = r.line+bytes.Count(r.source.Text[r.counted:next], []byte("\n")), next
	return r.line
}

// keySet holds the keys that an object had, as bits by their position in its list of keys.
type keySet uint32

// fields is like object, but refuses an unknown key: a misspelt "lend" would hide a race. It takes
// "in-place" and "inPlace" for "in_place", and a null for a key that is absent.
func (r *programReader) fields(keys []string, field func(key string) error) (seen keySet, err error) {
	err = r.nested('{', '}', "an object", func() error {
		name, err := r.text()
		if err != nil {
			return err
		}
		i := slices.Index(keys, name)
		if i < 0 {
			i = slices.IndexFunc(keys, func(key string) bool { return words.Squeeze(key) == words.Squeeze(name) })
		}
		switch {
		case i < 0 && (words.Squeeze(name) == "comment" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, "$")):
			_, err = r.raw()
			return err
		case i < 0:
			return r.errorf("the key %.40q is not one of %s", name, strings.Join(keys, ", "))
		case r.null():
			return nil
		case seen&(1<<i) != 0:
			return r.errorf("the key %q is repeated", keys[i])
		}
		seen |= 1 << i
		return field(keys[i])
	})
	return seen, err
}

func (r *programReader) flag() (bool, error) {
	value, err := r.raw()
	switch text := strings.ToLower(strings.Trim(string(value), `" `)); {
	case err != nil:
		return false, err
	case text == "true" || text == "1" || text == "1.0":
		return true, nil
	case text == "false" || text == "0" || text == "0.0":
		return false, nil
	}
	return false, r.errorf("%.40q is not true or false", value)
}

// small reads a number that fits 32 bits.
func (r *programReader) small() (int32, error) {
	n, err := r.integer()
	if err == nil && (n < -model.MaxCount || n > model.MaxCount) {
		return 0, r.errorf("%d is past the limit of 2^31 - 1", n)
	}
	return int32(n), err
}
