package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/conformance"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:     "serve",
		Short:   "Be the reference implementation, on the conformance protocol",
		Example: `  echo '{"id":1,"type":"hello","protocol":1}' | tilecheck serve`,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return conformance.Handler(conformance.Model).Serve(os.Stdin, os.Stdout)
		},
	})
}
