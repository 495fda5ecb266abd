package jsonfile

import "github.com/tilecheck/tilecheck/internal/formats/files"

// DecodeOne decodes, by its struct tags, a file that is one object of another project's format. The noun says what
// it should be, as in "an execution plan". Unknown keys are noted.
func DecodeOne[T any](source files.Source, noun string) (value T, err error) {
	NoteUnknownKeys[T](source)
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
		return r.decode(&value)
	})
	if err == nil && !found {
		err = r.Errorf("the file does not hold %s", noun)
	}
	return value, err
}
