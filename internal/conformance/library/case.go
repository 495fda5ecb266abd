package library

import (
	"encoding/json"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Case is one call of one collective, and any calls that follow it. Ranks in it, but for the tile's, are
// ranks of the communicator. Users store its JSON, so a field is never renamed and a new one is optional.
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
	// Recording picks the operator that records its order, rather than a built-in one.
	Recording bool     `json:"non_commutative,omitempty"`
	Type      Type     `json:"type,omitzero"`
	Operator  Operator `json:"operator,omitzero"`
	// Extreme picks inputs whose result the library leaves open: integers that overflow, or a NaN.
	Extreme bool `json:"extreme_values,omitempty"`
	// SendViews and ReceiveViews have a view for each rank, or are empty if all are contiguous.
	SendViews    []View `json:"send_views,omitempty"`
	ReceiveViews []View `json:"receive_views,omitempty"`
	// Stacked gives the tensor of all ranks' blocks a dimension of its own for the rank.
	Stacked  bool      `json:"stacked,omitempty"`
	Async    bool      `json:"async,omitempty"`
	Topology *Topology `json:"topology,omitempty"`
	// Ignored is what is passed for the arguments that the call must ignore.
	Ignored Filling `json:"ignored_arguments,omitempty"`
	// Algorithm is the name of an [Algorithm] to force.
	Algorithm string `json:"algorithm,omitempty"`
	// Late is a rank that is kept out of the call until all others have been in it for a while.
	Late *int `json:"late,omitempty"`
	// Repeats is how many times to try the whole case, for a fault that is a race.
	Repeats int `json:"repeats,omitempty"`
	// Then is the next call. If Overlaps, it starts before this one is waited for.
	Then     *Case `json:"then,omitempty"`
	Overlaps bool  `json:"overlaps,omitempty"`
}

// Filling is what stands in for an argument that is ignored. The zero value is what the other ranks pass.
type Filling string

// The fillings.
const (
	Null Filling = "null"
	Junk Filling = "junk"
)

// Calls lists the case's calls in order. Each still has those after it.
func (c Case) Calls() []Case {
	calls := []Case{c}
	for next := c.Then; next != nil; next = next.Then {
		calls = append(calls, *next)
	}
	return calls
}

// Batches groups the case's calls into those that are in flight together.
func (c Case) Batches() (batches [][]Case) {
	var batch []Case
	for _, call := range c.Calls() {
		batch = append(batch, call)
		if !call.Overlaps {
			batches = append(batches, batch)
			batch = nil
		}
	}
	return batches
}

// chain makes one case of some calls, which keep their Overlaps but for the last.
func chain(calls ...Case) Case {
	first := calls[0]
	first.Then = nil
	if len(calls) == 1 {
		first.Overlaps = false
		return first
	}
	rest := chain(calls[1:]...)
	rest.Repeats = 0
	first.Then = &rest
	return first
}

// ElementType is the type of the call's elements.
func (c Case) ElementType() Type {
	switch {
	case c.Recording:
		return recordingType
	case c.Type.Name == "":
		return defaultType
	}
	return c.Type
}

// nonblocking reports whether the call can be in flight beside another.
func (c Case) nonblocking() bool { return c.Async || c.Function.Mode == Nonblocking }

// ViewOf is the view of one of a rank's buffers.
func (c Case) ViewOf(side Side, rank int) View {
	views := [...][]View{c.SendViews, c.ReceiveViews}[side]
	if len(views) == 0 {
		return Contiguous
	}
	return views[rank]
}

// views lists the different views that the call has.
func (c Case) views() []View {
	return slices.DeleteFunc(slices.Clone(viewsByPlainness), func(view View) bool {
		if view == Contiguous && (len(c.SendViews) == 0 || len(c.ReceiveViews) == 0) {
			return false
		}
		return !slices.Contains(c.SendViews, view) && !slices.Contains(c.ReceiveViews, view)
	})
}

// Paired reports whether some view takes the elements two by two.
func (c Case) Paired() bool { return slices.ContainsFunc(c.views(), View.paired) }

// Members lists the communicator's members in its own order, as ranks of the whole job.
func (c Case) Members() (members []int) {
	for rank := range c.Tile.All() {
		members = append(members, int(rank))
	}
	return members
}

// WorldSize is the fewest ranks that can run the case.
func (c Case) WorldSize() (size int) {
	for _, call := range c.Calls() {
		size = max(size, slices.Max(call.Members())+1)
	}
	return size
}

// strided reports whether the communicator is other than the first ranks of the world, in order.
func (c Case) strided() bool { return c.Tile.Root() != 0 || !c.Tile.Consecutive() }

func (c Case) json() json.RawMessage {
	data, _ := json.Marshal(c) // every field has a JSON form
	return data
}
