package jsonfile

import (
	"reflect"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// NoteUnknownKeys records the keys, at any depth, that decoding a file's objects into a T would skip.
func NoteUnknownKeys[T any](source files.Source) {
	w := tagWalk{Reader: NewReader(source), structs: map[reflect.Type]*tagged{}}
	w.byTags = true
	_ = w.Each(func() error { return w.value(reflect.TypeFor[T]()) }) // decoding says what is wrong
}

// tagWalk goes through JSON and the Go type that would hold it, side by side.
type tagWalk struct {
	*Reader
	structs map[reflect.Type]*tagged
}

// tagged is the keys that a struct's tags name, and the type of each.
type tagged struct {
	keys  []string
	types map[string]reflect.Type
}

func (w tagWalk) value(of reflect.Type) error {
	switch kind := of.Kind(); {
	case kind == reflect.Pointer:
		return w.value(of.Elem())
	case kind == reflect.Slice && w.Peek() == '[':
		return w.List(func() error { return w.value(of.Elem()) })
	case kind == reflect.Struct && w.Peek() == '{':
		if fields := w.tagsOf(of); fields.keys != nil {
			return w.NotingObject(fields.keys, func(key string) error { return w.value(fields.types[key]) })
		}
	}
	return w.Skip()
}

func (w tagWalk) tagsOf(of reflect.Type) *tagged {
	if fields := w.structs[of]; fields != nil {
		return fields
	}
	fields := &tagged{types: map[string]reflect.Type{}}
	for _, field := range reflect.VisibleFields(of) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			fields.keys = append(fields.keys, name)
			fields.types[name] = field.Type
		}
	}
	w.structs[of] = fields
	return fields
}
