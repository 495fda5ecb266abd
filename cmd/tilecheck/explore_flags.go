package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// exploredFlags are the flags that say what to explore. A saved story keeps them.
type exploredFlags struct {
	plan              planFlags
	partial           commands.Exploration
	buffer            *int
	receive, protocol string
	without           []string
}

func (f *exploredFlags) register(cmd *cobra.Command) {
	f.plan.register(cmd)
	flags, e := cmd.Flags(), &f.partial
	flags.Var(flagOf(&e.Header.Members, "RANKS", "", files.ParseMembers), "ranks",
		"a schedule file's members, as a count or a list")
	flags.Var(flagOf(&e.Header.Op, "OP", "", model.ParseOp), "op",
		collective.TreeChoices()+" (default broadcast; allreduce with --receive any or --operator)")
	flags.Var(flagOf(&e.Network, "NAME", "fifo", parseChoice(explore.Networks()...)), "network",
		"fifo, mailbox, unordered or rendezvous")
	flags.Var(flagOf(&f.buffer, "N", "", parseLinkBound), "buffer",
		"how many messages a link holds; 0 is a rendezvous (default unbounded, or for MSCCL XML what its proto holds)")
	flags.Var(flagOf(&f.receive, "HOW", "fixed", parseChoice("fixed", "any")), "receive",
		"a parent takes its children's values in a fixed order, or any: as they arrive")
	flags.Var(flagOf(&e.Lowering.Rounds, "N", "", parsePositive), "rounds", "how many collectives run back to back (default 1)")
	flags.BoolVar(&e.Untagged, "untagged", false, "leave the round out of the plain protocol's messages")
	flags.Var(flagOf(&e.Operator, "KIND", "float", spec.ParseOperator), "operator", "exact, float or ordered")
	flags.Var(flagOf(&e.Crashes, "N", "", parseFaults), "crashes", "the most ranks that crash in a run")
	flags.Var(flagOf(&e.Drops, "N", "", parseFaults), "drops", "the most messages that are lost in a run")
	flags.Var(flagOf(&e.Duplicates, "N", "", parseFaults), "duplicates", "the most messages that arrive twice in a run")
	flags.Var(flagOf(&e.EarlyTimeouts, "N", "", parseFaults), "early-timeouts",
		"the most waits, of the reliable protocol or of actors, that time out with messages still on their way")
	flags.Var(flagOf(&f.protocol, "NAME", "plain", parseChoice("plain", "reliable")), "protocol", "plain or reliable")
	flags.StringSliceVar(&f.without, "without", nil,
		"take `MECHANISM` out of the reliable protocol: "+words.List(explore.Mechanisms(), 0))
	cmd.MarkFlagsMutuallyExclusive("tile", "ranks")
}

// exploration returns what the flags say, of a file or, if source is nil, of a plan.
func (f *exploredFlags) exploration(cmd *cobra.Command, source *files.Source) (e commands.Exploration, err error) {
	e = f.partial
	e.Source, e.Without = source, lowered[explore.Mechanism](f.without)
	e.Reliable, e.Lowering.AnyOrder = f.protocol == "reliable", f.receive == "any"
	e.MSCCL.BufferGiven = cmd.Flags().Changed("buffer")
	if f.buffer != nil {
		e.Buffer = *f.buffer
		if e.Buffer == 0 {
			e.Network = explore.Rendezvous
		}
	}
	switch {
	case e.Reliable && source != nil:
		err = errors.New("--protocol reliable needs --tile and no file: it plans a new route after each crash")
	case e.Reliable:
		err = refuseFlags(cmd, "is for the plain protocol", "untagged")
	default:
		err = refuseFlags(cmd, "needs --protocol reliable", "without", "early-timeouts")
	}
	if err != nil {
		return e, err
	}
	if source != nil {
		return f.withFile(cmd, e)
	}
	if !f.plan.given() {
		return e, errors.New("there is nothing to explore: give a file, or a tile such as --tile 2x2")
	}
	if !e.Reliable && (e.Lowering.AnyOrder || cmd.Flags().Changed("operator")) {
		e.Header.Op = cmp.Or(e.Header.Op, model.AllReduce)
	}
	e.Cast, err = f.plan.cast()
	return e, err
}

// withFile lets the flags override a schedule file's keys, as they do for check.
func (f *exploredFlags) withFile(cmd *cobra.Command, e commands.Exploration) (_ commands.Exploration, err error) {
	if f.plan.given() {
		e.Header.Members, err = f.plan.tile()
	}
	if cmd.Flags().Changed("down") {
		e.Header.Down = &f.plan.partial.Down
	}
	if root := f.plan.partial.Root; root != nil {
		e.Header.Entries = []model.Rank{*root}
	}
	return e, cmp.Or(err, refuseFlags(cmd, "is for a plan; a file has its own steps", "tiling", "order"))
}

func parseChoice[T ~string](choices ...T) func(string) (T, error) {
	return func(text string) (T, error) {
		if choice := T(strings.ToLower(strings.TrimSpace(text))); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fmt.Errorf("it is not one of %s", words.List(choices, 0))
	}
}

func lowered[T ~string](names []string) (all []T) {
	for _, name := range names {
		all = append(all, T(strings.ToLower(strings.TrimSpace(name))))
	}
	return all
}

func parseFaults(text string) (int, error) {
	n, err := strconv.ParseUint(text, 10, 31)
	if err != nil {
		return 0, errors.New("it is not a whole number from 0")
	}
	return int(n), nil
}

func parseLinkBound(text string) (*int, error) {
	if strings.EqualFold(text, "unbounded") {
		return nil, nil
	}
	return optional(parseFaults)(text)
}
