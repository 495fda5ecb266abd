package conformance

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// A value is a part of a reply, with the name to blame it by. Its text is nil if it is missing.
type value struct {
	name string
	text jsontext.Value
}

func (v value) given() bool { return v.text != nil && v.text.Kind() != 'n' }

type object map[string]jsontext.Value

func (o object) get(key string) value { return value{`"` + key + `"`, o[key]} }

// A reader takes a reply apart strictly: nothing that is missing, null or of another type becomes a zero.
// It keeps the first complaint, so callers read all that they need and then look at err once.
type reader struct {
	object
	err error
}

func parseReply(line []byte) (*reader, error) {
	if jsontext.Value(line).Kind() != '{' {
		return nil, errors.New("the reply is not a JSON object; print anything else to standard error")
	}
	var r reader
	if err := jsonv2.Unmarshal(line, &r.object); err != nil {
		return nil, fmt.Errorf("the reply is not JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return &r, nil
}

func (r *reader) complain(v value, want string) {
	switch {
	case r.err != nil:
	case v.text == nil:
		r.err = fmt.Errorf("%s is missing", v.name)
	default:
		r.err = fmt.Errorf("%s has %s where %s belongs", v.name, words.Clip(string(v.text), 40), want)
	}
}

func (r *reader) decode(v value, target any, want string) {
	if !v.given() || jsonv2.Unmarshal(v.text, target) != nil {
		r.complain(v, want)
	}
}

func (r *reader) text(v value) (text string) {
	r.decode(v, &text, "a string")
	return text
}

// whole also takes 3.0 and 1e3, which is how some languages write integers.
func (r *reader) whole(v value) int {
	if n, err := strconv.Atoi(string(v.text)); err == nil {
		return n
	}
	_, exponent, _ := strings.Cut(strings.ToLower(string(v.text)), "e")
	if v.text.Kind() == '0' && len(v.text) < 64 && len(exponent) < 4 {
		if n, ok := new(big.Rat).SetString(string(v.text)); ok && n.IsInt() && n.Num().IsInt64() {
			return int(n.Num().Int64())
		}
	}
	r.complain(v, "a whole number of 64 bits")
	return 0
}

func (r *reader) rank(v value) model.Rank { return model.Rank(r.whole(v)) }

func listOf[T any](r *reader, v value, item func(value) T) []T {
	var texts []jsontext.Value
	r.decode(v, &texts, "a list")
	items := make([]T, len(texts))
	for i, text := range texts {
		items[i] = item(value{v.name, text})
	}
	return items
}

func (r *reader) pair(v value, want string) (first, second value) {
	var texts [2]jsontext.Value
	r.decode(v, &texts, want)
	return value{v.name, texts[0]}, value{v.name, texts[1]}
}

// steps is where the time goes, so the usual spelling is tried in one call. That would read null as 0.
func (r *reader) steps(v value) []model.Step {
	var pairs [][2]model.Rank
	if bytes.Contains(v.text, []byte("null")) || jsonv2.Unmarshal(v.text, &pairs) != nil {
		return listOf(r, v, r.step)
	}
	steps := make([]model.Step, len(pairs))
	for i, pair := range pairs {
		steps[i] = model.Step{From: pair[0], To: pair[1]}
	}
	return steps
}

func (r *reader) step(v value) model.Step {
	if v.text.Kind() == '{' {
		var keys object
		r.decode(v, &keys, "a step")
		return model.Step{From: r.rank(keys.get("from")), To: r.rank(keys.get("to"))}
	}
	from, to := r.pair(v, "a pair [from, to]")
	return model.Step{From: r.rank(from), To: r.rank(to)}
}

func (r *reader) holding(v value) holding {
	rank, text := r.pair(v, `a pair [rank, "value"]`)
	return holding{r.rank(rank), r.text(text)}
}

// tile returns an error for a well-formed tile that is not lawful, such as one with a size of 0.
func (r *reader) tile(v value) (model.Tile, error) {
	var keys object
	r.decode(v, &keys, "an object")
	offset := r.rank(keys.get("offset"))
	return model.NewTile(offset, listOf(r, keys.get("sizes"), r.whole), listOf(r, keys.get("strides"), r.whole))
}

// reason is the text of "error" or "panic", whatever its type.
func reason(v value) string {
	text := string(v.text)
	_ = jsonv2.Unmarshal(v.text, &text) // what is not a string is shown as JSON
	return words.Clip(text, 300)
}
