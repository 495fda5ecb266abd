package mscclfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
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
	obstacles  obstacles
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
	text := e.word(name)
	if n, err := strconv.Atoi(text); err == nil && n >= least && n <= most && (len(text) == 1 || text[0] > '0' || text == "-1") {
		return n // nearly every number is so plain that all readers agree on it
	}
	n, err := files.ParseWhole(text)
	switch {
	case err != nil:
		e.failf("%s of <%s>: %w", name, e.name, err)
	case n < int64(least) || n > int64(most):
		e.failf("%s of <%s> is %d, but must be from %d to %d", name, e.name, n, least, most)
	default:
		if read, _ := readAsC(text); read != n {
			e.obstaclef(everyRuntime, "%s is %.40q, which is read as %d", name, text, read)
		}
		return int(n)
	}
	return least
}

func (e *xmlElement) count(name string) int { return e.number(name, 0, model.MaxCount) }
func (e *xmlElement) flag(name string) bool { return e.number(name, 0, 1) == 1 }

// walkXML reads a document whose elements nest as levels lists, from the root down, and hold no text.
// Like the runtimes, it skips an unknown element with all that it holds. It adds to found what they could not read.
func walkXML(source files.Source, levels []string, found obstacles, visit func(depth int, e *xmlElement)) error {
	decoder := xml.NewDecoder(bytes.NewReader(source.Text))
	// A source is already UTF-8, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	walk := xmlWalk{levels: levels, visit: visit, obstacles: found, ignored: source.Ignored}
	for {
		line, _ := decoder.InputPos()
		begin := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if err != nil {
			return walk.end(source, line, err)
		}
		if text, ok := token.(xml.CharData); ok && len(bytes.TrimSpace(text)) > 0 {
			line += bytes.Count(text[:len(text)-len(bytes.TrimLeft(text, " \t\r\n"))], []byte("\n"))
			return source.Errorf(line, "the text %.40q is outside any tag", bytes.TrimSpace(text))
		}
		walk.checkSyntax(token, source.Text[begin:decoder.InputOffset()], line)
		if err := walk.take(token, line, begin); err != nil {
			return source.Errorf(line, "%w", err)
		}
	}
}

type xmlWalk struct {
	levels []string
	visit  func(depth int, e *xmlElement)
	// open holds each element that has not been closed. The last skipped of them are unknown, or inside one that is.
	open    []openTag
	skipped int
	hasRoot bool
	element xmlElement

	obstacles obstacles
	ignored   *files.Ignored
	// places holds where the attributes of the latest opening tag are.
	places []attributePlace
}

type openTag struct {
	name string
	line int
}

func (t openTag) String() string { return fmt.Sprintf("the <%.40s> of line %d", t.name, t.line) }

// take reads a token that begins at some line and offset.
func (w *xmlWalk) take(token xml.Token, line, offset int) error {
	switch tag := token.(type) {
	case xml.StartElement:
		return w.enter(tag, line, offset)
	case xml.EndElement:
		return w.leave(tag, line)
	}
	return nil
}

func (w *xmlWalk) enter(tag xml.StartElement, line, offset int) error {
	depth := len(w.open)
	name := tag.Name.Local
	level := slices.IndexFunc(w.levels, func(known string) bool { return strings.EqualFold(known, name) })
	switch {
	case w.skipped == 0 && depth == len(w.levels):
		return fmt.Errorf("<%.40s> is inside %v, which holds nothing", name, w.open[depth-1])
	case w.skipped > 0 || level < 0 && depth > 0:
		if w.skipped == 0 {
			w.ignored.Add([]byte("<"+name+">"), "", files.Span{Begin: offset, End: offset})
		}
		w.skipped++
		w.open = append(w.open, openTag{name, line})
		return nil
	case level != depth:
		return fmt.Errorf("<%.40s> is where <%s> should be", name, w.levels[depth])
	case depth == 0 && w.hasRoot:
		return fmt.Errorf("there is a second <%s>; a file holds one", w.levels[0])
	}
	w.open = append(w.open, openTag{name, line})
	w.hasRoot = true
	w.element = xmlElement{name: w.levels[depth], attributes: tag.Attr, line: line, obstacles: w.obstacles}
	if name != w.levels[depth] || tag.Name.Space != "" {
		w.element.obstaclef(everyRuntime, "<%.40s> must be spelt <%s>", qualified(tag.Name), w.levels[depth])
	}
	w.checkNames(&w.element, offset)
	w.visit(depth, &w.element)
	return w.element.err
}

func (w *xmlWalk) leave(tag xml.EndElement, line int) error {
	if len(w.open) == 0 {
		return fmt.Errorf("</%.40s> closes nothing", tag.Name.Local)
	}
	last := w.open[len(w.open)-1]
	if !strings.EqualFold(tag.Name.Local, last.name) {
		return fmt.Errorf("</%.40s> comes before %v is closed", tag.Name.Local, last)
	}
	if tag.Name.Local != last.name {
		w.obstacles.add(everyRuntime, line, fmt.Sprintf("</%.40s> must be spelt </%.40s>", tag.Name.Local, last.name))
	}
	w.open = w.open[:len(w.open)-1]
	w.skipped = max(0, w.skipped-1)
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
		return source.Errorf(line, "the file is cut short: %v is never closed", w.open[depth-1])
	case !w.hasRoot:
		return source.Errorf(line, "the file has no <%s>, so there is nothing to check", w.levels[0])
	}
	return nil
}
