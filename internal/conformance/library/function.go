package library

import (
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
)

// Mode is how a function completes.
type Mode int

// The modes, in the order in which the MPI driver numbers them.
const (
	Blocking Mode = iota
	Nonblocking
	// Persistent is set up once and started twice. The second start is the one that is judged.
	Persistent
)

// Function is one of a library's collectives. The table of collectives says what its buffers hold.
type Function struct {
	// Name is the library's own.
	Name string
	// Op is empty for a barrier.
	Op   model.Op
	Mode Mode
	// Varies is true if the call takes a count for each rank.
	Varies bool
	// Neighbourhood is true if each rank exchanges only with its neighbours in a topology.
	Neighbourhood bool
	// Separate is true if each block has memory of its own: a tensor in a list, or a datatype in MPI_Alltoallw.
	Separate bool
	// Overwrites is true of a reduction that has one buffer on every rank, and may spoil it where it gives no result.
	Overwrites bool
	// NoSelf is true if a rank cannot send to itself.
	NoSelf bool
	// Minor is true of a variant that shares most of its code with another function, and so gets fewer cases.
	Minor bool
	Takes Forms
}

// Forms says which of the optional fields of a [Case] a function takes.
type Forms struct {
	InPlace, Async, Scattered, Recording, Ignored, Views, Stacked bool
}

func (f Function) String() string { return f.Name }

// MarshalText writes the function's name.
func (f Function) MarshalText() ([]byte, error) { return []byte(f.Name), nil }

// UnmarshalText reads only the name. The rest is for a driver's list of functions to supply.
func (f *Function) UnmarshalText(text []byte) error {
	f.Name = string(text)
	return nil
}

// Row is the function's row in the table of collectives. A barrier has the empty row.
func (f Function) Row() *collective.Row { return collective.Of(f.Op) }

// Barrier reports whether the function only waits, and has no buffers.
func (f Function) Barrier() bool { return f.Op == "" }

// amounts is how many block sizes a call on n ranks takes.
func (f Function) amounts(n int) int {
	switch {
	case !f.Varies:
		return 0
	case f.Row().Pairwise():
		return n * n
	}
	return n
}
