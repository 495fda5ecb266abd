package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
)

// Element is one chunk of one rank's input.
type Element struct {
	Rank Rank
	Slot int
	// Round, from 0, tells apart the inputs of a call that is repeated.
	Round int `json:",omitempty"`
}

func (e Element) String() string {
	if e.Round > 0 {
		return fmt.Sprintf("r%d[%d] of round %d", e.Rank, e.Slot, e.Round)
	}
	return fmt.Sprintf("r%d[%d]", e.Rank, e.Slot)
}

// Custom is the operation of a [Call] that states its own result in Expect. It is not among [Collectives].
const Custom Op = "custom"

// MaxCount is the most chunks in one block of a [Call].
const MaxCount = 1<<31 - 1

// Call is one collective as all its members agree on it. Blocks are packed in member order.
type Call struct {
	Op Op
	// Members take part, and their order is "rank order".
	Members Members
	// Root is a global rank. It matters only if the collective is [Op.Rooted].
	Root Rank
	// Count is the chunks in a block, or in the whole input of a collective that has no blocks.
	Count int
	// Counts, if set, gives each member's block its own length.
	Counts []int
	// Matrix, if set, says that member i has Matrix[i][j] chunks for member j.
	Matrix [][]int
	// Whole makes all Count chunks of each input operands of one result, as in the sum of a matrix.
	Whole bool
	// Padding lists input chunks that must stay out of every result.
	Padding []Element
	// Expect is the promise of a [Custom] call: for each member and each chunk of its output, the input chunks
	// that it combines, in order. A chunk with none may hold anything.
	Expect [][][]Element
}

// Validate refuses a call that has no meaning.
func (c Call) Validate() error {
	if collective.Of(c.Op).Name == "" {
		return fmt.Errorf("%.40q is not a collective", c.Op)
	}
	if c.Members == nil || c.Members.Len() == 0 {
		return errors.New("the call has no members")
	}
	if _, ok := c.Members.IndexOf(c.Root); c.Op.Rooted() && !ok {
		return fmt.Errorf("the root, rank %d, is not a member", c.Root)
	}
	if c.Whole && (!c.Op.Combines() || c.Op.Blocked()) {
		return fmt.Errorf("%s cannot combine whole inputs", c.Op)
	}
	if err := errors.Join(CheckEnumerable(c.Members.Len()), c.validateCounts()); err != nil {
		return err
	}
	for _, element := range c.Padding {
		if i, ok := c.Members.IndexOf(element.Rank); !ok || element.Slot < 0 || element.Slot >= c.InputLen(i) {
			return fmt.Errorf("the padding %v is in no member's input", element)
		}
	}
	return c.validateExpect()
}

func (c Call) validateExpect() error {
	switch {
	case c.Op != Custom && c.Expect != nil:
		return fmt.Errorf(`%s has a result of its own; only a custom call takes "expect"`, c.Op)
	case c.Op != Custom:
		return nil
	case c.Whole || c.Padding != nil:
		return errors.New(`a custom call says in "expect" what is combined, so it takes no "whole" or "padding"`)
	case len(c.Expect) != c.Members.Len():
		return fmt.Errorf(`there are %d members but %d rows in "expect"`, c.Members.Len(), len(c.Expect))
	}
	for _, row := range c.Expect {
		for _, element := range slices.Concat(row...) {
			if i, ok := c.Members.IndexOf(element.Rank); !ok || element.Slot < 0 || element.Slot >= c.InputLen(i) {
				return fmt.Errorf("the expected %v is in no member's input", element)
			}
		}
	}
	return nil
}

func (c Call) validateCounts() error {
	n := c.Members.Len()
	switch {
	case c.Counts != nil && !c.Op.Blocked() && c.Op != Custom:
		return fmt.Errorf("%s does not take one count for each member", c.Op)
	case c.Matrix != nil && !c.Op.Pairwise():
		return fmt.Errorf("%s does not take a matrix of counts", c.Op)
	case c.Matrix != nil && len(c.Matrix) != n:
		return fmt.Errorf("there are %d members but %d rows of counts", n, len(c.Matrix))
	}
	rows := c.Matrix
	if c.Counts != nil {
		rows = [][]int{c.Counts}
	}
	for i, row := range append([][]int{{c.Count}}, rows...) {
		if i > 0 && len(row) != n {
			return fmt.Errorf("there are %d members but %d counts", n, len(row))
		}
		for _, count := range row {
			if count < 0 || count > MaxCount {
				return fmt.Errorf("the count %d is not between 0 and %s", count, words.Limit(MaxCount))
			}
		}
	}
	return nil
}

// Block returns the length of a member's block.
func (c Call) Block(member Index) int {
	if c.Counts != nil {
		return c.Counts[member]
	}
	return c.Count
}

// BlockStart returns the total length of the blocks before a member's.
func (c Call) BlockStart(member Index) int {
	if c.Counts == nil {
		return c.Count * int(member)
	}
	total := 0
	for _, count := range c.Counts[:member] {
		total += count
	}
	return total
}

// Amount returns how many chunks one member has for another in a collective that is [Op.Pairwise].
func (c Call) Amount(from, to Index) int {
	if c.Matrix != nil {
		return c.Matrix[from][to]
	}
	return c.Count
}

// InputLen returns the number of chunks in a member's input.
func (c Call) InputLen(member Index) int {
	return c.bufferLen(collective.Of(c.Op).Input, member, func(peer Index) int { return c.Amount(member, peer) })
}

// OutputLen returns the number of chunks in a member's output.
func (c Call) OutputLen(member Index) int {
	if c.Op == Custom {
		return len(c.Expect[member])
	}
	output := collective.Of(c.Op).Output
	if c.Whole && output.Blocks == collective.Whole && c.has(output, member) {
		return 1
	}
	return c.bufferLen(output, member, func(peer Index) int { return c.Amount(peer, member) })
}

func (c Call) has(buffer collective.Buffer, member Index) bool {
	return !buffer.RootOnly || c.Members.RankAt(member) == c.Root
}

// bufferLen measures a member's buffer. Amount is the length of its block for a peer, if it has pairs.
func (c Call) bufferLen(buffer collective.Buffer, member Index, amount func(peer Index) int) int {
	switch {
	case !c.has(buffer, member):
		return 0
	case buffer.Blocks == collective.Pairs:
		return c.pairwiseLen(amount)
	case buffer.Blocks == collective.Each:
		return c.BlockStart(Index(c.Members.Len()))
	}
	return c.Block(member)
}

// Lengths returns how many chunks, at the start of each buffer, hold lengths and not data.
func (c Call) Lengths() int {
	if collective.Of(c.Op).Lengths {
		return c.Members.Len()
	}
	return 0
}

func (c Call) pairwiseLen(amount func(peer Index) int) int {
	total := c.Lengths()
	if c.Matrix == nil {
		return total + c.Count*c.Members.Len()
	}
	for peer := range Index(c.Members.Len()) {
		total += amount(peer)
	}
	return total
}
