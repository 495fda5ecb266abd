package conformance

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestTextsThatDifferOnlyInNumbersHaveOneReason(t *testing.T) {
	groups := [][]string{
		{"index 3 out of range [0, 2]", "index -14 out of range []", "index 0  out of range [7]"},
		{"no tile 2x3:3,1 at 0x7f3a", "no tile 5 at 0xc000"},
		{"bad layout (4,(2,2)):(1,(4,8))", "bad layout 4:1"},
		{"sizes (3,) in job 123e4567-e89b-12d3-a456-426614174000", "sizes (2, 2) in job 00000000-aaaa-bbbb-cccc-0123456789ab"},
		{"index 3 is odd"},
		{"", " "},
	}
	seen := map[reason]bool{noReason: true}
	for _, texts := range groups {
		want := mask(texts[0])
		if seen[want] {
			t.Errorf("%q is taken for another text", texts[0])
		}
		seen[want] = true
		for _, text := range texts {
			if got := mask(text); got != want {
				t.Errorf("%q gives %q, not %q", text, got, want)
			}
		}
	}
}

// refusing refuses the routes for which why has a text.
func refusing(why func(r Request) string) Handler {
	return capped(declaring("route", Answer{"down": false}, func(r Request) (Answer, error) {
		if text := why(r); text != "" {
			return nil, errors.New(text)
		}
		return Model(r)
	}))
}

func oddSizes(r Request) string {
	if r.size()%2 == 0 {
		return ""
	}
	return fmt.Sprintf("%d members in %v are odd", r.size(), r.Tile.Sizes())
}

func TestANewRefusalDoesNotHideBehindAKnownOne(t *testing.T) {
	t.Parallel()
	worse := refusing(func(r Request) string {
		if r.size() == 5 {
			return "the table is full"
		}
		return oddSizes(r)
	})
	file := written(t, refusing(oddSizes), Options{})
	if found := run(t, refusing(oddSizes), knowing(file, 2)); found.Verdict != spec.Holds {
		t.Errorf("the same refusal gives %s, for\n%s", summary(found), file)
	}
	if got := summary(run(t, worse, knowing(file, 2))); got != `conform/accepts test: route, "the table is full"` {
		t.Errorf("a new refusal gives %q, for\n%s", got, file)
	}
	textless := regexp.MustCompile(`; says \\".*?\\"`).ReplaceAllString(file, "")
	if found := run(t, worse, knowing(textless, 2)); textless == file || found.Verdict != spec.Holds {
		t.Errorf("an entry without a text gives %s, for\n%s", summary(found), textless)
	}
}

func TestATextThatVariesIsOneFault(t *testing.T) {
	t.Parallel()
	calls := 0
	peer := refusing(func(r Request) string {
		calls++
		if r.size() != 3 {
			return ""
		}
		return "no worker " + string([]byte{'a' + byte(calls%26), 'a' + byte(calls/26%26)})
	})
	if got := violations(run(t, peer, Options{}).Results); len(got) != 1 {
		t.Errorf("got %+v", got)
	}
	if file := written(t, peer, Options{}); run(t, peer, knowing(file, 2)).Verdict != spec.Holds {
		t.Errorf("this does not excuse it:\n%s", file)
	}
}

// nestedSlices behaves as Monarch's slices do behind an adapter that unwraps unsigned arguments.
func nestedSlices(keys Answer) Handler {
	return declaring("select point reshape", keys, func(r Request) (Answer, error) {
		switch {
		case r.hasNegative():
			panic("expected an unsigned integer")
		case !nests(*r.Tile):
			return nil, errors.New("nonrectangular shape")
		case r.Type == "point":
			return Model(r)
		}
		answer, err := monarchSlices(r)
		if r.Type == "select" && err == nil {
			if tile, ok := answer["tile"].(model.Tile); ok && !nests(tile) {
				return nil, errors.New("nonrectangular shape")
			}
		}
		return answer, err
	})
}

func TestFourFaultsOfSlicesAreFourResults(t *testing.T) {
	t.Parallel()
	found := violations(run(t, nestedSlices(Answer{"unsigned": true, "max_members": 32}), seeded(1)).Results)
	if len(found) != 4 || !strings.Contains(fmt.Sprint(found), "an everyday case fails too, every third GPU of 2x8") {
		t.Errorf("got %+v", found)
	}
	undeclared := violations(run(t, capped(nestedSlices(nil)), seeded(1)).Results)
	if len(undeclared) != 5 || !strings.Contains(fmt.Sprint(undeclared), `declare "unsigned": true`) {
		t.Errorf("without the declaration, got %+v", undeclared)
	}
}

func TestADeclarationNarrowsOnlyTheInputs(t *testing.T) {
	t.Parallel()
	found := run(t, nestedSlices(Answer{"unsigned": true, "strides": "nested", "max_members": 32}), seeded(1))
	if got := summary(found); !strings.Contains(got, "reshape, panic") || strings.Contains(got, "conform/accepts") {
		t.Errorf("got:\n%s", got)
	}
	if !strings.Contains(fmt.Sprint(found.Notes), "select requests refused") {
		t.Errorf("the refusals are not counted: %q", found.Notes)
	}
}

func TestClamping(t *testing.T) {
	t.Parallel()
	asPython := func(r Request) (Answer, error) {
		if *r.Dim < 0 || *r.Dim >= r.Tile.Dims() {
			return Model(r)
		}
		size := r.Tile.Sizes()[*r.Dim]
		for _, bound := range []*int{r.Begin, r.End} {
			if *bound < 0 {
				*bound += size
			}
			*bound = max(0, min(*bound, size))
		}
		return Model(r)
	}
	declared := Answer{"clamp": true}
	if found := run(t, capped(declaring("select", declared, asPython)), Options{}); found.Verdict != spec.Holds {
		t.Errorf("clamping as declared: %s", summary(found))
	}
	if found := run(t, capped(declaring("select", nil, asPython)), Options{}); !strings.Contains(fmt.Sprint(found.Results), `"clamp": true`) {
		t.Errorf("clamping undeclared: %s", summary(found))
	}
	if got := summary(run(t, capped(declaring("select", declared, Model)), Options{})); !strings.Contains(got, "an end past the size") {
		t.Errorf("declared, but not clamping: %s", got)
	}
}

func TestALawThatFailsWithAnotherFollowsFromIt(t *testing.T) {
	t.Parallel()
	peer := capped(losesLastWhen(odd))
	for want, options := range map[string]Options{
		"follows from cast/exactly-once": {},
		"follows from a known failure":   knowing(written(t, peer, Options{}), 1),
	} {
		results := run(t, peer, options).Results
		if !slices.ContainsFunc(results, func(r spec.Result) bool { return r.Law == spec.CastReachable && r.Message == want }) {
			t.Errorf("no result %s: %+v", want, results)
		}
	}
}

// Only the samples of clusters are tried here. The whole run is in TestEveryFaultIsCaughtAndShrunk.
func TestEverySeedHasHostsDownInARow(t *testing.T) {
	h := hello{requests: []string{"route"}, down: true, maxMembers: model.MaxEnumerated, maxRank: 1 << 40}
	clusters := *topicOf("route")
	clusters.samples = 0
	for seed := range uint64(10) {
		met := 0
		for r := range casesOf(sampledUnits(h, []*topic{&clusters}, seed+1), sweep.Shard{}) {
			if deadHostsInARow(r) >= 4 {
				met++
			}
		}
		if met < 10 {
			t.Errorf("seed %d has %d such cases", seed+1, met)
		}
	}
}

func TestLimitsOfDepthAndFanOut(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		keys  Answer
		want  string
		least int
	}{
		{Answer{"max_depth": 3, "max_fan_out": 2}, "", 0},
		{Answer{"max_depth": 2}, "conform/max-depth test: route", 8},
		{Answer{"max_fan_out": 1}, "conform/max-fan-out test: route", 3},
	} {
		found := run(t, capped(declaring("route", test.keys, losesLastWhen(func(Request, int) bool { return false }))), Options{})
		if got := summary(found); got != test.want || got == "" && found.Verdict != spec.Holds {
			t.Errorf("%v: %s with %q", test.keys, found.Verdict, got)
		}
		for _, result := range violations(found.Results) {
			if r := testkit.Must(ParseRequest(string(result.Counterexample))); r.size() != test.least {
				t.Errorf("%v is not shrunk: %v", test.keys, r)
			}
		}
	}
}

func TestTheFrozenRefusalsAreStillKnown(t *testing.T) {
	t.Parallel()
	file := testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "known-failures-1-says.jsonl")))
	if found := run(t, refusing(oddSizes), knowing(string(file), 2)); found.Verdict != spec.Holds {
		t.Error(summary(found))
	}
}
