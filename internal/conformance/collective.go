package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/exec"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

var collectives = collective.Trees[string]()

func isCollective(op string) bool { return slices.Contains(collectives, op) }

func runTopic() *topic {
	return &topic{
		name: "run", laws: []spec.Law{spec.ConformCollective}, answer: answerRun, judge: judge.run, validate: validateRun,
		small: smallRuns, sample: sampleRun, samples: 1000, simpler: simplerRuns,
		cluster: clusterRun, clusters: 150, everyday: everydayRuns,
	}
}

func (h holding) String() string { return fmt.Sprintf("[%d, %.40q]", h.rank, h.value) }

// runOver turns a route into a collective over the same plan, with distinct inputs of one width.
// They are not in alphabetical order, so that sorting them is no way to pass.
func runOver(op string, r Request) Request {
	r.Type, r.Op, r.Inputs = "run", op, nil
	first, _ := r.Group().FirstLive()
	for rank := range r.Tile.All() {
		code := len(r.Inputs) * 419 % (26 * 26)
		value := string([]byte{'A' + byte(code/26), 'a' + byte(code%26)})
		if r.Tile.Len() > 26*26 {
			value += fmt.Sprintf("%04d", len(r.Inputs)/(26*26))
		}
		if op != "broadcast" || rank == first {
			r.Inputs = append(r.Inputs, holding{rank, value})
		}
	}
	return r
}

func (r Request) asRoute() Request {
	r.Type, r.Op, r.Inputs = "route", "", nil
	return r
}

func validateRun(r Request) error {
	if !isCollective(r.Op) {
		return errors.New(`"op" is not one of ` + strings.Join(collectives, ", "))
	}
	seen := map[string]bool{"": true}
	for _, input := range r.Inputs {
		if seen[input.value] || len(input.value) != len(r.Inputs[0].value) {
			return errors.New("the inputs must be distinct and of one length, so that a result shows whose they are")
		}
		seen[input.value] = true
	}
	return validatePlan(r)
}

func answerRun(r Request) (Answer, error) {
	result, err := interpret(r)
	if err == nil && model.Op(r.Op) == model.Reduce {
		return Answer{"result": result[0].value}, nil
	}
	return Answer{"result": result}, err
}

func interpret(r Request) ([]holding, error) {
	if !isCollective(r.Op) {
		return nil, fmt.Errorf("the op %.40q is not one of %s", r.Op, strings.Join(collectives, ", "))
	}
	schedule, err := r.schedule()
	if err != nil {
		return nil, err
	}
	if len(schedule.Entries) == 0 {
		return nil, errors.New("every member is down")
	}
	call := exec.Collective[string]{
		Op: model.Op(r.Op), Inputs: map[model.Rank]string{}, Combine: func(a, b string) string { return a + b },
	}
	for _, input := range r.Inputs {
		call.Inputs[input.rank] = input.value
	}
	items, err := call.Interpret(schedule)
	result := make([]holding, len(items))
	for i, item := range items {
		result[i] = holding{item.Rank, item.Value}
	}
	return result, err
}

func wrongRun(kind spec.Kind, format string, args ...any) spec.Findings {
	return spec.Found(spec.ConformCollective, kind, format, args...)
}

func (j judge) run(r Request, reply *adapter.Reply) spec.Findings {
	op, want := model.Op(r.Op), must(interpret(r))
	var got []holding
	if op == model.Reduce {
		got = []holding{{want[0].rank, reply.Text(reply.Get("result"))}}
	} else {
		got = adapter.ListOf(reply, reply.Get("result"), func(v adapter.Value) holding { return readHolding(reply, v) })
	}
	if reply.Err != nil {
		return nil
	}
	findings := j.lawfulRun(r, got, want)
	if len(findings) == 0 && j.level == Exact && r.Tiling != "" && j.fold != "rank" {
		return firstDifference("item", got, want)
	}
	return findings
}

func (j judge) lawfulRun(r Request, got, want []holding) spec.Findings {
	op := model.Op(r.Op)
	if findings := eachOnce("the result", ranksOf(got), ranksOf(want)); len(findings) > 0 {
		return findings
	}
	if op.Combines() {
		for _, h := range got {
			if h.value != got[0].value {
				return wrongRun("disagree", "rank %d holds %.60q, but rank %d holds %.60q",
					got[0].rank, got[0].value, h.rank, h.value)
			}
		}
		order, findings := contributors(r, got[0].value)
		if len(findings) > 0 {
			return findings
		}
		return j.foldOrder(r, order)
	}
	byRank := func(a, b holding) int { return cmp.Compare(a.rank, b.rank) }
	want = slices.SortedFunc(slices.Values(want), byRank)
	for i, h := range slices.SortedFunc(slices.Values(got), byRank) {
		if h != want[i] {
			return wrongRun("value", "the value for rank %d is %.60q, but should be %q", h.rank, h.value, want[i].value)
		}
	}
	if op == model.Gather {
		return j.foldOrder(r, ranksOf(got))
	}
	return nil
}

func ranksOf(holdings []holding) []model.Rank {
	ranks := make([]model.Rank, len(holdings))
	for i, h := range holdings {
		ranks[i] = h.rank
	}
	return ranks
}

func eachOnce(where string, got, want []model.Rank) spec.Findings {
	wanted, seen := model.Ranks(want...), map[model.Rank]bool{}
	for _, rank := range got {
		switch {
		case !wanted.Contains(rank):
			return wrongRun("stranger", "%s has rank %d, which is no live member", where, rank)
		case seen[rank]:
			return wrongRun("twice", "%s has rank %d twice", where, rank)
		}
		seen[rank] = true
	}
	for _, rank := range want {
		if !seen[rank] {
			return wrongRun("never", "%s lacks rank %d", where, rank)
		}
	}
	return nil
}

// contributors reads back from a concatenation whose inputs it holds, which must be each live member's once.
func contributors(r Request, folded string) ([]model.Rank, spec.Findings) {
	owners := map[string]model.Rank{}
	for _, input := range r.Inputs {
		owners[input.value] = input.rank
	}
	var order []model.Rank
	for piece := range slices.Chunk([]byte(folded), len(r.Inputs[0].value)) {
		owner, ok := owners[string(piece)]
		if !ok {
			return nil, wrongRun("value", "the fold holds %q, which is nobody's input", piece)
		}
		order = append(order, owner)
	}
	return order, eachOnce("the fold", order, slices.Collect(r.Group().Live()))
}

// foldOrder holds a permutation of the live members to the declared order. A preorder may be that
// of the model's tree or of the one that the implementation routes by.
func (j judge) foldOrder(r Request, got []model.Rank) spec.Findings {
	want := slices.Sorted(slices.Values(got))
	switch j.fold {
	case "rank":
	case "preorder":
		want = preorder(must(r.schedule()))
		if r.Tiling != "" && slices.Equal(got, want) {
			return nil
		}
		if own, known := j.ownPreorder(r); known {
			want = own
		} else if r.Tiling == "" || slices.Contains(j.requests, "route") {
			return nil // any order is the preorder of some tree
		}
	default:
		return nil
	}
	if slices.Equal(got, want) {
		return nil
	}
	shown := func(ranks []model.Rank) string { return words.Clip(fmt.Sprint(ranks), 80) }
	return wrongRun("order", "the ranks come in the order %s, but the declared fold, %q, gives %s",
		shown(got), j.fold, shown(want))
}

// ownPreorder asks for the implementation's own tree. It is unknown if the tree changes between tries.
func (j judge) ownPreorder(r Request) (order []model.Rank, known bool) {
	for try := range 3 {
		reply := j.ask(r.asRoute())
		if reply == nil {
			return nil, false
		}
		again := preorder(readSchedule(reply, r.Group()))
		if try > 0 && !slices.Equal(again, order) || len(again) == 0 {
			return nil, false
		}
		order = again
	}
	return order, true
}

// preorder is empty for a forest.
func preorder(s model.Schedule) []model.Rank {
	if len(s.Entries) != 1 {
		return nil
	}
	order := slices.Clone(s.Entries)
	for _, step := range inPreorder(s) {
		order = append(order, step.To)
	}
	return order
}

func smallRuns(h hello) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for r := range smallRoutes(h) {
			few := r.size() <= 3 || r.size() <= 6 && !isSliced(*r.Tile) && r.Down.Len() <= 1 || r.Down.Len() == 0 && r.size() <= 4
			if r.size() > 6 {
				return
			}
			for _, op := range h.ops {
				if few && r.Group().LiveCount() > 0 && r.Tile.Root() <= 1 && !yield(runOver(op, r)) {
					return
				}
			}
		}
	}
}

func sampleRun(h hello, d dice) Request {
	d.most = min(d.most, 300)
	return someRunOver(h, d, sampleRoute(h, d))
}

func clusterRun(h hello, d dice) Request {
	d.most = min(d.most, 300)
	return someRunOver(h, d, clusterRoute(h, d))
}

func someRunOver(h hello, d dice, r Request) Request {
	if r.Group().LiveCount() == 0 {
		r.Down = &model.RankSet{}
	}
	if len(h.ops) == 0 {
		return runOver(collectives[0], r) // which the implementation does not allow
	}
	return runOver(pick(d, h.ops...), r)
}

func simplerRuns(h hello, r Request) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for route := range simplerRoutes(h, r.asRoute()) {
			if route.Group().LiveCount() > 0 && !yield(runOver(r.Op, route)) {
				return
			}
		}
	}
}

func readHolding(r *adapter.Reply, v adapter.Value) holding {
	rank, text := r.Pair(v, `a pair [rank, "value"]`)
	return holding{r.Rank(rank), r.Text(text)}
}
