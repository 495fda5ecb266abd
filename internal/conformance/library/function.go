package library

import (
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/model"
)

// Function is one of a library's collectives. The table of collectives says what its buffers hold.
type Function struct {
	// Name is the library's own.
	Name string
	Op   model.Op
	// Varies is true if the call takes a count for each rank.
	Varies      bool
	Nonblocking bool
}

func (f Function) String() string { return f.Name }

// MarshalText writes the function's name.
func (f Function) MarshalText() ([]byte, error) { return []byte(f.Name), nil }

// UnmarshalText reads only the name. The rest is for a driver's list of functions to supply.
func (f *Function) UnmarshalText(text []byte) error {
	f.Name = string(text)
	return nil
}

// Row is the function's row in the table of collectives.
func (f Function) Row() *collective.Row { return collective.Of(f.Op) }

// takesOffsets reports whether the caller says where each block lies.
func (f Function) takesOffsets() bool { return f.Varies && !f.Op.Combines() }
