package main

import (
	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/suite"
)

func addTraceFlags(*cobra.Command, *suite.TraceOptions) {}
