package model

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Rank is a process's number in the whole job.
type Rank int64

// Index is a member's position among the members, from 0. It is not a [Rank].
type Index int

// The limits on what the model represents.
const (
	// MaxDims is the most dimensions that a tile may have.
	MaxDims = 64
	// RankLimit is above every rank, stride and count of members.
	RankLimit = 1 << 62
	// MaxEnumerated is the most members in anything that visits each of them.
	MaxEnumerated = 1 << 28
)

// CheckEnumerable refuses a count of members above [MaxEnumerated].
func CheckEnumerable(members int) error {
	if members > MaxEnumerated {
		return fmt.Errorf("%d members are past the limit of %s for anything that enumerates them; "+
			"`tilecheck prove` takes any size", members, words.Limit(MaxEnumerated))
	}
	return nil
}
