package conformance

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

func writing(op string, keys Answer, handle Handler) Handler {
	declared := Answer{"ops": []string{op}, "max_members": 7}
	maps.Copy(declared, keys)
	return declaring("program", declared, handle)
}

func TestTheStandardAlgorithmsHold(t *testing.T) {
	t.Parallel()
	keys := standardHello()
	keys["max_members"] = 4
	if found := run(t, declaring("program", keys, Model), seeded(1)); found.Verdict != spec.Holds {
		t.Errorf("%s: %+v", found.Verdict, violations(found.Results))
	}
}

func TestWhatIsDeclaredOfAProgramIsAssumed(t *testing.T) {
	t.Parallel()
	ring := Answer{"operator": "ordered", "parameters": map[string][]string{"algorithm": {"ring"}}}
	if got := summary(run(t, writing("all_reduce", ring, Model), seeded(1))); got != "data/rank-order test: program all_reduce" {
		t.Errorf("a ring with an operator that does not commute: %q", got)
	}
}

// swapping answers for two ranks, each of which sends before it receives. Keys are added to the reply.
func swapping(keys string) Handler {
	return func(Request) (Answer, error) {
		var answer Answer
		err := json.Unmarshal([]byte(`{"programs": [
			{"rank": 0, "steps": [{"do": "copy", "src": "input[0]", "dst": "output[0]"},
				{"do": "send", "to": 1, "src": "input[0]"}, {"do": "receive", "from": 1, "dst": "output[1]"}]},
			{"rank": 1, "steps": [{"do": "copy", "src": "input[0]", "dst": "output[1]"},
				{"do": "send", "to": 0, "src": "input[0]"}, {"do": "receive", "from": 0, "dst": "output[0]"}]}]`+keys+`}`), &answer)
		return answer, err
	}
}

func TestAReplyMayChooseOnlyItsCount(t *testing.T) {
	r := testkit.Must(ParseRequest(`{"type": "program", "op": "allgather", "ranks": 2, "count": 3}`))
	for _, test := range []struct {
		declared Answer
		keys     string
		want     spec.Law
	}{
		{nil, `, "count": 1`, ""},
		{Answer{"rounds": 3}, `, "count": 1, "op": "all-gather", "ranks": 2, "in_place": false`, ""},
		{Answer{"buffer": 0}, `, "count": 1`, spec.ProgramDeadlock},
		{nil, ``, spec.DataResult},
		{nil, `, "count": 0`, spec.ConformWellFormed},
		{nil, `, "count": 1, "ranks": 1`, spec.ConformWellFormed},
		{nil, `, "count": 1, "op": "gather"`, spec.ConformWellFormed},
		{nil, `, "count": 1, "padding": [[0, 0]]`, spec.ConformWellFormed},
		{nil, `, "programs": []`, spec.ConformWellFormed},
		{nil, `, "programs": [{"rank": 0, "in_place_at": 0}]`, spec.ConformWellFormed},
		{nil, `, "programs": [{"rank": 2, "steps": [{"do": "receive", "from": 0, "dst": "scratch[0]"}]}]`, spec.ConformWellFormed},
	} {
		found := run(t, writing("allgather", test.declared, swapping(test.keys)), Options{Case: &r})
		broken := slices.ContainsFunc(found.Results, func(r spec.Result) bool { return r.Law == test.want && r.Verdict == spec.Violated })
		if test.want == "" && found.Verdict != spec.Holds || test.want != "" && !broken {
			t.Errorf("%v %s: %s with %+v", test.declared, test.keys, found.Verdict, violations(found.Results))
		}
	}
}

// forgetsTheRootWhen reduces to rank 0, whatever the root, on some requests.
func forgetsTheRootWhen(when func(Request) bool) Handler {
	return writing("reduce", Answer{"parameters": map[string][]int{"radix": {2, 3}}}, func(r Request) (Answer, error) {
		if when(r) {
			*r.Root = 0
		}
		answer, err := Model(r)
		delete(answer, "root")
		return answer, err
	})
}

func oddWithRadix3(r Request) bool {
	return r.size() > 3 && r.size()%2 == 1 && string(r.Parameters["radix"]) == "3"
}

func TestAProgramsFaultIsShrunkAndItsSizesListed(t *testing.T) {
	t.Parallel()
	const least = `{"id":1,"type":"program","op":"reduce","ranks":5,"root":1,"count":1,"in_place":false,"parameters":{"radix":3}}`
	found := violations(run(t, forgetsTheRootWhen(oddWithRadix3), seeded(1)).Results)
	if len(found) != 1 || string(found[0].Counterexample) != least || !strings.Contains(found[0].Message, "are 5 and 7 of 1 to 7") {
		t.Errorf("got %+v", found)
	}
	large := testkit.Must(ParseRequest(`{"type":"program","op":"reduce","ranks":7,"root":4,"count":9,"parameters":{"radix":3}}`))
	found = violations(run(t, forgetsTheRootWhen(oddWithRadix3), Options{Case: &large, ShrinkCase: true}).Results)
	if len(found) == 0 || string(found[0].Counterexample) != least {
		t.Errorf("from seven ranks, got %+v", found)
	}
}

func TestAProgramsFaultCanBeKnown(t *testing.T) {
	t.Parallel()
	file := written(t, forgetsTheRootWhen(oddWithRadix3), seeded(1))
	if found := run(t, forgetsTheRootWhen(oddWithRadix3), knowing(file, 2)); found.Verdict != spec.Holds {
		t.Errorf("%s with %s, for\n%s", found.Verdict, summary(found), file)
	}
	worse := forgetsTheRootWhen(func(r Request) bool { return oddWithRadix3(r) || r.size() == 6 })
	if run(t, worse, knowing(file, 2)).Verdict != spec.Violated {
		t.Errorf("a fault at another size is excused by\n%s", file)
	}
}

// In a gather from any rank, timing decides which block lands where.
func TestTimingIsNoPass(t *testing.T) {
	r := testkit.Must(ParseRequest(`{"type": "program", "op": "gather", "ranks": 3}`))
	peer := writing("gather", nil, func(Request) (Answer, error) {
		return Answer{"programs": json.RawMessage(`[
			{"rank": 0, "steps": [{"do": "copy", "src": "input[0]", "dst": "output[0]"},
				{"do": "receive", "from": "any", "dst": "output[1]"}, {"do": "receive", "from": "any", "dst": "output[2]"}]},
			{"rank": 1, "steps": [{"do": "send", "to": 0, "src": "input[0]"}]},
			{"rank": 2, "steps": [{"do": "send", "to": 0, "src": "input[0]"}]}]`)}, nil
	})
	if found := run(t, peer, Options{Case: &r}); found.Verdict != spec.Violated {
		t.Errorf("got %+v", found.Results)
	}
}

func TestEveryProgramRequestIsValid(t *testing.T) {
	h := hello{requests: []string{"program"}, maxMembers: 1 << 10}
	h.algorithm = algorithm{collectives: []string{"reduce", "gather", "alltoall"}, inPlace: true, uneven: true, settings: []parameters{{}}}
	chosen := []*topic{topicOf("program")}
	sizes := map[int]bool{}
	for r := range casesOf(append(smallUnits(h, chosen), sampledUnits(h, chosen, 1)...), sweep.Shard{}) {
		sizes[r.size()] = true
		if again, err := ParseRequest(r.String()); err != nil || again.String() != r.String() {
			t.Fatalf("%v is read back as %v: %v", r, again, err)
		}
	}
	if len(sizes) != 46 {
		t.Errorf("the sizes are %v", sortedKeys(sizes))
	}
}
