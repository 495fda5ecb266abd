package model

import (
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Op names a collective.
type Op string

// The collectives that one tree can carry.
const (
	Broadcast Op = "broadcast"
	Scatter   Op = "scatter"
	Gather    Op = "gather"
	Reduce    Op = "reduce"
	AllReduce Op = "allreduce"
)

// ParseOp reads the name of a collective that a tree can carry, in any letter case, with or without
// hyphens, underscores and an MPI prefix.
func ParseOp(text string) (Op, error) {
	name := words.Squeeze(text)
	switch op := Op(strings.TrimPrefix(name, "mpi")); op {
	case "bcast":
		return Broadcast, nil
	case Broadcast, Scatter, Gather, Reduce, AllReduce:
		return op, nil
	}
	return "", fmt.Errorf("%.40q is not broadcast, scatter, gather, reduce or allreduce", text)
}

// Inward reports whether the collective's steps lead towards the root.
func (op Op) Inward() bool { return op == Gather || op == Reduce }
