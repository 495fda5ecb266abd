package jsonfile

import (
	"bytes"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// Payload reads any value, and spells it so that equal values are equal text: no spaces, keys in
// order, no needless escapes, and whole numbers as plain digits, exactly, whatever their size.
func (r *Reader) Payload() (model.Value, error) {
	raw, err := r.Raw()
	if err != nil {
		return "", err
	}
	if isCanonical(raw) {
		return model.Value(raw), nil
	}
	return model.Value(appendCanonical(nil, jsontext.NewDecoder(bytes.NewBuffer(raw)))), nil
}

// isCanonical is true of the usual values, which need no respelling: digits, lists of them, and plain strings.
func isCanonical(raw []byte) bool {
	return len(bytes.TrimLeft(raw, "0123456789[],")) == 0 || raw[0] == '"' && bytes.IndexByte(raw, '\\') < 0
}

// appendCanonical respells the next value of JSON that is known to be valid.
func appendCanonical(out []byte, in *jsontext.Decoder) []byte {
	token, _ := in.ReadToken()
	switch token.Kind() {
	case '"':
		out, _ = jsontext.AppendQuote(out, token.String())
		return out
	case '0':
		return append(out, canonicalNumber(token.String())...)
	case '[':
		for out = append(out, '['); in.PeekKind() != ']'; {
			out = appendCanonical(out, in)
			if in.PeekKind() != ']' {
				out = append(out, ',')
			}
		}
		_, _ = in.ReadToken()
		return append(out, ']')
	case '{':
		var members [][]byte
		for in.PeekKind() != '}' {
			members = append(members, appendCanonical(append(appendCanonical(nil, in), ':'), in))
		}
		_, _ = in.ReadToken()
		slices.SortFunc(members, bytes.Compare)
		return append(append(append(out, '{'), bytes.Join(members, []byte(","))...), '}')
	}
	return append(out, token.String()...)
}

// canonicalNumber writes a fraction as the shortest text of the same float64.
func canonicalNumber(text string) string {
	if !strings.ContainsAny(text, ".eE") && text != "-0" {
		return text
	}
	if files.Decimal.MatchString(text) {
		if n, ok := new(big.Rat).SetString(text); ok && n.IsInt() {
			return n.Num().String()
		}
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		if short := strconv.FormatFloat(x, 'g', -1, 64); strings.ContainsAny(short, ".e") {
			return short
		}
	}
	return text
}

// UnquotedNumber reads "5" as 5, which is how many JSON writers keep 64 bits whole.
func UnquotedNumber(value model.Value) model.Value {
	if len(value) < 3 || value[0] != '"' {
		return value
	}
	if text := strings.TrimSpace(string(value[1 : len(value)-1])); files.Decimal.MatchString(text) {
		if n, ok := new(big.Rat).SetString(text); ok && n.IsInt() {
			return model.Value(n.Num().String())
		}
	}
	return value
}
