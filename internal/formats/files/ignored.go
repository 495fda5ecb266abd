package files

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Ignored collects the keys of one file that its reader does not know. A nil one collects nothing.
type Ignored struct {
	// Keys are in order of first appearance.
	Keys  []*IgnoredKey
	index map[[2]string]*IgnoredKey
}

// An IgnoredKey is one unknown key, wherever it stands.
type IgnoredKey struct {
	Name string
	// Meant, if set, is a key that is spelt much like it, and that its objects lack.
	Meant string
	// Spans are where the key stands in the text, with any quotes. Without a Meant, only the first is kept.
	Spans []Span
	// Place is where a log first has the key. A log is never in memory whole, so its keys have no spans.
	Place string
}

// A Span is a range of bytes.
type Span struct{ Begin, End int }

// Add records one appearance of a key.
func (g *Ignored) Add(name []byte, meant string, at Span) {
	if g == nil {
		return
	}
	key := g.index[[2]string{string(name), meant}]
	switch {
	case key == nil:
		g.addOnce(IgnoredKey{Name: string(name), Meant: meant, Spans: []Span{at}})
	case meant != "" && at.Begin > key.Spans[len(key.Spans)-1].Begin: // a reader may go over the text twice
		key.Spans = append(key.Spans, at)
	}
}

// addOnce records a key, unless it has been seen.
func (g *Ignored) addOnce(key IgnoredKey) {
	if g.index == nil {
		g.index = map[[2]string]*IgnoredKey{}
	}
	if id := [2]string{key.Name, key.Meant}; g.index[id] == nil {
		g.index[id] = &key
		g.Keys = append(g.Keys, &key)
	}
}

// NearMisses returns the keys that may be misspellings.
func (g *Ignored) NearMisses() []*IgnoredKey {
	if g == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(g.Keys), func(key *IgnoredKey) bool { return key.Meant == "" })
}

// IgnoredNote names the keys that were ignored, or is empty if none was.
func (s Source) IgnoredNote() string {
	const keysShown = 8
	if s.Ignored == nil || len(s.Ignored.Keys) == 0 {
		return ""
	}
	var names []string
	seen := map[string]bool{}
	for _, key := range s.Ignored.Keys {
		if !seen[key.Name] && len(names) < keysShown {
			names = append(names, fmt.Sprintf("%.40q", key.Name))
		}
		seen[key.Name] = true
	}
	return s.Name + ": unknown keys were ignored: " + words.List(names, len(seen))
}

// Suggestion asks whether a near miss is a misspelling.
func (s Source) Suggestion(key *IgnoredKey) string {
	place := key.Place
	if place == "" {
		place = fmt.Sprint("line ", s.LineAt(key.Spans[0].Begin))
	}
	return fmt.Sprintf("the key %.40q (%s) is unknown: did you mean %q?", key.Name, place, key.Meant)
}

// Corrected returns a copy of the source in which some near misses are spelt as they may have been meant.
func (s Source) Corrected(keys ...*IgnoredKey) Source {
	type correction struct {
		Span
		meant string
	}
	var corrections []correction
	for _, key := range keys {
		for _, span := range key.Spans {
			corrections = append(corrections, correction{span, key.Meant})
		}
	}
	slices.SortFunc(corrections, func(a, b correction) int { return cmp.Compare(a.Begin, b.Begin) })
	text := make([]byte, 0, len(s.Text))
	done := 0
	for _, c := range corrections {
		text = append(text, s.Text[done:c.Begin]...)
		if s.Text[c.Begin] == '"' {
			text = strconv.AppendQuote(text, c.meant)
		} else {
			text = append(text, c.meant...)
		}
		done = c.End
	}
	return Source{Name: s.Name, Text: append(text, s.Text[done:]...), HadByteOrderMark: s.HadByteOrderMark}
}

// A ValueError is an error in the value of a key.
type ValueError struct {
	Key string
	Err error
}

func (e *ValueError) Error() string { return e.Err.Error() }
func (e *ValueError) Unwrap() error { return e.Err }
