package jsonfile

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Text reads a string.
func (r *Reader) Text() (string, error) {
	if r.Peek() != '"' {
		return "", r.Unexpected("a string")
	}
	token, err := r.decoder.ReadToken()
	if err != nil {
		return "", r.explain(err)
	}
	return token.String(), nil
}

// Parsed reads a string and hands it to a parser, placing the parser's error.
func Parsed[T any](r *Reader, parse func(string) (T, error)) (value T, err error) {
	text, err := r.Text()
	if err != nil {
		return value, err
	}
	value, err = parse(text)
	if err != nil {
		return value, r.Errorf("%w", err)
	}
	return value, nil
}

// Integer reads a whole number of 64 bits.
func (r *Reader) Integer() (int64, error) {
	if r.Peek() == '"' {
		return Parsed(r, files.ParseWhole)
	}
	if r.Peek() != '0' {
		return 0, r.Unexpected("a whole number")
	}
	value, err := r.Raw()
	if err != nil {
		return 0, err
	}
	if n, length := files.LeadingDigits(value); length == len(value) {
		return n, nil
	}
	n, err := files.ParseWhole(string(value))
	return n, r.explain(err)
}

// Rank reads a rank.
func (r *Reader) Rank() (model.Rank, error) {
	if kind := r.Peek(); kind != '0' && kind != '"' {
		return 0, r.Unexpected("a rank")
	}
	n, err := r.Integer()
	if err != nil {
		return 0, err
	}
	rank, err := files.ToRank(n)
	return rank, r.explain(err)
}

// ListOf reads a list, which is never nil, with one call of item for each element.
func ListOf[T any](r *Reader, item func() (T, error)) ([]T, error) {
	items := []T{}
	err := r.List(func() error {
		next, err := item()
		items = append(items, next)
		return err
	})
	return items, err
}

// Ints reads a list of whole numbers.
func (r *Reader) Ints() ([]int, error) {
	return ListOf(r, func() (int, error) {
		n, err := r.Integer()
		return int(n), err
	})
}

// OneOf reads one of some words, in any letter case.
func (r *Reader) OneOf(names ...string) (string, error) {
	text, err := r.Text()
	if err != nil {
		return "", err
	}
	if i := slices.Index(names, words.Fold(text)); i >= 0 {
		return names[i], nil
	}
	return "", r.Errorf("%.40q is not one of %s", text, strings.Join(names, ", "))
}

// Bool reads true or false, which may be quoted or written as 1 or 0.
func (r *Reader) Bool() (bool, error) {
	value, err := r.Raw()
	switch text := strings.ToLower(strings.Trim(string(value), `" `)); {
	case err != nil:
		return false, err
	case text == "true" || text == "1" || text == "1.0":
		return true, nil
	case text == "false" || text == "0" || text == "0.0":
		return false, nil
	}
	return false, r.Errorf("%.40q is not true or false", value)
}

// Int32 reads a number that fits 32 bits.
func (r *Reader) Int32() (int32, error) {
	n, err := r.Integer()
	if err == nil && (n < -model.MaxCount || n > model.MaxCount) {
		return 0, r.Errorf("%d is past the limit of %s", n, words.Limit(model.MaxCount))
	}
	return int32(n), err
}
