package layout

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Parse reads SHAPE:STRIDE, such as "(4,(2,2)):(1,(4,16))". A shape alone has compact strides.
// Spaces, Python's trailing commas and the underscores of CuTe's static integers are ignored.
func Parse(text string) (Layout, error) { return parseAll(text, (*parser).layout) }

// ParseTuple reads a number or a nested list of them, such as "(4,(2,2))".
func ParseTuple(text string) (Tuple, error) {
	return parseAll(text, func(p *parser) (Tuple, error) { return p.tuple(0) })
}

type parser struct{ text, rest string }

func parseAll[T any](text string, read func(*parser) (T, error)) (T, error) {
	p := &parser{text, text}
	value, err := read(p)
	p.skipSpace()
	if err == nil && p.rest != "" {
		err = p.expected("the end")
	}
	return value, err
}

func (p *parser) skipSpace() {
	const byteOrderMark = '\ufeff'
	p.rest = strings.TrimLeftFunc(p.rest, func(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark })
}

// take consumes a token if it comes next.
func (p *parser) take(token string) (found bool) {
	p.skipSpace()
	p.rest, found = strings.CutPrefix(p.rest, token)
	return found
}

// span consumes the characters that belong.
func (p *parser) span(belongs func(rune) bool) string {
	from := p.rest
	p.rest = strings.TrimLeftFunc(from, belongs)
	return from[:len(from)-len(p.rest)]
}

func (p *parser) expected(what string) error {
	found := "the end"
	if p.rest != "" {
		found = strconv.Quote(words.Clip(p.rest, 12))
	}
	column := 1 + utf8.RuneCountInString(p.text[:len(p.text)-len(p.rest)])
	return fmt.Errorf("column %d: expected %s, found %s", column, what, found)
}

func (p *parser) layout() (Layout, error) {
	shape, err := p.tuple(0)
	if err != nil {
		return Layout{}, err
	}
	if !p.take(":") {
		return Compact(shape)
	}
	stride, err := p.tuple(0)
	if err != nil {
		return Layout{}, err
	}
	return New(shape, stride)
}

func (p *parser) tuple(depth int) (Tuple, error) {
	if !p.take("(") {
		return p.number()
	}
	items, err := parseList(p, depth, p.tuple)
	return Tuple{items: items}, err
}

// parseList reads one item or more, after an opening bracket and up to the closing one.
func parseList[T any](p *parser, depth int, read func(depth int) (T, error)) ([]T, error) {
	return parseListUntil(p, ")", depth, read)
}

func parseListUntil[T any](p *parser, closing string, depth int, read func(depth int) (T, error)) (items []T, err error) {
	if depth == MaxDepth {
		return nil, errTooDeep
	}
	for {
		item, err := read(depth + 1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
		more := p.take(",")
		if p.take(closing) {
			return items, nil
		}
		if !more {
			return nil, p.expected(`"," or "` + closing + `"`)
		}
	}
}

func (p *parser) number() (Tuple, error) {
	p.take("_")
	if strings.HasPrefix(p.rest, "-") {
		return Tuple{}, p.expected("a number that is not negative")
	}
	digits := p.span(func(r rune) bool { return '0' <= r && r <= '9' })
	if digits == "" {
		return Tuple{}, p.expected(`a number or "("`)
	}
	value, err := strconv.Atoi(digits)
	if err != nil || value >= model.RankLimit {
		return Tuple{}, errOverflow
	}
	return Int(value), nil
}
