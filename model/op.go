package model

import (
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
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

// The collectives that need more than one tree.
const (
	AllGather     Op = "allgather"
	ReduceScatter Op = "reduce-scatter"
	AllToAll      Op = "alltoall"
	Scan          Op = "scan"
	ExclusiveScan Op = "exscan"
	// Exchange is an all-to-all in which no receiver knows how much it will get. Each input and each
	// output starts with one length for each member, and the blocks follow.
	Exchange Op = "exchange"
)

// Collectives lists every collective that a [Call] can name.
func Collectives() []Op { return collective.All[Op]() }

// ParseCollective is [ParseOp] for all of [Collectives]. A variable-count name, such as "gatherv",
// gives the plain collective: it is a [Call]'s counts that tell the two apart.
func ParseCollective(text string) (Op, error) {
	if row := collective.Parse(strings.TrimSuffix(words.Squeeze(text), "v")); row.Name != "" {
		return Op(row.Name), nil
	}
	return "", fmt.Errorf("%.40q is not a collective; they are %v", text, Collectives())
}

// ParseOp reads the name of a collective that a tree can carry, in any letter case, with or without
// hyphens, underscores and an MPI prefix.
func ParseOp(text string) (Op, error) {
	if row := collective.Parse(text); row.Tree {
		return Op(row.Name), nil
	}
	return "", fmt.Errorf("%.40q is not %s", text, collective.TreeChoices())
}

// Inward reports whether the collective's steps lead towards the root.
func (op Op) Inward() bool { return collective.Of(op).Output.RootOnly }

// Rooted reports whether the collective has a root.
func (op Op) Rooted() bool { return collective.Of(op).Rooted() }

// Combines reports whether the collective applies an operator.
func (op Op) Combines() bool { return collective.Of(op).Combines }

// Blocked reports whether the collective has one block for each member, and so takes [Call.Counts].
func (op Op) Blocked() bool { return collective.Of(op).Blocked() }

// Pairwise reports whether the collective has one block for each pair, and so takes [Call.Matrix].
func (op Op) Pairwise() bool { return collective.Of(op).Pairwise() }
