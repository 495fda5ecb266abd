// Command tilecheck checks that every member of a collective gets exactly what it promises.
// This package holds flags, progress and exit codes. Each command registers itself from its own file.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/words"
)

// exitCode is returned as an error by a command that has already said all it has to.
type exitCode int

const (
	exitViolated   exitCode = 1
	exitBadInput   exitCode = 2
	exitCannotTell exitCode = 3
)

func (code exitCode) Error() string { return fmt.Sprint("exit code ", int(code)) }

var root = &cobra.Command{
	Use:   "tilecheck",
	Short: "Check that every member of a collective gets exactly what it promises",
	Long: `tilecheck checks that every member of a collective gets exactly what it promises.

Exit codes: 0 everything checked holds, 1 a law is violated, 2 the input or the call is wrong,
3 cannot tell.`,
	Example:       "  tilecheck verify\n  tilecheck plan --tile 2x4 --tiling bisection\n  tilecheck check plan.json",
	SilenceErrors: true,
	SilenceUsage:  true,
	RunE: func(cmd *cobra.Command, _ []string) error {
		fmt.Fprint(os.Stderr, cmd.UsageString())
		return exitBadInput
	},
}

// version is set by the release build.
var version string

func main() {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root.Version = version
	err := root.ExecuteContext(context.Background())
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if err != nil {
		message := strings.NewReplacer("\n\n", "; ", "\n\t", " ").Replace(strings.TrimSpace(err.Error()))
		fmt.Fprintln(os.Stderr, "tilecheck:", words.Printable(message))
		os.Exit(int(exitBadInput))
	}
}
