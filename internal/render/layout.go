package render

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
)

// Layout describes the value of a layout expression.
type Layout struct {
	// Notes go above the description, one to a paragraph.
	Notes []string
	// Claim, if set, goes below it.
	Claim *Claim
	// Refused is the call that a claim answers, where the operation is refused and so has no value.
	Refused *layout.Call

	value     layout.Value
	tile      *model.Tile // set if the layout stands for a tile, whose ranks are shown instead of offsets
	start     int         // the tile's root
	result    string
	layout    *layout.Layout // nil for a number or a coordinate
	padded    *layout.Padded
	collision *layout.Collision
	undecided error
}

// Claim is the verdict on an answer that the user expects.
type Claim struct {
	Answer string `json:"answer"`
	Right  bool   `json:"right"`
	Why    string `json:"why,omitempty"`
}

// Value returns what is described.
func (d Layout) Value() layout.Value { return d.value }

// NewLayout finds out what there is to say of a value, from its modes.
func NewLayout(value layout.Value) Layout {
	d := Layout{value: value}
	switch value := value.(type) {
	case layout.Tuple:
		return Layout{value: value, result: value.String()}
	case layout.Padded:
		d.padded, d.layout = &value, new(value.Layout())
	case layout.Layout:
		d.layout = &value
	}
	d.result = d.layout.String()
	d.collision, d.undecided = d.layout.Collision()
	return d
}

// NewTileLayout describes a tile as a layout.
func NewTileLayout(tile model.Tile) Layout {
	d := NewLayout(layout.FromTile(tile))
	d.tile, d.start = &tile, int(tile.Root())
	d.Notes = []string{fmt.Sprintf("the tile %v is rank %d plus the layout", tile, d.start)}
	return d
}

// Decided reports whether it is known if the layout is injective.
func (d Layout) Decided() bool { return d.undecided == nil }

// WriteText writes the value, its properties and the grid of its offsets.
func (d Layout) WriteText(w io.Writer) error {
	var p page
	for _, note := range d.Notes {
		p.wrap("", note)
	}
	if d.result != "" {
		p.wrap("", d.result)
	}
	if d.layout != nil {
		for _, fact := range d.facts() {
			p.wrap(fmt.Sprintf("%-11s", fact.name), fact.value)
		}
		if d.padded != nil {
			p.wrap("padding    ", d.padding()+" (marked *)")
		}
		p.gap()
		d.drawGrid(&p)
	}
	if d.Claim != nil {
		p.gap()
		p.wrap("", d.Claim.verdict())
	}
	_, err := io.WriteString(w, p.String())
	return err
}

func (d Layout) facts() []fact {
	return []fact{
		{"size", words.Number(d.layout.Size())}, {"cosize", words.Number(d.layout.Cosize())},
		{"injective", d.injectivity()}, {"dense", d.density()},
	}
}

func (c Claim) verdict() string {
	if c.Right {
		return "HOLDS: " + c.Answer + " is right"
	}
	return "VIOLATED: " + c.Answer + " is wrong: " + c.Why
}

func (d Layout) injectivity() string {
	switch c := d.collision; {
	case d.undecided != nil:
		return "cannot tell: " + d.undecided.Error()
	case c != nil:
		return fmt.Sprintf("no: the coordinates %v and %v both give offset %d", c.First, c.Second, c.Offset)
	}
	return "yes"
}

func (d Layout) density() string {
	switch gap, found := d.layout.FirstGap(); {
	case !found:
		return "yes"
	case d.tile != nil:
		return fmt.Sprintf("no: rank %d is not a member", d.start+gap)
	default:
		return fmt.Sprintf("no: nothing gives offset %d", gap)
	}
}

func (d Layout) padding() string {
	matrix := d.padded.Matrix()
	return fmt.Sprintf("%v in tiles of %v is stored as %v, with %s of padding", matrix, d.padded.Tile(),
		d.padded.Shape(), words.Count(d.layout.Size()-matrix.Rows*matrix.Cols, "element"))
}

type layoutJSON struct {
	Result    string         `json:"result"`
	Start     int            `json:"start,omitempty"`
	Size      int            `json:"size"`
	Cosize    int            `json:"cosize"`
	Injective *bool          `json:"injective"` // null for "cannot tell"
	Collision *collisionJSON `json:"collision,omitempty"`
	Dense     bool           `json:"dense"`
	Gap       int            `json:"gap,omitempty"`
	Offsets   []int          `json:"offsets,omitempty"`
	Notes     []string       `json:"notes,omitempty"`
	Claim     *Claim         `json:"expected,omitempty"`
}

// valueJSON is a number or a coordinate, or nothing where the operation is refused.
type valueJSON struct {
	Result string   `json:"result,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	Claim  *Claim   `json:"expected,omitempty"`
}

type collisionJSON struct {
	First  string `json:"first"`
	Second string `json:"second"`
	Offset int    `json:"offset"`
}

// WriteJSON writes one object. Its offsets are the layout's own, without the start, and are listed up
// to [layout.MaxListed].
func (d Layout) WriteJSON(w io.Writer) error {
	if d.layout == nil {
		return json.NewEncoder(w).Encode(valueJSON{Result: d.result, Notes: d.Notes, Claim: d.Claim})
	}
	gap, hasGap := d.layout.FirstGap()
	out := layoutJSON{Result: d.result, Start: d.start, Size: d.layout.Size(), Cosize: d.layout.Cosize(),
		Dense: !hasGap, Gap: gap, Notes: d.Notes, Claim: d.Claim}
	if d.Decided() {
		out.Injective = new(d.collision == nil)
	}
	if c := d.collision; c != nil {
		out.Collision = &collisionJSON{c.First.String(), c.Second.String(), c.Offset}
	}
	if out.Size <= layout.MaxListed {
		out.Offsets = slices.Collect(d.layout.Offsets())
	}
	return json.NewEncoder(w).Encode(out)
}
