package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/render"
	"github.com/tilecheck/tilecheck/spec"
)

func init() {
	var markdown bool
	cmd := &cobra.Command{
		Use:     "laws [PATTERN...]",
		Short:   "List the laws and their statements",
		Example: "  tilecheck laws\n  tilecheck laws 'cast/*'",
		RunE: func(_ *cobra.Command, patterns []string) error {
			filter, err := spec.NewFilter(patterns...)
			if err != nil {
				return err
			}
			return new(output).write(func(w io.Writer) error {
				return render.WriteLaws(w, filter.Among(spec.Laws()), markdown)
			})
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write a Markdown table")
	root.AddCommand(cmd)
}
