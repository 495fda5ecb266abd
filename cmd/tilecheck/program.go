package main

import (
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/model"
)

func init() {
	var request commands.StandardRequest
	var out output
	cmd := &cobra.Command{
		Use:   "program ALGORITHM --ranks N",
		Short: "Write a standard algorithm as a program file",
		Long: "Write a standard algorithm as a program file, to check, explore or change. The algorithms and\n" +
			"their collectives, of which the first is the default:\n" + commands.AlgorithmTable(),
		Example: `  tilecheck program ring --ranks 4 -o ring.json
  tilecheck program binomial --op gather --ranks 3 --root 1 --counts 2,0,1 | tilecheck check -`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			request.Algorithm = args[0]
			p, err := request.Program()
			if err != nil {
				return err
			}
			return out.write(func(w io.Writer) error { return programfile.Write(w, p) })
		},
	}
	flags := cmd.Flags()
	flags.Var(flagOf(&request.Members, "RANKS", "", files.ParseMembers), "ranks", "the members, as a count or a list: 4 or 2,3,8-11")
	flags.Var(flagOf(&request.Op, "OP", "", model.ParseCollective), "op", "the collective")
	flags.Var(flagOf(&request.Root, "RANK", "", optional(parseRank)), "root", "the root (default the first member)")
	flags.Var(flagOf(&request.Count, "N", "", optional(strconv.Atoi)), "count",
		"the chunks in each block (default 1, or one for each rank where an allreduce cuts its data)")
	flags.StringVar(&request.Counts, "counts", "", "a `LIST` with each member's count, 2,0,1, or a row for each sender, 1,2/0,1")
	flags.Var(flagOf(&request.Group, "N", "", parsePositive), "group", "the ranks under each leader of a hierarchy")
	flags.BoolVar(&request.InPlace, "in-place", false, "overlap each rank's input and output")
	out.register(cmd)
	cmd.MarkFlagsMutuallyExclusive("count", "counts")
	cobra.CheckErr(cmd.MarkFlagRequired("ranks"))
	root.AddCommand(cmd)
}
