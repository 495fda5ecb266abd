package actors

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A randomProtocol relays each cast along a chain of its destinations, which tell the sender. But a share of its
// steps, picked by a hash of the question, do something else too. Each step may change a mode that the hash
// depends on, so the order of events matters. No step sends more than it took, beyond a little fuel, so it is finite.
type randomProtocol struct {
	seed    uint64
	promise Promise
	*roster
	// oddPercent is the share of steps that do something else.
	oddPercent int
}

type randomState struct {
	Mode, Fuel int
	// Heard has the ranks that have told the sender of each cast.
	Heard map[string][]model.Rank
}

type randomBody struct {
	Cast  int
	Route []model.Rank
}

func (p randomProtocol) Promise() Promise { return p.promise }
func (randomProtocol) Restart()           {}

func (p randomProtocol) Ask(questions []Question) (answers []Answer, _ error) {
	for _, q := range questions {
		random := rand.New(rand.NewPCG(uint64(sweep.CaseSeed(p.seed, q.Rank+q.State+q.Event, 0)), 0))
		if q.Event == "" {
			state := randomState{Fuel: random.IntN(2), Heard: map[string][]model.Rank{}}
			answers = append(answers, Answer{State: string(mustMarshal(state)), Watches: random.IntN(3) == 0})
		} else {
			answers = append(answers, p.step(q, random))
		}
	}
	return answers, nil
}

func (p randomProtocol) step(q Question, random *rand.Rand) (answer Answer) {
	var state randomState
	var event eventJSON
	var body randomBody
	_, _ = json.Unmarshal([]byte(q.State), &state), json.Unmarshal([]byte(q.Event), &event)
	_ = json.Unmarshal(event.Body, &body)
	send := func(to string, body randomBody) {
		answer.Send = append(answer.Send, Message{to, string(mustMarshal(body))})
	}
	switch c := p.casts[body.Cast]; {
	case event.Kind == "cast":
		send(fmt.Sprint(event.To[0]), randomBody{p.castNumbers[event.ID], event.To})
	case event.Kind != "message":
	case len(body.Route) > 0:
		answer.Deliver = []string{c.id}
		if len(body.Route) > 1 {
			send(fmt.Sprint(body.Route[1]), randomBody{body.Cast, body.Route[1:]})
		} else if p.promise.Replies {
			send(p.address(c.sender), randomBody{Cast: body.Cast})
		}
	case q.Rank == p.address(c.sender) && state.Heard[c.id] == nil:
		for _, member := range c.to.Members {
			state.Heard[c.id] = append(state.Heard[c.id], p.names.Rank(member))
		}
		answer.Results = []Result{{ID: c.id, Value: state.Heard[c.id]}}
	}
	if random.IntN(3) == 0 {
		state.Mode = random.IntN(3)
	}
	for odd := 0; odd < 3 && random.IntN(100) < p.oddPercent; odd++ {
		number := random.IntN(len(p.casts))
		anyone := p.address(actor(random.IntN(p.actors())))
		switch choice := random.IntN(20); {
		case choice < 2:
			answer.Deliver = nil
		case choice < 4:
			answer.Deliver = append(answer.Deliver, p.casts[number].id)
		case choice < 5:
			answer.Send = nil
		case choice < 10 && state.Fuel > 0:
			state.Fuel--
			send(anyone, randomBody{Cast: number, Route: make([]model.Rank, random.IntN(2))})
		case choice < 12 && event.Kind == "message":
			answer.Send = []Message{{anyone, string(event.Body)}}
			answer.Deliver = nil
		case choice < 16:
			answer.Timer = true
		case choice < 17:
			answer.Results = append(answer.Results, Result{ID: p.casts[number].id, Error: new("no luck")})
		case choice < 18:
			answer.Results = append(answer.Results, Result{ID: p.casts[number].id, Value: []model.Rank{model.Rank(random.IntN(3))}})
		case choice < 19 && random.IntN(4) == 0:
			return Answer{Failure: spec.Found(spec.ConformNoCrash, "panic", "it panics")}
		case random.IntN(4) == 0:
			answer.Deliver = append(answer.Deliver, "stray")
		}
	}
	answer.Timer = answer.Timer || event.Kind == "timeout" && random.IntN(3) > 0
	answer.State = string(mustMarshal(state))
	return answer
}

func newRandomProtocol(seed int) randomProtocol {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	members := 2 + random.IntN(3)
	w := Workload{Tile: testkit.Must(model.RowMajor(members)), Unordered: random.IntN(3) == 0}
	for range 2 + random.IntN(2) {
		var to model.RankSet
		for range 1 + random.IntN(3) {
			to.Add(model.Rank(random.IntN(members)))
		}
		sender := []string{"a", "a", "b", strconv.Itoa(random.IntN(members))}[random.IntN(4)]
		w.Casts = append(w.Casts, castlog.Request{Sender: sender, To: &to})
	}
	if kind := random.IntN(10); kind < len(faultKinds) {
		*w.budgetOf(faultKinds[kind]) = 1
	}
	order := []castlog.Order{castlog.None, castlog.FIFO, castlog.Causal, castlog.Total}[random.IntN(4)]
	return randomProtocol{
		seed: uint64(seed), promise: Promise{order, random.IntN(2) == 0}, roster: testkit.Must(newRoster(w)),
		oddPercent: []int{2, 5, 10, 30}[random.IntN(4)],
	}
}

func (p randomProtocol) search(t *testing.T, memo *memo, reduced bool) (*search, []spec.Law) {
	s := &search{world: newWorld(testkit.Must(newTable(memo, p.Workload))), laws: Laws(), reduced: reduced, budget: unlimited, patience: unlimited}
	if err := s.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	var broken []spec.Law
	for _, found := range s.witnesses {
		broken = append(broken, found.law)
	}
	slices.Sort(broken)
	return s, broken
}

func protocolCount() int {
	if os.Getenv("TILECHECK_CI") != "" {
		return 10_000
	}
	return 400
}

// Each witness must also replay from its stored form, and its cast log must be wrong to the checker of logs.
func TestReducedAndPlainSearchesAgree(t *testing.T) {
	counts := map[string]int{}
	for seed := range protocolCount() {
		p := newRandomProtocol(seed)
		memo := newMemo(p)
		plain, want := p.search(t, memo, false)
		reduced, got := p.search(t, memo, true)
		if !slices.Equal(got, want) || reduced.deadEnds != plain.deadEnds {
			t.Fatalf("protocol %d on %v: the reduced search breaks %v with %d dead ends, and the plain one %v with %d",
				seed, p.Flags(), got, reduced.deadEnds, want, plain.deadEnds)
		}
		for _, found := range reduced.witnesses {
			checkWitness(t, found, fmt.Sprint("protocol ", seed))
			counts[string(found.law)]++
			if found.loops {
				counts["loops"]++
			}
		}
		if reduced.states < plain.states {
			counts["reduced"]++
		}
		if len(want) == 0 {
			counts["correct"]++
		}
	}
	t.Log(counts)
	for _, class := range []string{
		"correct", "reduced", "loops", "delivery/addressed", "delivery/at-most-once", "delivery/everyone", "delivery/order",
		"delivery/replies", "conform/no-crash",
	} {
		if counts[class] < protocolCount()/100 {
			t.Errorf("only %d protocols are in the class %s", counts[class], class)
		}
	}
}

func checkWitness(t *testing.T, found witness, name string) {
	stored := testkit.Must(ParseCounterexample(mustMarshal(found.counterexample())))
	fresh := newWorld(testkit.Must(newTable(found.world.memo, stored.Workload)))
	if _, err := fresh.replay(t.Context(), stored); err != nil {
		t.Fatalf("%s: the run against %s does not replay: %v", name, found.law, err)
	}
	findings, story := found.tell()
	if !isOfDelivery(found.law) || findings[0].Kind == "unlawful-error" {
		return
	}
	var text bytes.Buffer
	if err := castfile.Write(&text, testkit.Must(found.castLog(t.Context()))); err != nil {
		t.Fatal(err)
	}
	judged := delivery.Judge(t.Context(), readLog(t.Context(), text.Bytes())).Findings
	// A cast that is delivered before it is made may be missing from the log, which then breaks another law.
	if judged.Against(found.law).Verdict() != spec.Violated && judged.Against(spec.DeliveryAddressed).Verdict() != spec.Violated {
		t.Fatalf("%s: %v, but of its log check says: %v\n%v\n%s", name, findings, judged, story, &text)
	}
}

func readLog(ctx context.Context, text []byte) *castlog.Log {
	file := files.Holding(files.Source{Name: "run.jsonl", Text: text})
	return testkit.Must(castfile.Format.Read(ctx, []*files.File{file}, files.Header{}))[0].Noun.(*castlog.Log)
}

func TestSamplesBreakOnlyWhatTheSearchDoes(t *testing.T) {
	var searched, sampled int
	for seed := range protocolCount() / 10 {
		p := newRandomProtocol(seed)
		memo := newMemo(p)
		_, broken := p.search(t, memo, false)
		runs := testkit.Must(newSampler(t.Context(), newWorld(testkit.Must(newTable(memo, p.Workload))), Laws()))
		found := map[spec.Law]bool{}
		for run := range uint64(30) {
			for _, w := range testkit.Must(runs.sample(t.Context(), run)).witnesses {
				if !slices.Contains(broken, w.law) {
					t.Fatalf("protocol %d: run %d breaks %s, and the search does not", seed, run, w.law)
				}
				if !found[w.law] {
					checkWitness(t, shorten(t.Context(), w), fmt.Sprint("a sample of protocol ", seed))
				}
				found[w.law] = true
			}
		}
		searched += len(broken)
		sampled += len(found)
	}
	if sampled < searched*2/3 {
		t.Errorf("samples find only %d of %d violations", sampled, searched)
	}
}

func TestImitationsAreTrueWitnesses(t *testing.T) {
	imitated := 0
	for seed := range protocolCount() / 10 {
		p := newRandomProtocol(seed)
		original, _ := p.search(t, newMemo(p), true)
		for smaller := range fewerDestinations(p.Workload) {
			fewer := p
			fewer.roster = testkit.Must(newRoster(smaller))
			w := newWorld(testkit.Must(newTable(newMemo(fewer), smaller)))
			for _, found := range original.witnesses {
				for _, like := range w.imitate(t.Context(), found) {
					checkWitness(t, like, fmt.Sprint("an imitation of protocol ", seed))
					imitated++
				}
			}
		}
	}
	if imitated < 10 {
		t.Errorf("only %d runs were imitated", imitated)
	}
}
