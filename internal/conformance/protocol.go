// Package conformance is both ends of the protocol that lets tilecheck test an implementation in
// any language: JSON Lines on standard input and output, one reply to each request.
// [Model] answers; [Run] asks, judges the replies and shrinks what fails.
package conformance

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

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

	Ranks      *int            `json:"ranks,omitempty"`
	Root       *model.Rank     `json:"root,omitempty"`
	Count      *int            `json:"count,omitempty"`
	Counts     json.RawMessage `json:"counts,omitempty"`
	InPlace    *bool           `json:"in_place,omitempty"`
	Parameters parameters      `json:"parameters,omitzero"`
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
	var r adapter.Reply
	*h = readHolding(&r, adapter.Value{Name: "an input", Text: data})
	return r.Err
}

// String gives the request as JSON, without an id.
func (r Request) String() string { return string(check.JSON(r)) }

func (r Request) line(id int) []byte { return adapter.Line(r, id) }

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

// must is for calls whose arguments are lawful by construction.
func must[T any](value T, err error) T {
	if err != nil {
		panic("conformance: " + err.Error())
	}
	return value
}
