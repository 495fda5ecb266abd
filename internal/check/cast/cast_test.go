package cast

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func schedule(tile string, op model.Op, steps string, down ...model.Rank) model.Schedule {
	members := testkit.Must(model.ParseTile(tile))
	s := model.Schedule{Group: model.Group{Members: members, Down: model.Ranks(down...)}, Op: op}
	s.Entries = []model.Rank{members.Root()}
	if err := json.Unmarshal([]byte(steps), &s.Steps); err != nil {
		panic(err)
	}
	return s
}

func TestCastBlamesTheCause(t *testing.T) {
	for want, s := range map[string]model.Schedule{
		"rank 1 never receives, which cuts off 3 ranks: 1, 2 and 3":                                                        schedule("4", "", "[[1,2],[2,3]]"),
		"rank 1 never sends, which cuts off 2 ranks: 1 and 2":                                                              schedule("3", model.Reduce, "[[2,1]]"),
		"rank 0, the ingress, receives from 1 (step 2)":                                                                    schedule("2", "", "[[0,1],[1,0]]"),
		"rank 1 sends twice: to 0 (step 1) and to 0 (step 2)":                                                              schedule("2", model.Gather, "[[1,0],[1,0]]"),
		"rank 1 sends to 2 (step 1) before it receives from 0 (step 2)":                                                    schedule("3", "", "[[1,2],[0,1]]"),
		"rank 1 sends to 0 (step 1) before it receives from 2 (step 2)":                                                    schedule("3", model.Reduce, "[[1,0],[2,1]]"),
		"rank 1 sends to itself (step 1) and is not connected to the ingress":                                              schedule("2", "", "[[1,1]]"),
		"1→2 (step 1) and 2→1 (step 2) form a cycle that is not connected to the ingress, which cuts off 2 ranks: 1 and 2": schedule("3", "", "[[1,2],[2,1]]"),
		"rank 2 is down but receives from 0 (step 1) and sends to 3 (step 3), which cuts off 1 rank: 3":                    schedule("4", "", "[[0,2],[0,1],[2,3]]", 2),
		"rank 1 is not a member (are indices being used as ranks?) but receives from 0 (step 1); rank 2 never receives":    schedule("2:2", "", "[[0,1]]"),
		"rank 2 never receives; rank 3 never receives; rank 4 never receives (and 134,217,723 more like it)":               schedule("134217728", "", "[[0,1]]"),
	} {
		if got := Contract(s, Ordered).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// plainlyBroken reads each law as it is written, for steps that lead away from the root.
func plainlyBroken(s model.Schedule) map[spec.Law]bool {
	broken := map[spec.Law]bool{spec.CastIngress: len(s.Entries) == 0 && s.LiveCount() > 0}
	received, reached := map[model.Rank]int{}, map[model.Rank]bool{}
	for _, entry := range s.Entries {
		broken[spec.CastIngress] = broken[spec.CastIngress] || !s.IsLive(entry)
		received[entry]++
		reached[entry] = s.IsLive(entry)
	}
	for _, step := range s.Steps {
		broken[spec.CastMembersOnly] = broken[spec.CastMembersOnly] || !s.Has(step.From) || !s.Has(step.To)
		broken[spec.CastLiveOnly] = broken[spec.CastLiveOnly] || s.Down.Contains(step.From) || s.Down.Contains(step.To)
		broken[spec.CastCausal] = broken[spec.CastCausal] || received[step.From] == 0
		received[step.To]++
	}
	for range s.Steps {
		for _, step := range s.Steps {
			reached[step.To] = reached[step.To] || reached[step.From] && s.IsLive(step.To)
		}
	}
	for rank := range s.Live() {
		broken[spec.CastExactlyOnce] = broken[spec.CastExactlyOnce] || received[rank] != 1
		broken[spec.CastReachable] = broken[spec.CastReachable] || !reached[rank]
	}
	broken[spec.CastConverge] = broken[spec.CastExactlyOnce] || broken[spec.CastReachable]
	return broken
}

// randomSchedule is a random tree, unlike any tiling's, with a few ranks changed at random.
func randomSchedule(random *rand.Rand) model.Schedule {
	tile := testkit.Must(model.ParseTile([]string{"1", "3", "5+1", "2x2:1x3", "2x3", "200"}[random.IntN(6)]))
	s := model.Schedule{Group: model.Group{Members: tile}}
	s.Down.AddRange(7, model.Rank(tile.Len()-1-random.IntN(3)))
	if rank := model.Rank(random.IntN(8)); s.Has(rank) {
		s.Down.Add(rank)
	}
	live := slices.Collect(s.Live())
	random.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
	for i, rank := range live {
		if i == 0 || random.IntN(20) == 0 {
			s.Entries = append(s.Entries, rank)
		} else {
			s.Steps = append(s.Steps, model.Step{From: live[random.IntN(i)], To: rank})
		}
	}
	for range random.IntN(4) {
		a, b, i := model.Rank(random.IntN(7)), model.Rank(random.IntN(7)), random.IntN(len(s.Steps)+1)
		switch change := random.IntN(8); {
		case change == 0:
			s.Entries = []model.Rank{a, b}[:random.IntN(3)]
		case change == 1 || i == len(s.Steps):
			s.Steps = slices.Insert(s.Steps, i, model.Step{From: a, To: b})
		case change == 2:
			s.Steps = slices.Delete(s.Steps, i, i+1)
		case change == 3:
			s.Steps[i].To = a
		case change == 4:
			s.Steps[i], s.Steps[0] = s.Steps[0], s.Steps[i]
		default:
			s.Steps[i].From = a
		}
	}
	return s
}

func TestCastAgreesWithTheLawsAsWritten(t *testing.T) {
	random, lawful := rand.New(rand.NewPCG(1, 2)), 0
	for range 20_000 {
		outward := randomSchedule(random)
		broken := plainlyBroken(outward)
		for _, s := range []model.Schedule{outward, outward.Reverse()} {
			findings := diagnose(s, Ordered)
			for _, law := range Laws(s.Op, Ordered) {
				if got := len(findings.Against(law)) > 0; got != broken[law] {
					t.Fatalf("%+v: %s is broken: got %v, want %v: %v", s, law, got, broken[law], findings)
				}
			}
			if runsInPasses(s, 1) != (findings == nil) || runsInPasses(s, maxPasses) != (diagnose(s, AsSet) == nil) {
				t.Fatalf("%+v: the fast path disagrees with %v", s, findings)
			}
			if findings == nil {
				lawful++
			}
		}
	}
	if lawful < 5000 {
		t.Errorf("only %d schedules were lawful", lawful)
	}
}

func TestTraffic(t *testing.T) {
	for _, c := range []struct {
		op     model.Op
		steps  string
		change func(*model.Flow)
		want   spec.Verdict
	}{
		{model.Broadcast, "[[1,2],[0,1]]", nil, spec.Holds},
		{model.Broadcast, "[[0,1]]", nil, spec.Violated},
		{model.Broadcast, "[[0,1],[0,2],[1,2]]", nil, spec.Inconclusive},
		{model.Broadcast, "[[0,1],[0,2]]", func(f *model.Flow) { f.Messages = 2 }, spec.Inconclusive},
		{model.Broadcast, "[[0,1],[0,2]]", func(f *model.Flow) { f.Bytes = 0 }, spec.Inconclusive},
		{model.Broadcast, "[[0,1],[0,2]]", func(f *model.Flow) { f.Bytes = 4 }, spec.Inconclusive},
		{model.Broadcast, "[[0,1],[0,2]]", func(f *model.Flow) { f.Application = true }, spec.Inconclusive},
		{model.Scatter, "[[0,1],[0,2]]", func(f *model.Flow) { f.Bytes = 4 }, spec.Holds},
		{model.Reduce, "[[2,1],[1,0]]", nil, spec.Holds},
		{model.Reduce, "[[0,1],[1,2]]", nil, spec.Violated},
		{model.AllReduce, "[[0,1],[1,2],[2,1],[1,0]]", nil, spec.Holds},
		{model.AllReduce, "[[0,1],[1,2],[2,0]]", nil, spec.Inconclusive},
		{model.AllReduce, "[[0,1],[1,2],[1,0]]", nil, spec.Violated},
	} {
		s := schedule("3", c.op, c.steps)
		traffic := model.Traffic{Members: s.Members, Op: c.op}
		for _, step := range s.Steps {
			traffic.Flows = append(traffic.Flows, model.Flow{Step: step, Messages: 1, Bytes: 8})
		}
		if c.change != nil {
			c.change(&traffic.Flows[0])
		}
		if got := Traffic(traffic); got.Verdict() != c.want {
			t.Errorf("%s %s: got %s (%v), want %s", c.op, c.steps, got.Verdict(), got, c.want)
		}
	}
}

func TestCastNamesEntriesAndSamplesLongLists(t *testing.T) {
	forest := schedule("4", "", "[[0,2],[0,1]]", 3)
	forest.Entries = []model.Rank{0, 2, 3}
	headless := schedule("2", "", "[[0,1]]")
	headless.Entries = nil
	for want, s := range map[string]model.Schedule{
		"rank 3, an entry, is down; rank 2 receives twice: from the caller and from 0 (step 1)": forest,
		"there is no ingress, but rank 0 is live":                                               headless,
		"rank 1 receives 4 times: from 0 (step 1), from 0 (step 2), from 0 (step 3) and 1 more": schedule("2", "", "[[0,1],[0,1],[0,1],[0,1]]"),
		"rank 1 never receives, which cuts off 7 ranks: 1, 2, 3, 4, 5 and 2 more":               schedule("8", "", "[[1,2],[2,3],[3,4],[4,5],[5,6],[6,7]]"),
		"rank 2 is not a member but receives from 1 (step 2)":                                   schedule("2", "", "[[0,1],[1,2]]"),
	} {
		if got := Contract(s, Ordered).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	unordered := schedule("3", "", "[[1,2],[0,1]]")
	if findings := Contract(unordered, AsSet); findings != nil || slices.Contains(Laws("", AsSet), spec.CastCausal) ||
		!slices.Contains(Laws("", Ordered), spec.CastCausal) {
		t.Errorf("order matters in a set: %v", findings)
	}
}

func TestTrafficSaysWhoIsCutOffOrUnrecorded(t *testing.T) {
	traffic := model.Traffic{Members: testkit.Must(model.RowMajor(7)), Op: model.Broadcast, Root: 1,
		Flows: []model.Flow{{Step: model.Step{From: 1, To: 2}, Messages: 1, Bytes: 8}}}
	got := Traffic(traffic)
	if got.String() != "no chain of messages leads from the root, rank 1, to 5 ranks (0, 3, 4, 5 and 1 more)" ||
		got.Against(spec.CastExactlyOnce).Verdict() != spec.Violated {
		t.Errorf("got %+v", got)
	}
	traffic.Unrecorded = model.Ranks(2)
	if got := Traffic(traffic); got.Against(spec.CastReachable).Verdict() != spec.Inconclusive {
		t.Errorf("got %+v", got)
	}
}
