package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// parsedFlag is a flag whose text goes through a parser. It remembers the text, for replay commands.
type parsedFlag struct {
	text, kind string
	set        func(string) error
}

func (f *parsedFlag) String() string { return f.text }
func (f *parsedFlag) Type() string   { return f.kind }

func (f *parsedFlag) Set(text string) error {
	f.text = text
	return f.set(text)
}

// flagOf makes a flag that stores in target what parse returns. Its default, if any, must parse.
func flagOf[T any](target *T, kind, byDefault string, parse func(string) (T, error)) pflag.Value {
	flag := &parsedFlag{kind: kind, set: func(text string) (err error) {
		*target, err = parse(text)
		return err
	}}
	if byDefault != "" {
		if err := flag.Set(byDefault); err != nil {
			panic(err)
		}
	}
	return flag
}

// optional adapts a parser to a target that stays nil unless the flag is given.
func optional[T any](parse func(string) (T, error)) func(string) (*T, error) {
	return func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	}
}

func parseRank(text string) (model.Rank, error) {
	rank, err := strconv.ParseUint(text, 10, 62)
	if err != nil {
		return 0, fmt.Errorf("it is not a rank below %s", words.Limit(model.RankLimit))
	}
	return model.Rank(rank), nil
}

func parsePositive(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		return 0, errors.New("it is not a whole number above 0")
	}
	return n, nil
}

// typedFlags returns the flags that were given, for a replay command, without those that say only
// how to show the result.
func typedFlags(cmd *cobra.Command) []string {
	var args []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		switch name := "--" + flag.Name; {
		case slices.Contains([]string{"format", "verbose", "output", "time", "memory", "jobs", "shard"}, flag.Name):
		case isList:
			for _, item := range list.GetSlice() {
				args = append(args, name, item)
			}
		case flag.Value.Type() != "bool":
			args = append(args, name, flag.Value.String())
		case flag.Value.String() == "true":
			args = append(args, name)
		}
	})
	return args
}

// refuseFlags is for flags that would otherwise be ignored in silence.
func refuseFlags(cmd *cobra.Command, why string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s %s", name, why)
		}
	}
	return nil
}

func parseCasts(texts []string) ([]castlog.Request, error) {
	var casts []castlog.Request
	for _, text := range texts {
		cast, err := castlog.ParseRequest(text)
		if err != nil {
			return nil, fmt.Errorf("--cast: %w", err)
		}
		casts = append(casts, cast)
	}
	return casts, nil
}
