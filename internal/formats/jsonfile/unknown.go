package jsonfile

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
)

// alternatives are keys that say the same thing, so that an object which has one lacks none.
var alternatives = [][]string{{"tile", "ranks"}, {"root", "ingress", "entries"}}

// writtenForPeople are keys that tilecheck's own files have, though no reader needs them.
var writtenForPeople = []string{"tiling", "order", "message"}

// NotingObject is [Reader.Object] for a format that skips unknown keys, but tells the user. It records them
// in the source's [files.Ignored].
func (r *Reader) NotingObject(keys []string, field func(key string) error) error {
	return r.NotingObjectIf(keys, field, func() bool { return true })
}

// Fields is [Reader.NotingObject] for an object that is handed on as JSON. It returns the value of each known key.
func (r *Reader) Fields(keys []string, value func(key string) (any, error)) (map[string]any, error) {
	fields := map[string]any{}
	err := r.NotingObject(keys, func(key string) (err error) {
		fields[key], err = value(key)
		return err
	})
	return fields, err
}

// NotingObjectIf is [Reader.NotingObject] for an object that may turn out to be of another kind.
// Nothing is recorded unless, once it is read, it passes a test.
func (r *Reader) NotingObjectIf(keys []string, field func(key string) error, test func() bool) error {
	var seen KeySet
	first := len(r.skipped) // those before it are of the objects around this one
	defer func() {
		r.skipped = r.skipped[:first]
	}()
	err := r.eachKey(func(name []byte) error {
		position := positionOf(keys, name)
		if position < 0 && r.byTags {
			position = slices.IndexFunc(keys, func(key string) bool { return words.Squeeze(key) == words.Squeeze(string(name)) })
		}
		if position < 0 {
			r.skipped = append(r.skipped, r.lastKey)
			return r.Skip()
		}
		if err := r.once(&seen, keys, position, field); err != nil {
			return &files.ValueError{Key: keys[position], Err: err}
		}
		return nil
	})
	if err != nil || r.Source.Ignored == nil || !test() {
		return err
	}
	for _, span := range r.skipped[first:] {
		name := r.Source.Text[span.Begin+1 : span.End-1]
		if known := r.recognise(name, keys, seen); !known.silent {
			r.Source.Ignored.Add(name, known.meant, span)
		}
	}
	return nil
}

// guess is what an unknown key is taken for.
type guess struct {
	meant  string
	silent bool
}

// guessed is where an unknown key stands: in which kind of object, and beside which keys.
type guessed struct {
	name string
	kind kind
	seen KeySet
}

// kind tells lists of keys apart, more cheaply than by all their keys.
type kind struct {
	first, last string
	count       int
}

// recognise remembers its answers, since a log may have the same unknown keys on each of a million lines.
func (r *Reader) recognise(spelling []byte, keys []string, seen KeySet) guess {
	of := kind{keys[0], keys[len(keys)-1], len(keys)}
	if known, ok := r.guesses[guessed{string(spelling), of, seen}]; ok {
		return known
	}
	name := string(spelling)
	has := func(key string) bool {
		position := slices.Index(keys, key)
		return position >= 0 && seen&(1<<position) != 0
	}
	known := guess{silent: isComment(name) || slices.Contains(writtenForPeople, words.Fold(name))}
	for _, key := range keys {
		stated := has(key) || slices.ContainsFunc(alternatives, func(same []string) bool {
			return slices.Contains(same, key) && slices.ContainsFunc(same, has)
		})
		if !stated && words.IsNearMiss(name, key) {
			known.meant = key
			break
		}
	}
	if r.guesses == nil {
		r.guesses = map[guessed]guess{}
	}
	r.guesses[guessed{name, of, seen}] = known
	return known
}

func positionOf(keys []string, name []byte) int {
	return slices.IndexFunc(keys, func(key string) bool {
		return len(key) == len(name) && (key == string(name) || strings.EqualFold(key, string(name)))
	})
}
