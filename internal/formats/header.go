package formats

import (
	"cmp"
	"errors"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Header is what a file, or the flags that override it, says of who takes part and in what.
// A nil or empty field is not stated.
type Header struct {
	Members model.Members
	Down    *model.RankSet
	Op      model.Op
	// Entries is the root alone, or several entries. Empty but not nil, it says there is no root.
	Entries []model.Rank
}

// headerKeys are the keys that readHeaderKey takes.
var headerKeys = []string{"tile", "ranks", "down", "op", "root", "ingress", "entries"}

func (r *jsonReader) readHeaderKey(h *Header, key string) (err error) {
	if key != "root" && key != "ingress" && r.null() {
		return nil
	}
	switch key {
	case "tile", "ranks":
		members, err := r.members(key)
		if err == nil && h.Members != nil && !sameMembers(h.Members, members) {
			return r.errorf(`"tile" and "ranks" give different members`)
		}
		if h.Members == nil || key == "tile" {
			h.Members = members
		}
		return err
	case "down":
		down, err := r.rankSet()
		h.Down = &down
		return err
	case "op":
		h.Op, err = parsed(r, model.ParseOp)
		return err
	}
	entries, err := r.entries(key)
	if err == nil && h.Entries != nil && !slices.Equal(h.Entries, entries) {
		return r.errorf(`"root", "ingress" and "entries" disagree; give one of them`)
	}
	h.Entries = entries
	return err
}

func (r *jsonReader) entries(key string) ([]model.Rank, error) {
	if key == "entries" {
		return listOf(r, r.rank)
	}
	if r.null() {
		return []model.Rank{}, nil
	}
	root, err := r.rank()
	return []model.Rank{root}, err
}

func (r *jsonReader) rankSet() (model.RankSet, error) {
	if r.peek() == '"' {
		return parsed(r, model.ParseRanks)
	}
	ranks, err := listOf(r, r.rank)
	return model.Ranks(ranks...), err
}

func (r *jsonReader) members(key string) (model.Members, error) {
	switch {
	case key == "tile":
		return r.tile()
	case r.peek() == '[':
		ranks, err := listOf(r, r.rank)
		if err != nil {
			return nil, err
		}
		members, err := model.List(ranks...)
		return members, r.explain(err)
	}
	count, err := r.integer()
	if err != nil {
		return nil, err
	}
	members, err := countedMembers(int(count))
	return members, r.explain(err)
}

func (r *jsonReader) tile() (tile model.Tile, err error) {
	switch r.peek() {
	case '"':
		return parsed(r, model.ParseTile)
	case '[', '0':
		value, err := r.raw()
		if err != nil {
			return tile, err
		}
		tile, err = model.ParseTile(string(value))
		return tile, r.explain(err)
	}
	var offset model.Rank
	var sizes, strides []int
	begin := r.nextOffset()
	err = r.object([]string{"offset", "sizes", "strides"}, func(key string) (err error) {
		switch key {
		case "offset":
			offset, err = r.rank()
		case "sizes":
			sizes, err = r.ints()
		default:
			strides, err = r.ints()
		}
		return err
	})
	if err != nil {
		return tile, err
	}
	if sizes == nil {
		return tile, r.missing(begin, "sizes")
	}
	if strides == nil {
		tile, err = model.RowMajor(sizes...)
		strides = tile.Strides()
	}
	if err == nil {
		tile, err = model.NewTile(offset, sizes, strides)
	}
	if err != nil {
		return tile, r.errorf("the tile is refused: %w", err)
	}
	return tile, nil
}

// resolve lets flags override the header and fills in the defaults: no rank down, a broadcast, and
// the first live member as the root. The schedule that it returns has no steps.
func (h Header) resolve(flags Header) (model.Schedule, error) {
	s := model.Schedule{Op: cmp.Or(flags.Op, h.Op, model.Broadcast), Entries: h.Entries}
	if s.Members = flags.Members; s.Members == nil {
		s.Members = h.Members
	}
	if s.Members == nil {
		return s, errors.New(`the members are not given: use --ranks or --tile, or in JSON "ranks" or "tile"`)
	}
	if down := cmp.Or(flags.Down, h.Down); down != nil {
		s.Down = *down
	}
	if err := s.Validate(); err != nil {
		return s, err
	}
	if flags.Entries != nil {
		s.Entries = flags.Entries
	}
	if first, ok := s.FirstLive(); ok && s.Entries == nil {
		s.Entries = []model.Rank{first}
	}
	return s, nil
}
