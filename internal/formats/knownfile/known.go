// Package knownfile reads and writes the faults that a team has accepted for now.
package knownfile

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

const knownFailuresFormat = "tilecheck-known-failures/1"

// Entry is one entry of a file of accepted faults.
type Entry struct {
	Law     spec.Law        `json:"law"`
	Class   string          `json:"class"`
	Request json.RawMessage `json:"request"`
	Note    string          `json:"note,omitempty"`
	// Line is where the entry begins.
	Line int `json:"-"`
}

// Read hands each entry to visit, and places any error that it returns.
func Read(source files.Source, visit func(Entry) error) error {
	r := jsonfile.NewReader(source)
	return r.Each(func() error { return readEntry(r, visit) })
}

// readEntry reads an entry, or the header.
func readEntry(r *jsonfile.Reader, visit func(Entry) error) error {
	start, isHeader := r.NextOffset(), false
	entry := Entry{Line: r.NextLine()}
	err := r.NotingObject([]string{"format", "law", "class", "request", "note"}, func(key string) (err error) {
		switch {
		case r.Null():
		case key == "format":
			isHeader, err = true, r.Version(knownFailuresFormat)
		case key == "law":
			entry.Law, err = jsonfile.Parsed(r, func(text string) (spec.Law, error) { return spec.Law(words.Fold(text)), nil })
		case key == "class":
			entry.Class, err = r.Text()
		case key == "note":
			entry.Note, err = r.Text()
		default:
			entry.Request, err = readRequest(r)
		}
		return err
	})
	entry.Class = strings.TrimSpace(entry.Class)
	switch {
	case err != nil, isHeader && entry.Law == "" && entry.Request == nil:
		return err
	case entry.Law == "":
		return r.Missing(start, "law")
	case entry.Class == "":
		return r.Missing(start, "class")
	case entry.Request == nil:
		return r.Missing(start, "request")
	}
	if err := visit(entry); err != nil {
		return r.Source.Errorf(entry.Line, "%w", err)
	}
	return nil
}

// readRequest reads a request as people write JSON, and returns it as the protocol does.
func readRequest(r *jsonfile.Reader) (json.RawMessage, error) {
	if isLibraryCase(r) {
		text, err := r.Raw()
		return json.RawMessage(slices.Clone(text)), err
	}
	request, err := r.Fields([]string{
		"type", "op", "tiling", "order", "a", "b",
		"tile", "down", "inputs", "dim", "begin", "end", "step", "rank", "limit", "n",
	}, func(key string) (any, error) {
		switch key {
		case "type", "op", "tiling", "order", "a", "b":
			text, err := r.Text()
			return words.Fold(text), err
		case "tile":
			return r.Tile()
		case "down":
			return jsonfile.ListOf(r, r.Rank)
		case "inputs":
			return jsonfile.ListOf(r, func() ([]any, error) { return readInput(r) })
		}
		return r.Integer()
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(request)
}

// isLibraryCase looks ahead for the key "call", which no request of the protocol has. Such a request is a call
// on a real library, and is left for that library's driver to read.
func isLibraryCase(r *jsonfile.Reader) bool {
	for key, err := range jsonfile.FirstKeys(files.Source{Text: r.Source.Text[r.NextOffset():]}) {
		if err == nil && words.Fold(key) == "call" {
			return true
		}
	}
	return false
}

func readInput(r *jsonfile.Reader) (pair []any, err error) {
	err = r.List(func() error {
		var item any
		if len(pair) == 0 {
			item, err = r.Rank()
		} else {
			item, err = r.Text()
		}
		pair = append(pair, item)
		return err
	})
	return pair, err
}
