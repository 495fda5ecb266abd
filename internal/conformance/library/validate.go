package library

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

const (
	// MaxRanks is the most ranks that are launched. The MPI driver has the same limit.
	MaxRanks = 64
	// maxElements is the longest buffer whose scalars all get values of their own.
	maxElements = 1 << 22
	// maxBytes bounds the data in the largest buffers of all ranks of a call together.
	maxBytes = 640 << 20
	// maxCalls is the most calls in one case. The MPI driver has the same limit.
	maxCalls   = 8
	maxRepeats = 10000
)

// An algorithm's name goes into orders and programs as it is.
var algorithmName = regexp.MustCompile(`^(\w{1,100}=[\w-]{1,100})?$`)

func (d Description) validate(c Case) error {
	calls := c.Calls()
	if len(calls) > maxCalls || c.Repeats < 0 || c.Repeats > maxRepeats {
		return fmt.Errorf("a case is past the limit of %d calls or %s repeats", maxCalls, words.Number(maxRepeats))
	}
	for _, call := range calls {
		if call.Tile.Len() > MaxRanks {
			return fmt.Errorf("the tile is past the limit of %d ranks", MaxRanks)
		}
	}
	for _, call := range calls {
		for _, check := range []func(Case) error{validateSizes, d.validateForm, d.validateViews, validateOverlap} {
			if err := check(call); err != nil {
				return err
			}
		}
	}
	return nil
}

func validateSizes(c Case) error {
	f, n := c.Function, c.Tile.Len()
	if f.Neighbourhood != (c.Topology != nil) {
		return errors.New(`a neighbourhood collective takes a "topology", and no other does`)
	}
	if c.Topology != nil {
		if err := c.Topology.validate(n); err != nil {
			return err
		}
	}
	outOfRange := func(amount int) bool { return amount < 0 || amount > maxElements }
	switch {
	case c.WorldSize() > MaxRanks:
		return fmt.Errorf("the tile is past the limit of %d ranks", MaxRanks)
	case c.Root < 0 || c.Root >= n || (c.Root > 0 && !f.Row().Rooted()):
		return fmt.Errorf("%v on %s cannot have root %d", f, words.Count(n, "rank"), c.Root)
	case c.Late != nil && (*c.Late < 0 || *c.Late >= n):
		return fmt.Errorf("%v on %s has no rank %d to be late", f, words.Count(n, "rank"), *c.Late)
	case len(c.Chunks) != f.amounts(n):
		return fmt.Errorf(`%v on %s takes %s in "chunks"`, f, words.Count(n, "rank"), words.Count(f.amounts(n), "number"))
	case outOfRange(c.Count) || slices.ContainsFunc(c.Chunks, outOfRange) || c.MostChunks()*max(c.Count, 1) > maxElements:
		return fmt.Errorf("a count is negative, or a buffer is past the limit of %s", words.Count(maxElements, "element"))
	case n*c.bytes() > maxBytes:
		return fmt.Errorf("the ranks' buffers are together past the limit of %s", words.Bytes(maxBytes))
	}
	for rank := range n {
		if c.InPlace && f.Row().Pairwise() && !slices.Equal(c.blocks(SendSide, rank), c.blocks(ReceiveSide, rank)) {
			return errors.New("in place, each pair must send as much as it receives")
		}
		if f.NoSelf && c.Chunks[rank*n+rank] > 0 {
			return fmt.Errorf("in %v a rank cannot send to itself", f)
		}
	}
	return nil
}

func (d Description) validateForm(c Case) error {
	f, takes := c.Function, c.Function.Takes
	reduces := f.Row().Combines && !c.Recording
	switch {
	case c.Recording && (!takes.Recording || c.Type.Name != ""),
		c.Scattered && !takes.Scattered,
		c.InPlace && !takes.InPlace,
		c.Async && !takes.Async,
		c.Stacked && !takes.Stacked,
		c.Ignored != "" && !takes.Ignored,
		c.Operator != Sum && !reduces,
		c.Extreme && (!reduces || !c.hasExtremes()),
		f.Barrier() && (c.Count > 0 || c.Type.Name != ""),
		c.Algorithm != "" && !d.Algorithms:
		return fmt.Errorf("%v has no such form", f)
	case c.Ignored != "" && c.Ignored != Null && c.Ignored != Junk:
		return fmt.Errorf(`"ignored_arguments" is not %s or %s`, Null, Junk)
	case reduces && (c.Type.Name != "" || c.Operator != Sum) && !c.Type.Operators.has(c.Operator):
		return fmt.Errorf(`the operator %v needs a "type" that has it`, c.Operator)
	case !algorithmName.MatchString(c.Algorithm):
		return errors.New(`"algorithm" is not of the form VARIABLE=VALUE`)
	case d.SortedGroups && !slices.IsSorted(c.Members()):
		return errors.New("the ranks of a group must be in ascending order")
	}
	return nil
}

// hasExtremes reports whether there are inputs on which the operator's result is left open.
func (c Case) hasExtremes() bool {
	if c.ElementType().Number == Float {
		return c.Operator == Min || c.Operator == Max
	}
	return c.Operator == Sum || c.Operator == Product
}

func (d Description) validateViews(c Case) error {
	for _, views := range [][]View{c.SendViews, c.ReceiveViews} {
		foreign := func(view View) bool { return !slices.Contains(d.Views, view) }
		if len(views) > 0 && (len(views) != c.Tile.Len() || slices.ContainsFunc(views, foreign)) {
			return fmt.Errorf("a list of views has one for each rank, out of %s", words.List(d.Views, 0))
		}
	}
	views := c.views()
	switch {
	case len(c.SendViews)+len(c.ReceiveViews) == 0:
	case !c.Function.Takes.Views, c.oneBuffer() && len(c.SendViews) > 0:
		return fmt.Errorf("%v has no such form", c.Function)
	case c.Paired() && c.Count%2 != 0:
		return errors.New("with these views the count must be even")
	case c.Function.Takes.Recording && (!c.Recording || len(views) > 1 || c.Paired()):
		// MPI's built-in operators take only built-in types, and a reduction has one type for all buffers.
		return fmt.Errorf("%v takes only strided views, on every buffer, and with the non-commutative operator", c.Function)
	}
	return nil
}

func validateOverlap(c Case) error {
	if !c.Overlaps {
		return nil
	}
	nonblocking := c.Then != nil && c.nonblocking() && c.Then.nonblocking()
	if !nonblocking || c.Then.Late != nil || c.Algorithm != c.Then.Algorithm || !slices.Equal(c.Members(), c.Then.Members()) {
		return errors.New("calls that overlap must be non-blocking and on the same ranks, and only the first has a late rank")
	}
	return nil
}
