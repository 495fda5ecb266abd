package jsonfile

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
)

// NoteUnknownKeys records the line's unknown keys in its file, each with the key that it may stand for: one of the
// wanted keys that the line lacks. If the file [files.File.Corrects] one, the line takes it for that key.
func (l *Line) NoteUnknownKeys(file *files.File, number int, wanted KeySet) {
	if len(l.unknown) == 0 {
		return
	}
	if file != l.file {
		l.file = file
		l.meanings = map[unknownKey]Key{}
	}
	for k, value := range l.values {
		if value != nil {
			wanted &^= Keys(Key(k))
		}
	}
	for _, m := range l.unknown {
		meaning, known := l.meanings[unknownKey{string(m.name), wanted}]
		if !known {
			meaning = l.note(string(m.name), number, wanted)
			l.meanings[unknownKey{string(m.name), wanted}] = meaning
		}
		if meaning != noKey {
			l.values[meaning] = m.value
		}
	}
}

// note records an unknown key, and returns the key that it is to be read as, if any.
func (l *Line) note(name string, number int, lacking KeySet) Key {
	if isComment(name) {
		return noKey
	}
	for k, key := range l.keys {
		if lacking&Keys(Key(k)) == 0 || !words.IsNearMiss(name, key) {
			continue
		}
		if l.file.Corrects(name, key) {
			return Key(k)
		}
		l.file.Ignore(name, key, number)
		return noKey
	}
	l.file.Ignore(name, "", number)
	return noKey
}

// HasUnknownKeys reports whether the line has a key that its format does not.
func (l *Line) HasUnknownKeys() bool { return len(l.unknown) > 0 }

// HasNearMiss reports whether an unknown key is spelt much like a known one, and has one of some words as its value.
func (l *Line) HasNearMiss(k Key, values []string) bool {
	return slices.ContainsFunc(l.unknown, func(m member) bool {
		return m.value[0] == '"' && words.IsNearMiss(string(m.name), l.keys[k]) &&
			slices.Contains(values, strings.ToLower(string(unquote(m.value))))
	})
}
