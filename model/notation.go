package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ParseTile reads a tile typed as SIZES[:STRIDES][+OFFSET]. "2x4" is row-major from rank 0, and
// "2x2:8x2+1" holds ranks 1, 3, 9 and 11. "2,4", "[2, 4]", "2X4" and "host=2,gpu=4" all mean "2x4",
// and "[]" has no dimensions.
func ParseTile(text string) (Tile, error) {
	body, offsetText, hasOffset := strings.Cut(text, "+")
	sizesText, stridesText, hasStrides := strings.Cut(body, ":")
	sizes, names, err := parseDims(sizesText)
	strides, offset := rowMajorStrides(sizes), 0
	if err == nil && hasStrides {
		strides, _, err = parseDims(stridesText)
	}
	if err == nil && hasOffset {
		offset, err = parseInt(offsetText)
	}
	if err != nil {
		return Tile{}, err
	}
	t, err := NewTile(Rank(offset), sizes, strides)
	t.names = names
	return t, err
}

// An x separates dimensions only after a digit, so that a dimension may be named x.
var timesSign = regexp.MustCompile(`(\d)\s*[xX×*]`)

func parseDims(text string) (values []int, names []string, err error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, nil, errors.New("a tile is typed SIZES[:STRIDES][+OFFSET], such as 2x4 or 2x2:8x2+1")
	}
	if brackets := text[:1] + text[len(text)-1:]; brackets == "[]" || brackets == "()" {
		text = strings.TrimRight(text[1:len(text)-1], ", ")
		if text == "" {
			return nil, nil, nil
		}
	}
	for item := range strings.SplitSeq(timesSign.ReplaceAllString(text, "$1,"), ",") {
		name, number, named := strings.Cut(item, "=")
		if !named {
			name, number = "", item
		}
		name = strings.TrimSpace(name)
		if name != "" && slices.Contains(names, name) {
			return nil, nil, fmt.Errorf("two dimensions are named %q", name)
		}
		value, err := parseInt(number)
		if err != nil {
			return nil, nil, err
		}
		values, names = append(values, value), append(names, name)
		if len(values) > MaxDims {
			return nil, nil, fmt.Errorf("the dimensions are past the limit of %d", MaxDims)
		}
	}
	return values, names, nil
}

func parseInt(text string) (int, error) {
	value, err := strconv.Atoi(strings.TrimSpace(text))
	if errors.Is(err, strconv.ErrRange) {
		return 0, errOverflow
	}
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return value, nil
}

// Slice applies a selection typed as DIM=BEGIN:END[:STEP] or DIM=INDEX. DIM is a dimension's number
// or the name that [ParseTile] read for it. BEGIN and END may be left empty.
func (t Tile) Slice(selection string) (Tile, error) {
	name, rangeText, ok := strings.Cut(selection, "=")
	parts := strings.Split(rangeText, ":")
	name = strings.TrimSpace(name)
	if !ok || name == "" || len(parts) > 3 {
		return Tile{}, errors.New("a selection is typed DIM=BEGIN:END[:STEP] or DIM=INDEX")
	}
	dim, err := strconv.Atoi(name)
	if err != nil {
		dim = slices.Index(t.names, name)
	}
	if dim < 0 || dim >= len(t.sizes) {
		return Tile{}, fmt.Errorf("%v has no dimension %q", t, name)
	}
	bounds := []int{0, t.sizes[dim], 1}
	for i, part := range parts {
		if part == "" && len(parts) > 1 {
			continue
		}
		bounds[i], err = parseInt(part)
		if err != nil {
			return Tile{}, err
		}
	}
	if len(parts) == 1 {
		return t.FixDim(dim, bounds[0])
	}
	return t.Select(dim, bounds[0], bounds[1], bounds[2])
}

// String writes the shortest form that [ParseTile] reads back, without names.
func (t Tile) String() string {
	text := cmp.Or(joinDims(t.sizes), "[]")
	if !slices.Equal(t.strides, rowMajorStrides(t.sizes)) {
		text += ":" + joinDims(t.strides)
	}
	if t.offset != 0 {
		text += fmt.Sprint("+", t.offset)
	}
	return text
}

func joinDims(values []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", "x")
}

type tileJSON struct {
	Offset  Rank  `json:"offset"`
	Sizes   []int `json:"sizes"`
	Strides []int `json:"strides"`
}

// MarshalJSON writes {"offset", "sizes", "strides"}.
func (t Tile) MarshalJSON() ([]byte, error) {
	return json.Marshal(tileJSON{t.offset, t.Sizes(), t.Strides()})
}

// UnmarshalJSON reads what [Tile.MarshalJSON] writes. Strides default to row-major.
func (t *Tile) UnmarshalJSON(data []byte) (err error) {
	var fields tileJSON
	if err := json.Unmarshal(data, &fields); err != nil {
		return err
	}
	if fields.Sizes == nil {
		return errors.New(`the tile has no "sizes"`)
	}
	if fields.Strides == nil {
		fields.Strides = rowMajorStrides(fields.Sizes)
	}
	*t, err = NewTile(fields.Offset, fields.Sizes, fields.Strides)
	return err
}

// MarshalJSON writes the ranks as an ascending list.
func (s RankSet) MarshalJSON() ([]byte, error) {
	return json.Marshal(slices.AppendSeq([]Rank{}, s.All()))
}

// UnmarshalJSON reads a list of ranks.
func (s *RankSet) UnmarshalJSON(data []byte) error {
	var ranks []Rank
	err := json.Unmarshal(data, &ranks)
	*s = Ranks(ranks...)
	return err
}

// MarshalJSON writes [from, to].
func (s Step) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, "[%d,%d]", s.From, s.To), nil }

// UnmarshalJSON reads [from, to].
func (s *Step) UnmarshalJSON(data []byte) error {
	var ends []*Rank
	if err := json.Unmarshal(data, &ends); err != nil || len(ends) != 2 || slices.Contains(ends, nil) {
		return fmt.Errorf("%.40s is not a step: a step is [from, to]", data)
	}
	*s = Step{*ends[0], *ends[1]}
	return nil
}
