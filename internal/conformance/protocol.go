// Package conformance is both ends of the protocol that lets tilecheck test an implementation in
// any language: JSON Lines on standard input and output, one reply to each request.
package conformance

import (
	"github.com/tilecheck/tilecheck/model"
)

// maxLineBytes is the longest line that either end reads.
const maxLineBytes = 256 << 20

// request has the keys of every type of request. A nil one was not given.
type request struct {
	Type   string        `json:"type"`
	Tile   *model.Tile   `json:"tile"`
	Tiling string        `json:"tiling"`
	Order  string        `json:"order"`
	Down   model.RankSet `json:"down"`
	Dim    *int          `json:"dim"`
	Begin  *int          `json:"begin"`
	End    *int          `json:"end"`
	Step   *int          `json:"step"`
	Rank   *model.Rank   `json:"rank"`
	Limit  *int          `json:"limit"`
}
