package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/mutate/mutant"
)

// A test is one test function, as it ran with no mutant on.
type test struct {
	binary, dir, name string
	cost              time.Duration
	// reaches holds the mutants that would have changed some value. No other can make it fail.
	reaches map[mutant.ID]bool
}

// testsOf lists a test binary's functions.
func testsOf(binary, dir string) (tests []*test, err error) {
	cmd := exec.Command(binary, "-test.list", "^(Test|Example|Fuzz)")
	cmd.Dir = dir
	names, err := cmd.Output()
	for name := range strings.FieldsSeq(string(names)) {
		tests = append(tests, &test{binary: binary, dir: dir, name: name})
	}
	return tests, err
}

// run returns the test's processor time, and an error if it fails. A mutant that runs away ends by processor
// time or memory, so that a busy machine kills none. The clock only ends one that hangs.
func (t *test) run(limit time.Duration, variable string) (time.Duration, error) {
	caps := fmt.Sprintf(`ulimit -t %.0f -v 8000000 && exec "$@"`, limit.Seconds())
	cmd := exec.Command("bash", "-c", caps, "-", t.binary, "-test.short", "-test.failfast",
		"-test.timeout", (10 * limit).String(), "-test.run", "^"+t.name+"$")
	cmd.Dir = t.dir
	cmd.Env = append(os.Environ(), "RAPID_NOFAILFILE=true", "RAPID_SHRINKTIME=0s", variable)
	cmd.Env = append(cmd.Env, "TMPDIR="+filepath.Dir(t.binary)) // a test that is killed does not clean up
	output, err := cmd.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("%s in %s: %w\n%s", t.name, t.dir, err, output)
	}
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), nil
}

// survey runs the test with no mutant on, which must pass.
func (t *test) survey() error {
	log := t.binary + "." + t.name
	if err := os.WriteFile(log, nil, 0o666); err != nil {
		return err
	}
	var err error
	t.cost, err = t.run(5*time.Minute, mutant.LogVariable+"="+log)
	if err != nil {
		return fmt.Errorf("a test fails without any mutant: %w", err)
	}
	lines, err := os.ReadFile(log)
	t.reaches = map[mutant.ID]bool{}
	for line := range strings.FieldsSeq(string(lines)) {
		id, _ := strconv.Atoi(line) // the switches wrote it
		t.reaches[mutant.ID(id)] = true
	}
	return err
}

// A fate is what became of a mutant.
type fate string

const (
	killed    fate = "killed"
	survives  fate = "survives"
	unreached fate = "changes no value in any test"
)

// fateOf tries the tests that reach a mutant, cheapest first, until one fails or they have spent a budget.
// Giving up counts as survival, so the budget can only lower the score.
func fateOf(id mutant.ID, tests []*test, budget time.Duration) fate {
	reaching := slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return !t.reaches[id] })
	if len(reaching) == 0 {
		return unreached
	}
	slices.SortStableFunc(reaching, func(a, b *test) int { return cmp.Compare(a.cost, b.cost) })
	for _, t := range reaching {
		spent, err := t.run(4*t.cost+2*time.Second, fmt.Sprint(mutant.ActiveVariable, "=", id))
		if err != nil {
			return killed
		}
		budget -= spent
		if budget < 0 {
			break
		}
	}
	return survives
}
