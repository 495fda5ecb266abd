package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
)

// Explain rewords an error of [json.Unmarshal] or [Line.Scan] without Go's types.
func Explain(err error) error {
	var wrong *json.SemanticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the JSON is cut short")
	case errors.Is(err, errNoObject), errors.Is(err, errTrailing):
		return err
	case errors.As(err, &wrong) && wrong.JSONPointer == "":
		return errNoObject
	case errors.As(err, &wrong):
		return fmt.Errorf("%.80q has a value of the wrong kind", strings.TrimPrefix(string(wrong.JSONPointer), "/"))
	}
	return errors.New("it is not JSON: " + strings.TrimPrefix(err.Error(), "jsontext: "))
}

// WithoutPlace takes off the file and the line that an error of a [Reader] starts with.
func WithoutPlace(err error) error {
	if inValue, ok := errors.AsType[*files.ValueError](err); ok {
		return WithoutPlace(inValue.Err)
	}
	if cause := errors.Unwrap(err); cause != nil {
		return cause
	}
	return err
}

var trailingComma = regexp.MustCompile(`^,\s*[]}]`)

// explain turns the decoder's error into the user's terms.
func (r *Reader) explain(err error) error {
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		return r.Source.Errorf(r.Source.LineAt(len(bytes.TrimRight(r.Source.Text, " \t\r\n"))), "the JSON ends early")
	case !isSyntax:
		return r.Errorf("%w", err)
	}
	line := r.Source.LineAt(r.Start + int(syntax.ByteOffset))
	if errors.Is(err, jsontext.ErrDuplicateName) {
		return r.Source.Errorf(line, "the key %.40q is repeated", syntax.JSONPointer.LastToken())
	}
	if trailingComma.Match(r.Source.Text[min(r.Start+int(syntax.ByteOffset), len(r.Source.Text)):]) {
		return r.Source.Errorf(line, "not JSON: a comma follows the last item")
	}
	return r.Source.Errorf(line, "not JSON: %w", syntax.Err)
}
