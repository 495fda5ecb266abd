package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/spec"
)

func addProgramFlags(cmd *cobra.Command, options *commands.ProgramOptions) {
	cmd.Flags().Var(flagOf(&options.Buffer, "N", "unbounded", parseConnectionSize), "buffer",
		"how many messages a program's connections hold; 0 is a rendezvous")
	cmd.Flags().Var(flagOf(&options.Operator, "KIND", "float", spec.ParseOperator), "operator",
		"what a program may assume: exact (any order), float (commutative only) or ordered (associative only)")
	cmd.Flags().Var(flagOf(&options.Rounds, "N", "", parsePositive), "rounds",
		"how many times a program runs back to back, with the same scratch and flags (default 1, or what its format needs)")
}

// parseConnectionSize returns nil for no bound.
func parseConnectionSize(text string) (*int, error) {
	if strings.EqualFold(text, "unbounded") {
		return nil, nil
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		return nil, errors.New(`it is not a whole number from 0, or "unbounded"`)
	}
	return &n, nil
}
