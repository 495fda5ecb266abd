package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/commands"
)

func init() {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge JSON reports and render them",
		Long: `Merge JSON reports and render them. The shards of one run give the results of the unsharded run,
or "cannot tell" and the shards to run again. A folder stands for its .json files, and "-" is
standard input.`,
		Example: `  tilecheck report shards/*.json
  tilecheck report report.json --format html -o report.html`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			report, err := commands.MergeFiles(paths, os.Stdin)
			if err != nil {
				return err
			}
			return flags.finish(report)
		},
	}
	flags.register(cmd)
	root.AddCommand(cmd)
}
