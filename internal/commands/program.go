package commands

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// StandardRequest asks for a standard algorithm as a program. What is zero or nil takes its default.
type StandardRequest struct {
	Algorithm string
	Op        model.Op
	Members   model.Members
	Root      *model.Rank
	Count     *int
	// Counts is "2,0,1", or for an all-to-all or an exchange one such row for each member, joined by "/".
	Counts  string
	Group   int
	InPlace bool
}

// Program writes the program, or says why the algorithm is not defined for the request.
func (r StandardRequest) Program() (*program.Program, error) {
	algorithm, err := program.FindAlgorithm(r.Algorithm, r.Op)
	if err != nil {
		return nil, err
	}
	call := model.Call{Op: algorithm.Op, Members: r.Members, Root: r.Members.RankAt(0), Count: 1}
	if r.Root != nil {
		call.Root = *r.Root
	}
	if r.Count != nil {
		call.Count = *r.Count
	} else if call.Op == model.AllReduce && slices.Contains([]string{"ring", "halving-doubling", "two-shot"}, algorithm.Name) {
		call.Count = min(r.Members.Len(), model.MaxCount) // they cut the data into pieces
	}
	if r.Counts != "" {
		if json.Unmarshal([]byte("[["+strings.ReplaceAll(r.Counts, "/", "],[")+"]]"), &call.Matrix) != nil {
			return nil, fmt.Errorf("the counts %.40q are not a list such as 2,0,1, or rows such as 1,2/0,1", r.Counts)
		}
		if len(call.Matrix) == 1 && !call.Op.Pairwise() {
			call.Counts, call.Matrix = call.Matrix[0], nil
		}
	}
	switch {
	case r.Root != nil && !call.Op.Rooted():
		return nil, fmt.Errorf("%s has no root", call.Op)
	case r.Group != 0 && algorithm.Name != "hierarchy":
		return nil, fmt.Errorf("%s has no groups", algorithm.Name)
	case r.InPlace && call.Matrix != nil:
		return nil, errors.New("blocks of different lengths cannot be traded in place")
	}
	algorithm.Group = r.Group
	p, err := algorithm.Program(call)
	if err == nil && r.InPlace {
		p.SetInPlace()
	}
	return p, err
}

// AlgorithmTable lists the standard algorithms for a command's help.
func AlgorithmTable() string {
	var table strings.Builder
	previous := ""
	for _, a := range program.Algorithms() {
		if a.Name == previous {
			table.WriteString(", ")
		} else {
			fmt.Fprintf(&table, "\n  %-20s", a.Name)
		}
		table.WriteString(string(a.Op))
		previous = a.Name
		if a.PowerOfTwo {
			table.WriteString(" (2^k ranks)")
		}
	}
	return table.String()
}
