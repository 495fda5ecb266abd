// Package conformance is both ends of the protocol that lets tilecheck test an implementation in
// any language: JSON Lines on standard input and output, one reply to each request.
// [Model] answers; [Run] asks, judges the replies and shrinks what fails.
package conformance

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// maxLineBytes is the longest line that either end reads.
const maxLineBytes = 256 << 20

var errLongLine = errors.New("past the limit of 256 MiB for a line")

// Request has the keys of every type of request. A nil or empty one was not given.
type Request struct {
	Type   string         `json:"type"`
	Op     string         `json:"op,omitempty"`
	Tile   *model.Tile    `json:"tile,omitempty"`
	Tiling string         `json:"tiling,omitempty"`
	Order  string         `json:"order,omitempty"`
	Down   *model.RankSet `json:"down,omitempty"`
	Inputs []holding      `json:"inputs,omitempty"`
	Dim    *int           `json:"dim,omitempty"`
	Begin  *int           `json:"begin,omitempty"`
	End    *int           `json:"end,omitempty"`
	Step   *int           `json:"step,omitempty"`
	Rank   *model.Rank    `json:"rank,omitempty"`
	Limit  *int           `json:"limit,omitempty"`
	A      string         `json:"a,omitempty"`
	B      string         `json:"b,omitempty"`
	N      *int           `json:"n,omitempty"`
}

// Answer is the keys of a reply, apart from its id.
type Answer map[string]any

// holding is a rank and its value, written as a pair.
type holding struct {
	rank  model.Rank
	value string
}

func (h holding) MarshalJSON() ([]byte, error) { return json.Marshal([]any{h.rank, h.value}) }

func (h *holding) UnmarshalJSON(data []byte) error {
	var r reader
	*h = r.holding(value{"an input", data})
	return r.err
}

// String gives the request as JSON, without an id.
func (r Request) String() string { return string(toJSON(r)) }

func (r Request) line(id int) []byte { return fmt.Appendf(nil, `{"id":%d,%s`, id, toJSON(r)[1:]) }

// Group returns the members of a request that has a tile, and those that are down.
func (r Request) Group() model.Group {
	return model.Group{Members: *r.Tile, Down: *cmp.Or(r.Down, &model.RankSet{})}
}

// plan is how the model routes the request. One that names no tiling gets block.
func (r Request) plan() (tiling.Plan, error) {
	cut, err := tiling.Parse(cmp.Or(r.Tiling, "block"))
	return tiling.Plan{Tile: *r.Tile, Tiling: cut, Order: tiling.Order(r.Order), Down: r.Group().Down}, err
}

func (r Request) schedule() (model.Schedule, error) {
	plan, err := r.plan()
	if err != nil {
		return model.Schedule{}, err
	}
	return plan.Schedule()
}

// tilingFamily is "fanout" for "fanout:3".
func tilingFamily(name string) string {
	family, _, _ := strings.Cut(name, ":")
	return family
}

// readLine returns the next line that is not blank, in time and memory proportional to its length.
func readLine(in *bufio.Reader) ([]byte, error) { return readLineUpTo(in, maxLineBytes) }

// readLineUpTo refuses a line of more than limit bytes, not counting its newline.
func readLineUpTo(in *bufio.Reader, limit int) ([]byte, error) {
	var pieces [][]byte
	for length := 0; ; {
		piece, err := in.ReadSlice('\n')
		if length += len(bytes.TrimSuffix(piece, []byte("\n"))); length > limit {
			return nil, errLongLine
		}
		if pieces = append(pieces, bytes.Clone(piece)); errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if line := bytes.TrimSpace(bytes.TrimPrefix(bytes.Join(pieces, nil), []byte("\ufeff"))); len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
		pieces, length = nil, 0
	}
}

// toJSON is for this package's own types, which always have a JSON form.
func toJSON(value any) []byte { return must(json.Marshal(value)) }

// must is for calls whose arguments are lawful by construction.
func must[T any](value T, err error) T {
	if err != nil {
		panic("conformance: " + err.Error())
	}
	return value
}
