// Mutate measures how many small faults the tests catch. It prints each mutant that survives, and a score for
// each area of the code. Run it from the root of the repository:
//
//	go run ./internal/mutate [-sample N] [-seed N] [-budget TIME] [AREA...]
package main

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const module = "github.com/tilecheck/tilecheck"

// An area is packages that are scored together. Their own tests are run, and those of some others.
type area struct {
	name                 string
	packages, alsoTested string
}

var areas = []area{
	{"model", "./model/... ./spec ./internal/collective", "./internal/check/programs"},
	{"checkers", "./internal/check/... ./linearizability", "./internal/commands ./invariants ./internal/formats ./internal/catalogue ./exec/explore"},
	{"explorer", "./exec/explore/...", "./internal/check/programs ./internal/commands"},
	{"actors", "./internal/actors", "./tiletest"},
	{"executors", "./exec ./internal/castrun", ""},
	{"readers", "./internal/formats/...", "./internal/commands ./fuzz ."},
	{"ledger", "./internal/ledger", "./internal/check/traces ./linearizability"},
}

var (
	sample = flag.Int("sample", 100, "how many mutants of each area to try; 0 tries all")
	seed   = flag.Uint64("seed", 1, "picks the sample")
	budget = flag.Duration("budget", 3*time.Second, "the processor time after which no more tests are started on a mutant")
)

func main() {
	flag.Parse()
	if err := run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(2)
	}
}

func run(names []string) error {
	chosen := areas
	if len(names) > 0 {
		chosen = slices.DeleteFunc(slices.Clone(areas), func(a area) bool { return !slices.Contains(names, a.name) })
	}
	if len(chosen) < len(names) {
		return fmt.Errorf("%q are not all areas; those are listed in internal/mutate/main.go", names)
	}
	for _, a := range chosen {
		if err := a.score(); err != nil {
			return err
		}
	}
	return nil
}

func (a area) score() error {
	folder, err := os.MkdirTemp("", "mutate")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	o := &overlay{Replace: map[string]string{}, folder: folder}
	all, err := o.mutate(strings.Fields(a.packages))
	if err != nil {
		return err
	}
	tests, err := a.tests(o)
	if err != nil {
		return err
	}
	tried := drawFrom(all)
	fates := make([]fate, len(tried))
	workers := newWorkers()
	for i, m := range tried {
		workers.Go(func() error {
			fates[i] = fateOf(m.id, tests, *budget)
			if fates[i] != killed {
				fmt.Printf("%v: %s\n", m, fates[i])
			}
			return nil
		})
	}
	err = workers.Wait()
	kills := len(slices.DeleteFunc(fates, func(f fate) bool { return f != killed }))
	fmt.Printf("%s: %d mutants, %d tried, %d killed (%.1f%%)\n", a.name, len(all), len(tried), kills, 100*float64(kills)/float64(len(tried)))
	return err
}

// tests builds the area's tests, and runs each once.
func (a area) tests(o *overlay) (tests []*test, err error) {
	packages, err := list(strings.Fields(a.packages + " " + a.alsoTested)...)
	if err != nil {
		return nil, err
	}
	for _, p := range packages {
		if len(p.TestGoFiles)+len(p.XTestGoFiles) == 0 {
			continue
		}
		binary, err := o.compile(p)
		if err != nil {
			return nil, err
		}
		own, err := testsOf(binary, p.Dir)
		if err != nil {
			return nil, err
		}
		tests = append(tests, own...)
	}
	workers := newWorkers()
	for _, t := range tests {
		workers.Go(t.survey)
	}
	return tests, workers.Wait()
}

// drawFrom returns the sample, in the order of the source.
func drawFrom(all []mutation) (drawn []mutation) {
	if *sample <= 0 || *sample >= len(all) {
		return all
	}
	positions := rand.New(rand.NewPCG(*seed, 0)).Perm(len(all))[:*sample]
	slices.Sort(positions)
	for _, position := range positions {
		drawn = append(drawn, all[position])
	}
	return drawn
}

func newWorkers() *errgroup.Group {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	return &workers
}
