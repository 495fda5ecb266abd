package adapter

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// A Value is a part of a reply, with the name to blame it by. Its Text is nil if it is missing.
type Value struct {
	Name string
	Text jsontext.Value
}

// Given reports whether the value is there, and is not null.
func (v Value) Given() bool { return v.Text != nil && v.Text.Kind() != 'n' }

type object map[string]jsontext.Value

// Get returns the value of a key.
func (o object) Get(key string) Value { return Value{`"` + key + `"`, o[key]} }

// A Reply takes a reply apart strictly: nothing that is missing, null or of another type becomes a zero.
// It keeps the first complaint, so callers read all that they need and then look at Err once.
type Reply struct {
	object
	Err error
}

// parseReply refuses a line that is no JSON object.
func parseReply(line []byte) (*Reply, error) {
	if jsontext.Value(line).Kind() != '{' {
		return nil, errors.New("the reply is not a JSON object; print anything else to standard error")
	}
	var r Reply
	if err := jsonv2.Unmarshal(line, &r.object); err != nil {
		return nil, fmt.Errorf("the reply is not JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return &r, nil
}

// Complain records that a value is missing or is not what was wanted, unless there is an earlier complaint.
func (r *Reply) Complain(v Value, want string) {
	switch {
	case r.Err != nil:
	case v.Text == nil:
		r.Err = fmt.Errorf("%s is missing", v.Name)
	default:
		r.Err = fmt.Errorf("%s has %s where %s belongs", v.Name, words.Clip(string(v.Text), 40), want)
	}
}

// Decode reads a value into target. Want says what it should be, for a complaint.
func (r *Reply) Decode(v Value, target any, want string) {
	if !v.Given() || jsonv2.Unmarshal(v.Text, target) != nil {
		r.Complain(v, want)
	}
}

// Text reads a string.
func (r *Reply) Text(v Value) (text string) {
	r.Decode(v, &text, "a string")
	return text
}

// Flag reads true or false. A value that is not given is false.
func (r *Reply) Flag(v Value) (flag bool) {
	if v.Given() {
		r.Decode(v, &flag, "true or false")
	}
	return flag
}

// Whole also takes 3.0 and 1e3, which is how some languages write integers.
func (r *Reply) Whole(v Value) int {
	if n, err := strconv.Atoi(string(v.Text)); err == nil {
		return n
	}
	_, exponent, _ := strings.Cut(strings.ToLower(string(v.Text)), "e")
	if v.Text.Kind() == '0' && len(v.Text) < 64 && len(exponent) < 4 {
		if n, ok := new(big.Rat).SetString(string(v.Text)); ok && n.IsInt() && n.Num().IsInt64() {
			return int(n.Num().Int64())
		}
	}
	r.Complain(v, "a whole number of 64 bits")
	return 0
}

// Rank reads a whole number as a rank.
func (r *Reply) Rank(v Value) model.Rank { return model.Rank(r.Whole(v)) }

// ListOf reads a list, with one call of item for each element.
func ListOf[T any](r *Reply, v Value, item func(Value) T) []T {
	var texts []jsontext.Value
	r.Decode(v, &texts, "a list")
	items := make([]T, len(texts))
	for i, text := range texts {
		items[i] = item(Value{v.Name, text})
	}
	return items
}

// Pair reads a list of two values.
func (r *Reply) Pair(v Value, want string) (first, second Value) {
	var texts [2]jsontext.Value
	r.Decode(v, &texts, want)
	return Value{v.Name, texts[0]}, Value{v.Name, texts[1]}
}

// Steps is where the time goes, so the usual spelling is tried in one call. That would read null as 0.
func (r *Reply) Steps(v Value) []model.Step {
	var pairs [][2]model.Rank
	if bytes.Contains(v.Text, []byte("null")) || jsonv2.Unmarshal(v.Text, &pairs) != nil {
		return ListOf(r, v, r.step)
	}
	steps := make([]model.Step, len(pairs))
	for i, pair := range pairs {
		steps[i] = model.Step{From: pair[0], To: pair[1]}
	}
	return steps
}

func (r *Reply) step(v Value) model.Step {
	if v.Text.Kind() == '{' {
		var keys object
		r.Decode(v, &keys, "a step")
		return model.Step{From: r.Rank(keys.Get("from")), To: r.Rank(keys.Get("to"))}
	}
	from, to := r.Pair(v, "a pair [from, to]")
	return model.Step{From: r.Rank(from), To: r.Rank(to)}
}

// Tile returns an error for a well-formed tile that is not lawful, such as one with a size of 0.
func (r *Reply) Tile(v Value) (model.Tile, error) {
	var keys object
	r.Decode(v, &keys, "an object")
	offset := r.Rank(keys.Get("offset"))
	return model.NewTile(offset, ListOf(r, keys.Get("sizes"), r.Whole), ListOf(r, keys.Get("strides"), r.Whole))
}

// Reason is the text of "error" or "panic", whatever its type.
func Reason(v Value) string {
	text := string(v.Text)
	_ = jsonv2.Unmarshal(v.Text, &text) // what is not a string is shown as JSON
	return words.Clip(text, 300)
}

// OneOf reads one of some strings.
func (r *Reply) OneOf(v Value, choices ...string) string {
	choice := r.Text(v)
	if !slices.Contains(choices, choice) {
		r.Complain(v, "one of "+strings.Join(choices, ", "))
	}
	return choice
}

// Unsupported reports whether the reply declines the request.
func (r *Reply) Unsupported() bool { return string(r.object["unsupported"]) == "true" }

// Refusal returns the reason that the reply gives for refusing the request, if it does refuse.
func (r *Reply) Refusal() (why string, refused bool) {
	return Reason(r.Get("error")), r.Get("error").Given()
}
