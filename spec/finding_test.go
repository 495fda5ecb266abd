package spec_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/spec"
)

func ExampleFindings_Results() {
	findings := spec.Findings{{
		Law: spec.CastExactlyOnce, Message: "rank 2 never receives", Breaks: []spec.Law{spec.CastReachable},
	}}
	for _, result := range findings.Results([]spec.Law{spec.CastIngress, spec.CastExactlyOnce, spec.CastReachable}, spec.Result{}) {
		fmt.Printf("%s %s %q\n", result.Law, result.Verdict, result.Message)
	}
	// Output:
	// cast/ingress holds ""
	// cast/exactly-once violated "rank 2 never receives"
	// cast/reachable violated "follows from cast/exactly-once"
}

func TestAConsequenceAloneNamesItsCause(t *testing.T) {
	findings := spec.Findings{
		{Law: spec.CastReachable, Message: "unsure", Unsure: true},
		{Law: spec.CastLiveOnly, Message: "cause", Breaks: []spec.Law{spec.CastReachable}},
	}
	got := findings.Results([]spec.Law{spec.CastReachable, spec.CastIngress}, spec.Result{Replay: "again"})
	if got[0].Verdict != spec.Violated || got[0].Message != "unsure; cause" || got[0].Replay != "again" || got[1].Replay != "" {
		t.Errorf("got %+v", got)
	}
	if verdict := findings[:1].Verdict(); verdict != spec.Inconclusive {
		t.Errorf("an unsure finding is %s", verdict)
	}
}

func TestFindingsKeepAFewOfEachKind(t *testing.T) {
	var findings spec.Findings
	for i := range 5 {
		findings.Add(spec.Finding{Law: spec.CastIngress, Kind: "a", Message: fmt.Sprint(i), More: i / 4 * 10,
			Breaks: []spec.Law{spec.CastCausal}[:i/4]})
	}
	findings.Add(spec.Finding{Law: spec.CastIngress, Kind: "b", Message: "kind"})
	findings.Add(spec.Finding{Law: spec.CastLiveOnly, Kind: "a", Message: "law"})
	findings.Add(spec.Finding{Law: spec.CastIngress, Kind: "a", Message: "unsure", Unsure: true})
	if got := findings.String(); got != "0; 1; 2 (and 12 more like it); kind; law; unsure" {
		t.Errorf("got %s", got)
	}
	if len(findings.Against(spec.CastCausal)) == 0 {
		t.Error("a finding that is only counted loses what it breaks")
	}
}

func TestOverall(t *testing.T) {
	for _, c := range [][]spec.Verdict{ // the last is the overall verdict of the others
		{spec.Inconclusive},
		{spec.Skipped, spec.Inconclusive},
		{spec.Holds, spec.Skipped, spec.Refuted, spec.Holds},
		{spec.Holds, spec.Inconclusive, spec.Inconclusive},
		{spec.Holds, "unheard of", spec.Inconclusive},
		{spec.Inconclusive, spec.Violated, spec.Holds, spec.Violated},
	} {
		var results []spec.Result
		for _, verdict := range c[:len(c)-1] {
			results = append(results, spec.Result{Verdict: verdict})
		}
		if got := spec.Overall(results); got != c[len(c)-1] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestFilter(t *testing.T) {
	for pattern, want := range map[string]int{"tile": 3, "TILE/": 3, "tile/*": 3, "tile/s?lect": 1, "exactly-once": 1, "til": 0, "": 0} {
		filter, err := spec.NewFilter(pattern)
		got := filter.Among([]spec.Law{spec.TileSelect, spec.TileReshape, spec.TileRoundTrip, spec.CastExactlyOnce, spec.TilingCover})
		if (err != nil) != (want == 0) || err == nil && len(got) != want {
			t.Errorf("%q picks %v, %v", pattern, got, err)
		}
	}
}

func TestTheCatalogueIsInOrderAndStatesEachLawOnce(t *testing.T) {
	laws := spec.Laws()
	if laws[0] != spec.TileRoundTrip || !laws[len(laws)-1].IsClaim() || laws[0].IsClaim() {
		t.Errorf("got %v", laws)
	}
	for i, law := range laws {
		if law.Statement() == "" || slices.Index(laws, law) != i {
			t.Errorf("%s is repeated or has no statement", law)
		}
	}
}

func TestAFilterCanBeWidened(t *testing.T) {
	narrow, _ := spec.NewFilter("tile/select")
	if wide := narrow.With(spec.CastIngress); !wide.Picks(spec.CastIngress) || wide.Picks(spec.CastCausal) ||
		!(spec.Filter{}).With(spec.CastIngress).Picks(spec.CastCausal) {
		t.Errorf("got %v", wide)
	}
}
