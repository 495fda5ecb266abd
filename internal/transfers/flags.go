package transfers

import "github.com/tilecheck/tilecheck/model/program"

// Admits reports whether a wait can end while its flag has a value.
func Admits(wait *program.Flag, value int64) bool {
	return value == wait.Value || value > wait.Value && wait.Op != program.Equals
}

// Apply returns the value that a signal, or a wait that ends, leaves in its flag.
func Apply(use *program.Flag, value int64) int64 {
	switch use.Op {
	case program.Set:
		return use.Value
	case program.Add:
		return value + use.Value
	case program.Take:
		return value - use.Value
	}
	return value
}
