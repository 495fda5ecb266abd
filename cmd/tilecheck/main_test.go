package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// TestMain puts this program on the PATH as tilecheck.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"tilecheck": main}) }

// TestScripts adds one command, "exits CODE PROGRAM ARGS...", and $REPO.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", testkit.Path())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := strconv.Itoa(codeOf(ts.Exec(args[1], args[2:]...))); got != args[0] {
					ts.Fatalf("exit code %s, want %s", got, args[0])
				}
			},
		},
	})
}

func codeOf(err error) int {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	if err != nil {
		return -1
	}
	return 0
}

// tilecheck runs the program, and returns its standard output, standard error and exit code.
func tilecheck(t *testing.T, stdin string, args ...string) (string, string, int) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "tilecheck", args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	code := codeOf(cmd.Run())
	return stdout.String(), stderr.String(), code
}

func readTestdata(name string) string {
	return string(testkit.Must(os.ReadFile(testkit.Path("testdata", name))))
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range root.Commands() {
		if help, _, code := tilecheck(t, "", cmd.Name(), "--help"); code != 0 || !strings.Contains(help, "Examples:") {
			t.Errorf("%s --help exits %d with:\n%s", cmd.Name(), code, help)
		}
	}
}
