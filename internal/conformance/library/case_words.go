package library

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

func (c Case) String() string {
	text := fmt.Sprintf("%v on %s", c.Function, words.Count(c.Tile.Len(), "rank"))
	if c.strided() {
		text += fmt.Sprintf(" (world ranks %v)", c.Members())
	}
	text = strings.Join(append([]string{text}, c.details()...), ", ")
	switch {
	case c.Overlaps:
		return fmt.Sprintf("%s, in flight with %v", text, c.Then)
	case c.Then != nil:
		return fmt.Sprintf("%s, followed by %v", text, c.Then)
	}
	return text
}

func (c Case) details() (details []string) {
	say := func(when bool, parts ...any) {
		if when {
			details = append(details, fmt.Sprint(parts...))
		}
	}
	counts := scaled(c.Chunks, c.Count)
	matrix := len(counts) > c.Tile.Len()
	say(c.Topology != nil, c.Topology)
	say(c.Function.Row().Rooted(), "root ", c.Root)
	say(matrix, "send counts ", slices.Collect(slices.Chunk(counts, c.Tile.Len())))
	say(c.Function.Varies && !matrix, "counts ", counts)
	say(!c.Function.Varies && !c.Function.Barrier(), "count ", c.Count)
	say(c.Type.Name != "", c.Type.Name)
	say(c.Operator != Sum, c.Operator)
	say(c.Extreme, "extreme values")
	say(c.Scattered, "blocks last first with gaps")
	say(c.InPlace, "in place")
	say(c.Recording, "non-commutative operator")
	say(len(c.SendViews) > 0, "send views ", c.SendViews)
	say(len(c.ReceiveViews) > 0 && !c.oneBuffer(), "receive views ", c.ReceiveViews)
	say(len(c.ReceiveViews) > 0 && c.oneBuffer(), "views ", c.ReceiveViews)
	say(c.Stacked, "stacked")
	say(c.Async, "async_op")
	say(c.Ignored != "", c.Ignored, " for ignored arguments")
	say(c.Algorithm != "", c.Algorithm)
	if c.Late != nil {
		say(true, "rank ", *c.Late, " late")
	}
	return details
}
