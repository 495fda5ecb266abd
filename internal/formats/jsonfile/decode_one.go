package jsonfile

import (
	"github.com/go-json-experiment/json"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// DecodeOne decodes, by its struct tags, a file that is one object of another project's format. The noun says what
// it should be, as in "an execution plan". Unknown keys are noted.
func DecodeOne[T any](source files.Source, noun string) (T, error) {
	// Most files have none, and are spared the look for them.
	if value, err := decodeOne[T](source, noun, json.RejectUnknownMembers(true)); err == nil {
		return value, nil
	}
	NoteUnknownKeys[T](source)
	return decodeOne[T](source, noun)
}

func decodeOne[T any](source files.Source, noun string, options ...json.Options) (value T, err error) {
	r := NewReader(source)
	found := false
	err = r.Each(func() error {
		if r.Peek() != '{' {
			return r.Unexpected(noun)
		}
		if found {
			return source.Errorf(r.NextLine(), "a second object begins here, but %s is one", noun)
		}
		found = true
		return r.decode(&value, options...)
	})
	if err == nil && !found {
		err = r.Errorf("the file does not hold %s", noun)
	}
	return value, err
}
