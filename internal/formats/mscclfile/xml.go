package mscclfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// xmlElement is an opening tag. Its methods keep the first error, so that a caller checks once.
type xmlElement struct {
	name       string
	attributes []xml.Attr
	line       int
	err        error
}

func (e *xmlElement) failf(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// lookup finds an attribute in any letter case.
func (e *xmlElement) lookup(name string) (value string, found bool) {
	for i := range e.attributes {
		if key := e.attributes[i].Name.Local; len(key) == len(name) && strings.EqualFold(key, name) {
			if found {
				e.failf("<%s> has %s twice", e.name, name)
			}
			value, found = e.attributes[i].Value, true
		}
	}
	return value, found
}

func (e *xmlElement) has(name string) bool {
	_, found := e.lookup(name)
	return found
}

// word returns a required attribute in lower case.
func (e *xmlElement) word(name string) string {
	value, found := e.lookup(name)
	if !found {
		e.failf("<%s> has no %s", e.name, name)
	}
	return words.Fold(value)
}

// number returns a required attribute that must lie from least to most. After an error it returns least.
func (e *xmlElement) number(name string, least, most int) int {
	n, err := files.ParseWhole(e.word(name))
	switch {
	case err != nil:
		e.failf("%s of <%s>: %w", name, e.name, err)
	case n < int64(least) || n > int64(most):
		e.failf("%s of <%s> is %d, but must be from %d to %d", name, e.name, n, least, most)
	default:
		return int(n)
	}
	return least
}

func (e *xmlElement) count(name string) int { return e.number(name, 0, model.MaxCount) }
func (e *xmlElement) flag(name string) bool { return e.number(name, 0, 1) == 1 }

// walkXML reads a document whose elements nest as levels lists, from the root down, and hold no text.
func walkXML(source files.Source, levels []string, visit func(depth int, e *xmlElement)) error {
	decoder := xml.NewDecoder(bytes.NewReader(source.Text))
	// A source is already UTF-8, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	walk := xmlWalk{levels: levels, visit: visit}
	for {
		line, _ := decoder.InputPos()
		token, err := decoder.RawToken()
		if err != nil {
			return walk.end(source, line, err)
		}
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			line += bytes.Count(text[:len(text)-len(bytes.TrimLeft(text, " \t\r\n"))], []byte("\n"))
			return source.Errorf(line, "the text %.40q is outside any tag", bytes.TrimSpace(text))
		}
		if err := walk.take(token, line); err != nil {
			return source.Errorf(line, "%w", err)
		}
	}
}

type xmlWalk struct {
	levels []string
	visit  func(depth int, e *xmlElement)
	// open holds the line of each element that has not been closed.
	open    []int
	hasRoot bool
	element xmlElement
}

func (w *xmlWalk) take(token xml.Token, line int) error {
	depth := len(w.open)
	switch tag := token.(type) {
	case xml.StartElement:
		switch {
		case depth == len(w.levels):
			return fmt.Errorf("<%.40s> is inside the <%s> of line %d, which holds nothing",
				tag.Name.Local, w.levels[depth-1], w.open[depth-1])
		case !strings.EqualFold(tag.Name.Local, w.levels[depth]):
			return fmt.Errorf("<%.40s> is where <%s> should be", tag.Name.Local, w.levels[depth])
		case depth == 0 && w.hasRoot:
			return fmt.Errorf("there is a second <%s>; a file holds one", w.levels[0])
		}
		w.open, w.hasRoot = append(w.open, line), true
		w.element = xmlElement{name: w.levels[depth], attributes: tag.Attr, line: line}
		w.visit(depth, &w.element)
		return w.element.err
	case xml.EndElement:
		if depth == 0 {
			return fmt.Errorf("</%.40s> closes nothing", tag.Name.Local)
		}
		if !strings.EqualFold(tag.Name.Local, w.levels[depth-1]) {
			return fmt.Errorf("</%.40s> comes before the <%s> of line %d is closed",
				tag.Name.Local, w.levels[depth-1], w.open[depth-1])
		}
		w.open = slices.Delete(w.open, depth-1, depth)
	}
	return nil
}

func (w *xmlWalk) end(source files.Source, line int, err error) error {
	syntax, isSyntax := errors.AsType[*xml.SyntaxError](err)
	switch depth := len(w.open); {
	case isSyntax && strings.HasPrefix(syntax.Msg, "unexpected EOF"):
		return source.Errorf(line, "the file is cut short: it ends inside a tag or a comment")
	case isSyntax:
		return source.Errorf(syntax.Line, "not XML: %.100s", syntax.Msg)
	case !errors.Is(err, io.EOF):
		return source.Errorf(line, "not XML: %.100s", err)
	case depth > 0:
		return source.Errorf(line, "the file is cut short: the <%s> of line %d is never closed",
			w.levels[depth-1], w.open[depth-1])
	case !w.hasRoot:
		return source.Errorf(line, "the file has no <%s>, so there is nothing to check", w.levels[0])
	}
	return nil
}
