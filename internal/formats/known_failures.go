package formats

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

const knownFailuresFormat = "tilecheck-known-failures/1"

// KnownFailure is one entry of a file of accepted faults.
type KnownFailure struct {
	Law     spec.Law        `json:"law"`
	Class   string          `json:"class"`
	Request json.RawMessage `json:"request"`
	Note    string          `json:"note,omitempty"`
	// Line is where the entry begins.
	Line int `json:"-"`
}

// WriteKnownFailures puts each entry on a line of its own, so that it is easy to remove.
func WriteKnownFailures(w io.Writer, entries []KnownFailure) error {
	if _, err := fmt.Fprintf(w, "{\"format\":%q}\n", knownFailuresFormat); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, entry := range entries {
		if err := encoder.Encode(entry); err != nil {
			return err
		}
	}
	return nil
}

// ReadKnownFailures hands each entry to visit, and places any error that it returns.
func ReadKnownFailures(source Source, visit func(KnownFailure) error) (err error) {
	for r := newJSONReader(source); r.more() && err == nil; {
		if r.peek() == '[' {
			err = r.list(func() error { return r.knownFailure(visit) })
		} else {
			err = r.knownFailure(visit)
		}
	}
	return err
}

// knownFailure reads an entry, or the header.
func (r *jsonReader) knownFailure(visit func(KnownFailure) error) error {
	start, isHeader := r.nextOffset(), false
	entry := KnownFailure{Line: r.source.LineAt(start)}
	err := r.object([]string{"format", "law", "class", "request", "note"}, func(key string) (err error) {
		switch {
		case r.null():
		case key == "format":
			isHeader, err = true, r.version(knownFailuresFormat)
		case key == "law":
			entry.Law, err = parsed(r, func(text string) (spec.Law, error) { return spec.Law(words.Fold(text)), nil })
		case key == "class":
			entry.Class, err = r.text()
		case key == "note":
			entry.Note, err = r.text()
		default:
			entry.Request, err = r.protocolRequest()
		}
		return err
	})
	switch entry.Class = strings.TrimSpace(entry.Class); {
	case err != nil, isHeader && entry.Law == "" && entry.Request == nil:
		return err
	case entry.Law == "":
		return r.missing(start, "law")
	case entry.Class == "":
		return r.missing(start, "class")
	case entry.Request == nil:
		return r.missing(start, "request")
	}
	if err := visit(entry); err != nil {
		return r.source.Errorf(entry.Line, "%w", err)
	}
	return nil
}

// protocolRequest reads a request as people write JSON, and returns it as the protocol does.
func (r *jsonReader) protocolRequest() (json.RawMessage, error) {
	request := map[string]any{}
	err := r.object([]string{
		"type", "op", "tiling", "order", "a", "b",
		"tile", "down", "inputs", "dim", "begin", "end", "step", "rank", "limit", "n",
	}, func(key string) (err error) {
		switch key {
		case "type", "op", "tiling", "order", "a", "b":
			request[key], err = parsed(r, func(text string) (string, error) { return words.Fold(text), nil })
		case "tile":
			request[key], err = r.tile()
		case "down":
			request[key], err = listOf(r, r.rank)
		case "inputs":
			request[key], err = listOf(r, r.rankAndText)
		default:
			request[key], err = r.integer()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(request)
}

func (r *jsonReader) rankAndText() (pair []any, err error) {
	err = r.list(func() error {
		var item any
		if len(pair) == 0 {
			item, err = r.rank()
		} else {
			item, err = r.text()
		}
		pair = append(pair, item)
		return err
	})
	return pair, err
}
