package conformance

import (
	"bytes"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// written is the file of known failures that a run writes.
func written(t *testing.T, peer Handler, options Options) string {
	t.Helper()
	var file bytes.Buffer
	options.ListFailures = true
	if err := run(t, peer, options).Failures.Write(&file); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func knowing(file string, seed uint64) Options {
	options := seeded(seed)
	options.Known = testkit.Must(ReadKnownFailures(files.Source{Name: "known", Text: []byte(file)}))
	return options
}

func odd(_ Request, live int) bool { return live%2 == 1 }

func TestKnownFailuresMaskNothingElse(t *testing.T) {
	t.Parallel()
	const missed = "cast/exactly-once test: route"
	file := written(t, capped(losesLastWhen(odd)), Options{})
	for name, test := range map[string]struct {
		when func(Request, int) bool
		want string
	}{
		"the same": {odd, ""},
		"in part":  {func(_ Request, live int) bool { return live == 3 }, ""},
		"fixed": {func(Request, int) bool { return false },
			"conform/known-failures test: known failure of cast/exactly-once: route"},
		"another class":  {func(r Request, live int) bool { return odd(r, live) || r.Down.Contains(r.Tile.Root()) }, missed},
		"the same class": {func(r Request, live int) bool { return odd(r, live) || live == 4 }, missed},
		"shrinks into it": {func(r Request, live int) bool { return odd(r, live) || live == 8 && r.Tile.Dims() > 1 },
			missed},
	} {
		found := run(t, capped(losesLastWhen(test.when)), knowing(file, 5))
		if got := summary(found); got != test.want || got == "" && found.Verdict != spec.Holds {
			t.Errorf("%s: got %s with %q, for\n%s", name, found.Verdict, got, file)
		}
	}
}

func TestAKnownFailureOfOneTilingExcusesNoOther(t *testing.T) {
	t.Parallel()
	missing := func(families string) Handler {
		return capped(modelThen("route", tilings("block", "bisection"), func(r Request, answer Answer) {
			if steps := answer["steps"].([]model.Step); len(steps) == 2 && strings.Contains(families, r.Tiling) {
				answer["steps"] = steps[:1]
			}
		}))
	}
	found := run(t, missing("block bisection"), knowing(written(t, missing("block"), Options{}), 1))
	if got := violations(found.Results); len(got) != 1 || !bytes.Contains(got[0].Counterexample, []byte("bisection")) {
		t.Errorf("got %+v", got)
	}
}

func TestWritingAgainBringsTheSizesUpToDate(t *testing.T) {
	t.Parallel()
	worse := capped(losesLastWhen(func(_ Request, live int) bool { return live == 3 || live == 4 }))
	file := written(t, worse, knowing(written(t, capped(losesLastWhen(odd)), Options{}), 1))
	if strings.Count(file, `"class"`) != 1 || !strings.Contains(file, `"route; small cases of size 3,4"`) {
		t.Errorf("got %s", file)
	}
}

func TestTheSizesInAClass(t *testing.T) {
	for text, lawful := range map[string]bool{
		"route": true, "route; no small case": true, "route, ranks down; small cases of size 0,5-9": true,
		"route; 3": false, "route;": false, "route; small cases of size x": false,
	} {
		if class, reach, err := cutReach(text); (err == nil) != lawful || lawful && withReach(class, reach) != text {
			t.Errorf("%s gives %s, %v, %v", text, class, reach, err)
		}
	}
}

// One faulty implementation that only samples catch is tried, or all of them if -seeds is given.
func TestTheWrittenFileMakesOtherSeedsPass(t *testing.T) {
	for _, f := range append(faultyRouters(), otherFaulty()...) {
		if *seeds == 1 && (f.name != "a strided size of 13" || testing.Short()) {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			file := written(t, f.peer, seeded(1))
			for seed := range *seeds + 1 {
				if found := run(t, f.peer, knowing(file, seed+1)); found.Verdict != spec.Holds {
					t.Errorf("seed %d: %s with %+v, for\n%s", seed+1, found.Verdict, violations(found.Results), file)
				}
			}
		})
	}
}
