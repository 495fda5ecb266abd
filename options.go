package tilecheck

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Options are the flags of `tilecheck check`. The zero value checks every law, and takes each file at its word.
type Options struct {
	// Laws holds patterns such as "cast/*". Only the laws that match one are checked.
	Laws []string

	// Members, Down, Op and Root, where they are set, override what a file says. A table of steps needs Members.
	Members model.Members
	Down    *model.RankSet
	Op      model.Op
	Root    *model.Rank

	// Ordered demands that the steps of a schedule can run from top to bottom.
	Ordered bool
	// Operator is what a program may assume of its operator.
	Operator spec.Operator
	// Buffer, if set, is how many messages a program's connections hold. With 0 a send is a rendezvous.
	// Without it they have no bound, except in MSCCL XML, where the protocol and the size of the data decide.
	Buffer *int
	// Rounds, if above 0, is how many times a program runs back to back.
	Rounds int
}

func (o Options) header() (files.Header, error) {
	header := files.Header{Members: o.Members, Down: o.Down}
	if o.Root != nil {
		header.Entries = []model.Rank{*o.Root}
	}
	if o.Op == "" {
		return header, nil
	}
	op, err := model.ParseCollective(string(o.Op))
	header.Op = op
	return header, err
}

// flags spells the options for the command that replays a finding.
func (o Options) flags() []string {
	var flags []string
	for _, pattern := range o.Laws {
		flags = append(flags, "--law", pattern)
	}
	if tile, ok := o.Members.(model.Tile); ok {
		flags = append(flags, "--tile", tile.String())
	} else if o.Members != nil {
		ranks := slices.Collect(model.Group{Members: o.Members}.Live())
		flags = append(flags, "--ranks", string(check.JSON(ranks)))
	}
	if o.Down != nil {
		flags = append(flags, "--down", o.Down.String())
	}
	if o.Op != "" {
		flags = append(flags, "--op", string(o.Op))
	}
	if o.Root != nil {
		flags = append(flags, "--root", fmt.Sprint(*o.Root))
	}
	if o.Ordered {
		flags = append(flags, "--ordered")
	}
	if o.Operator != spec.Float {
		flags = append(flags, "--operator", o.Operator.String())
	}
	if o.Buffer != nil {
		flags = append(flags, "--buffer", fmt.Sprint(*o.Buffer))
	}
	if o.Rounds > 0 {
		flags = append(flags, "--rounds", fmt.Sprint(o.Rounds))
	}
	return flags
}
