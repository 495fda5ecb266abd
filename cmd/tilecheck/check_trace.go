package main

import (
	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/commands"
)

func addTraceFlags(cmd *cobra.Command, options *commands.TraceOptions) {
	cmd.Flags().StringVar(&options.History, "history", "",
		"if a trace is not linearizable, write porcupine's visualisation to the HTML `FILE`")
}
