package jsonfile

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// HeaderKeys are the keys that [Reader.HeaderKey] takes.
var HeaderKeys = []string{"tile", "ranks", "down", "op", "root", "ingress", "entries"}

// HeaderKey reads the value of one of [HeaderKeys] into h.
func (r *Reader) HeaderKey(h *files.Header, key string) (err error) {
	if key != "root" && key != "ingress" && r.Null() {
		return nil
	}
	switch key {
	case "tile", "ranks":
		members, err := r.Members(key)
		if err == nil && h.Members != nil && !files.SameMembers(h.Members, members) {
			return r.Errorf(`"tile" and "ranks" give different members`)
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
		h.Op, err = Parsed(r, model.ParseOp)
		return err
	}
	entries, err := r.entries(key)
	if err == nil && h.Entries != nil && !slices.Equal(h.Entries, entries) {
		return r.Errorf(`"root", "ingress" and "entries" disagree; give one of them`)
	}
	h.Entries = entries
	return err
}

func (r *Reader) entries(key string) ([]model.Rank, error) {
	if key == "entries" {
		return ListOf(r, r.Rank)
	}
	if r.Null() {
		return []model.Rank{}, nil
	}
	root, err := r.Rank()
	return []model.Rank{root}, err
}

func (r *Reader) rankSet() (model.RankSet, error) {
	if r.Peek() == '"' {
		return Parsed(r, model.ParseRanks)
	}
	ranks, err := ListOf(r, r.Rank)
	return model.Ranks(ranks...), err
}

// Members reads the value of the key "tile" or "ranks".
func (r *Reader) Members(key string) (model.Members, error) {
	switch {
	case key == "tile":
		return r.Tile()
	case r.Peek() == '[':
		ranks, err := ListOf(r, r.Rank)
		if err != nil {
			return nil, err
		}
		members, err := model.List(ranks...)
		return members, r.explain(err)
	}
	count, err := r.Integer()
	if err != nil {
		return nil, err
	}
	members, err := files.CountedMembers(int(count))
	return members, r.explain(err)
}

// Tile reads a tile as text, as a list of sizes, or as an object.
func (r *Reader) Tile() (tile model.Tile, err error) {
	switch r.Peek() {
	case '"':
		return Parsed(r, model.ParseTile)
	case '[', '0':
		value, err := r.Raw()
		if err != nil {
			return tile, err
		}
		tile, err = model.ParseTile(string(value))
		return tile, r.explain(err)
	}
	var offset model.Rank
	var sizes, strides []int
	begin := r.NextOffset()
	err = r.NotingObject([]string{"offset", "sizes", "strides"}, func(key string) (err error) {
		switch key {
		case "offset":
			offset, err = r.Rank()
		case "sizes":
			sizes, err = r.Ints()
		default:
			strides, err = r.Ints()
		}
		return err
	})
	if err != nil {
		return tile, err
	}
	if sizes == nil {
		return tile, r.Missing(begin, "sizes")
	}
	if strides == nil {
		tile, err = model.RowMajor(sizes...)
		strides = tile.Strides()
	}
	if err == nil {
		tile, err = model.NewTile(offset, sizes, strides)
	}
	if err != nil {
		return tile, r.Errorf("the tile is refused: %w", err)
	}
	return tile, nil
}
