package library

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

const (
	// MaxRanks is the most ranks that are launched. The driver has the same limit.
	MaxRanks = 64
	// maxElements is the longest buffer whose elements all get values of their own.
	maxElements = 3 << 17
)

// Case is one call of one collective. Ranks in it, but for the tile's, are ranks of the communicator.
type Case struct {
	Function Function `json:"call"`
	// Tile lists the communicator's members, as ranks of the whole job.
	Tile model.Tile `json:"tile"`
	Root int        `json:"root"`
	// Count is the number of elements in a chunk. Without Chunks, a block is one chunk.
	Count int `json:"count"`
	// Chunks is the size of each rank's block; for an all-to-all, of each pair's, sender by sender.
	Chunks []int `json:"chunks,omitempty"`
	// Scattered lays the blocks out last first, with gaps between them.
	Scattered bool `json:"scattered,omitempty"`
	InPlace   bool `json:"in_place,omitempty"`
	// Recording picks the operator that records its order, rather than the sum.
	Recording bool `json:"non_commutative,omitempty"`
}

// ParseCase reads a counterexample from a report, and refuses a call that none of the functions allows.
func ParseCase(text string, functions []Function) (Case, error) {
	var c Case
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return Case{}, err
	}
	if c.Function.Name == "" {
		return Case{}, errors.New(`"call" is missing`)
	}
	i := slices.IndexFunc(functions, func(f Function) bool { return f.Name == c.Function.Name })
	if i < 0 {
		return Case{}, fmt.Errorf("%.40q is not a collective such as %v", c.Function.Name, functions[0])
	}
	c.Function = functions[i]
	return c, c.validate()
}

func (c Case) validate() error {
	f, n := c.Function, c.Tile.Len()
	outOfRange := func(amount int) bool { return amount < 0 || amount > maxElements }
	switch {
	case n > MaxRanks || c.worldSize() > MaxRanks:
		return fmt.Errorf("the tile is past the limit of %d ranks", MaxRanks)
	case c.Root < 0 || c.Root >= n || (c.Root > 0 && !f.Op.Rooted()):
		return fmt.Errorf("%v on %s cannot have root %d", f, words.Count(n, "rank"), c.Root)
	case len(c.Chunks) != f.amounts(n):
		return fmt.Errorf(`%v on %s takes %s in "chunks"`, f, words.Count(n, "rank"), words.Count(f.amounts(n), "number"))
	case outOfRange(c.Count) || slices.ContainsFunc(c.Chunks, outOfRange) ||
		c.MostChunks()*max(c.Count, 1) > maxElements:
		return fmt.Errorf("a count is negative, or a buffer is past the limit of %s", words.Count(maxElements, "element"))
	case c.Recording && !f.Op.Combines(), c.Scattered && !f.takesOffsets(), c.InPlace && f.Row().OneBuffer():
		return fmt.Errorf("%v has no such form", f)
	case c.InPlace && f.Op.Pairwise() && !c.symmetric():
		return errors.New("in place, each pair must send as much as it receives")
	}
	return nil
}

// amounts is how many block sizes a call on n ranks takes.
func (f Function) amounts(n int) int {
	switch {
	case !f.Varies:
		return 0
	case f.Op.Pairwise():
		return n * n
	}
	return n
}

func (c Case) symmetric() bool {
	for rank := range c.Tile.Len() {
		if !slices.Equal(c.sendBlocks(rank), c.receiveBlocks(rank)) {
			return false
		}
	}
	return true
}

// worldSize is the fewest ranks that can run the case.
func (c Case) worldSize() int { return int(slices.Max(slices.Collect(c.Tile.All()))) + 1 }

func (c Case) chunksAt(i int) int {
	if c.Chunks == nil {
		return 1
	}
	return c.Chunks[i]
}

// sendBlocks and receiveBlocks give the size, in chunks, of each block of a rank's buffer.
func (c Case) sendBlocks(rank int) []int {
	return c.blocks(c.Function.Row().Input, rank, func(peer int) int { return rank*c.Tile.Len() + peer })
}

func (c Case) receiveBlocks(rank int) []int {
	return c.blocks(c.Function.Row().Output, rank, func(peer int) int { return peer*c.Tile.Len() + rank })
}

func (c Case) blocks(shape collective.Buffer, rank int, pair func(peer int) int) []int {
	switch shape.Blocks {
	case collective.Whole:
		return []int{1}
	case collective.Own:
		return []int{c.chunksAt(rank)}
	}
	blocks := make([]int, c.Tile.Len())
	for peer := range blocks {
		if shape.Blocks == collective.Pairs {
			blocks[peer] = c.chunksAt(pair(peer))
		} else {
			blocks[peer] = c.chunksAt(peer)
		}
	}
	return blocks
}

// MostChunks is the size of the largest buffer.
func (c Case) MostChunks() int {
	most := 0
	for rank := range c.Tile.Len() {
		most = max(most, sum(c.sendBlocks(rank)), sum(c.receiveBlocks(rank)))
	}
	return most
}

func sum(numbers []int) (total int) {
	for _, n := range numbers {
		total += n
	}
	return total
}

// strided reports whether the communicator is other than the first ranks of the world, in order.
func (c Case) strided() bool { return c.Tile.Root() != 0 || !c.Tile.Consecutive() }

func (c Case) json() json.RawMessage {
	data, _ := json.Marshal(c) // every field has a JSON form
	return bytes.TrimSpace(data)
}

func (c Case) String() string {
	text := fmt.Sprintf("%v on %s", c.Function, words.Count(c.Tile.Len(), "rank"))
	if c.strided() {
		text += fmt.Sprintf(" (world ranks %v)", slices.Collect(c.Tile.All()))
	}
	if c.Function.Op.Rooted() {
		text += fmt.Sprint(", root ", c.Root)
	}
	switch counts := scaled(c.Chunks, c.Count); {
	case len(counts) > c.Tile.Len():
		text += fmt.Sprint(", send counts ", slices.Collect(slices.Chunk(counts, c.Tile.Len())))
	case c.Function.Varies:
		text += fmt.Sprint(", counts ", counts)
	default:
		text += fmt.Sprint(", count ", c.Count)
	}
	if c.Scattered {
		text += ", blocks last first with gaps"
	}
	if c.InPlace {
		text += ", in place"
	}
	if c.Recording {
		text += ", non-commutative operator"
	}
	return text
}

func scaled(numbers []int, factor int) []int {
	products := make([]int, len(numbers))
	for i, n := range numbers {
		products[i] = n * factor
	}
	return products
}
