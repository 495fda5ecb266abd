// Package collective is the one table of collectives. A row has a collective's names, the shape of its buffers
// and its meaning, and everything that depends on which collective it is given asks the table.
// The methods of model.Op, model.Call and spec.Meaning are its public face.
package collective

import (
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// table lists the collectives in the order in which messages name them.
var table = []*Row{
	broadcast,
	scatter,
	gather,
	reduce,
	allReduce,
	allGather,
	reduceScatter,
	allToAll,
	scan,
	exclusiveScan,
	exchange,
}

// A Row is one collective.
type Row struct {
	Name string
	// Aliases are other names, in lower case and without separators.
	Aliases       []string
	Input, Output Buffer
	// Sources is the meaning: the members from begin up to end whose chunks are combined, in that order, into
	// a chunk of output. Of each it is the chunk at the same offset in its block for that member.
	Sources func(at Position) (begin, end int)
	// Combines is true if the collective applies an operator.
	Combines bool
	// Prefix is true if Sources depends on the member that holds the output.
	Prefix bool
	// Tree is true if one tree can carry the collective, so that a schedule can stand for it.
	Tree bool
	// Lengths is true if each buffer starts with one length for each member, ahead of the blocks.
	Lengths bool
	// Stated is true if each call lists what its outputs must hold, in place of Sources.
	Stated bool
}

// Buffer is the shape of the input or the output.
type Buffer struct {
	Blocks Blocks
	// RootOnly is true if no other member has this buffer.
	RootOnly bool
}

// Blocks says how a buffer is divided.
type Blocks uint8

// The ways to divide a buffer.
const (
	// Whole is one block, of the same length at every member.
	Whole Blocks = iota
	// Own is the member's own block, whose length may differ from member to member.
	Own
	// Each is every member's own block, in member order.
	Each
	// Pairs is a block for each peer, whose length may differ from pair to pair.
	Pairs
)

// Position is a block of one member's output. Its fields are positions among the members, but for their count.
type Position struct {
	Members      int
	Root, Member int
	// Block is the member that the block belongs to, in an output that has several.
	Block int
}

// unknown answers for a name that is no collective: it has no root, no blocks and no meaning.
var unknown = &Row{}

// Of returns the row with a name. For any other text it returns a row whose Name is empty.
func Of[Name ~string](name Name) *Row {
	for _, row := range table {
		if row.Name == string(name) {
			return row
		}
	}
	if string(name) == custom.Name {
		return custom
	}
	return unknown
}

// Parse is [Of] for a name as people type it: in any letter case, with or without separators and an MPI prefix.
func Parse(text string) *Row {
	name := strings.TrimPrefix(words.Squeeze(text), "mpi")
	for _, row := range table {
		if name == words.Squeeze(row.Name) || slices.Contains(row.Aliases, name) {
			return row
		}
	}
	return unknown
}

// All lists the name of every collective.
func All[Name ~string]() []Name { return names[Name](func(*Row) bool { return true }) }

// Trees lists the names of the collectives that one tree can carry.
func Trees[Name ~string]() []Name { return names[Name](func(row *Row) bool { return row.Tree }) }

// TreeChoices is [Trees] in words, as "a, b or c".
func TreeChoices() string { return words.Choices(Trees[string]()) }

func names[Name ~string](listed func(*Row) bool) []Name {
	var names []Name
	for _, row := range table {
		if listed(row) {
			names = append(names, Name(row.Name))
		}
	}
	return names
}

// Rooted reports whether the collective has a root.
func (r *Row) Rooted() bool { return r.Input.RootOnly || r.Output.RootOnly }

// Blocked reports whether one of the buffers has every member's own block.
func (r *Row) Blocked() bool { return r.Input.Blocks == Each || r.Output.Blocks == Each }

// Pairwise reports whether the collective has a block for each pair of members.
func (r *Row) Pairwise() bool { return r.Input.Blocks == Pairs }

// SameForAll reports whether every member gets an output, and all get the same.
func (r *Row) SameForAll() bool {
	return !r.Output.RootOnly && !r.Input.PerMember() && !r.Prefix && !r.Stated
}

// OneBuffer is true of a collective whose root sends the very buffer that the others receive into.
func (r *Row) OneBuffer() bool { return r.Input == Buffer{Blocks: Whole, RootOnly: true} }

// PerMember reports whether the buffer has one block for each member.
func (b Buffer) PerMember() bool { return b.Blocks == Each || b.Blocks == Pairs }

// IsAt reports whether a member has the buffer.
func (b Buffer) IsAt(isRoot bool) bool { return isRoot || !b.RootOnly }
