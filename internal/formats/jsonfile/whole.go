package jsonfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
)

// Whole is an integer in a tagged struct. As in the other formats, it may be quoted or written as 4.0.
type Whole int64

// UnmarshalJSON reads the integer, and takes null for 0.
func (w *Whole) UnmarshalJSON(value []byte) error {
	if string(value) == "null" {
		return nil
	}
	return decodeWhole(value, w)
}

// Or returns the integer, or another if it is absent.
func (w *Whole) Or(otherwise int64) int64 {
	if w == nil {
		return otherwise
	}
	return int64(*w)
}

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
