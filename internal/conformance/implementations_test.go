package conformance

import (
	"cmp"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// declaring answers hello with one type of request, failures and any further keys.
func declaring(kind string, keys Answer, handle Handler) Handler {
	return func(r Request) (Answer, error) {
		if r.Type != "hello" {
			return handle(r)
		}
		h := Answer{"name": "test", "requests": strings.Fields(kind), "down": true}
		maps.Copy(h, keys)
		return h, nil
	}
}

func liveOf(r Request) []model.Rank { return slices.Collect(r.Group().Live()) }

// treeOver sends to each rank from the one at parent(i).
func treeOver(ranks []model.Rank, parent func(i int) int) ([]model.Rank, []model.Step) {
	var steps []model.Step
	for i := 1; i < len(ranks); i++ {
		steps = append(steps, model.Step{From: ranks[parent(i)], To: ranks[i]})
	}
	return ranks[:min(1, len(ranks))], steps
}

func heapParent(i int) int { return (i - 1) / 2 }

// pairParent puts ranks in groups of two, whose leaders hear from the first.
func pairParent(i int) int { return (i - 1) * (i % 2) }

// heapOver is a router that is right if choose is.
func heapOver(choose func(r Request, live []model.Rank) []model.Rank) Handler {
	return declaring("route", nil, func(r Request) (Answer, error) {
		return Routed(treeOver(choose(r, liveOf(r)), heapParent)), nil
	})
}

func losesLastWhen(when func(r Request, live int) bool) Handler {
	return heapOver(func(r Request, live []model.Rank) []model.Rank {
		if len(live) > 1 && when(r, len(live)) {
			return live[:len(live)-1]
		}
		return live
	})
}

func pairsThen(spoil func(live []model.Rank, steps []model.Step) []model.Step) Handler {
	return declaring("route", nil, func(r Request) (Answer, error) {
		entries, steps := treeOver(liveOf(r), pairParent)
		return Routed(entries, spoil(liveOf(r), steps)), nil
	})
}

// modelThen spoils the model's answers to lawful requests.
func modelThen(kind string, keys Answer, spoil func(r Request, answer Answer)) Handler {
	return declaring(kind, keys, func(r Request) (Answer, error) {
		answer, err := Model(r)
		if err == nil {
			spoil(r, answer)
		}
		return answer, err
	})
}

func tilings(names ...string) Answer { return Answer{"tilings": names} }

func folding(fold string, order func(Request) []model.Rank) Handler {
	keys := Answer{"ops": []string{"reduce"}, "fold": fold, "tilings": []string{"block"}}
	return modelThen("run", keys, func(r Request, answer Answer) { answer["result"] = concatenate(r, order(r)) })
}

func concatenate(r Request, order []model.Rank) (text string) {
	for _, rank := range order {
		text += r.Inputs[slices.Index(ranksOf(r.Inputs), rank)].value
	}
	return text
}

func reversed[T any](items []T) []T {
	slices.Reverse(items)
	return items
}

// deadHostsInARow is 0 unless the tile is hosts by eight GPUs.
func deadHostsInARow(r Request) (most int) {
	if r.Tile.Dims() != 2 || r.Tile.Sizes()[1] != 8 || r.Group().LiveCount() == 0 {
		return 0
	}
	row := 0
	for host := range slices.Chunk(slices.Collect(r.Tile.All()), 8) {
		row++
		if slices.ContainsFunc(host, func(rank model.Rank) bool { return !r.Down.Contains(rank) }) {
			row = 0
		}
		most = max(most, row)
	}
	return most
}

type faulty struct {
	name string
	law  spec.Law
	// least is the fewest members that show the fault.
	least int
	peer  Handler
}

// The letters and numbers name kinds of fault that have been reported against real libraries.
func faultyRouters() []faulty {
	once := spec.CastExactlyOnce
	return []faulty{
		{"M1 the last group is skipped", once, 5, pairsThen(func(live []model.Rank, steps []model.Step) []model.Step {
			return steps[:max(min(len(steps), 3), (len(live)-1)/2*2-1)]
		})},
		{"M2 the group size does not divide", once, 3, losesLastWhen(func(_ Request, live int) bool { return live%2 == 1 })},
		{"M3 the tail of a long line", once, 65, losesLastWhen(func(_ Request, live int) bool { return live > 64 && live%64 > 0 })},
		{"D1 back to its own group", once, 4, pairsThen(func(live []model.Rank, steps []model.Step) []model.Step {
			if len(live) < 4 {
				return steps
			}
			return append(steps, model.Step{From: live[2], To: live[1]})
		})},
		{"one twice, one never", once, 7, pairsThen(func(live []model.Rank, steps []model.Step) []model.Step {
			if len(live)%7 == 0 && len(live) > 0 {
				steps[5].To = live[5]
			}
			return steps
		})},
		{"detached cycle", spec.CastReachable, 10, pairsThen(func(live []model.Rank, steps []model.Step) []model.Step {
			if len(live) >= 10 {
				steps[7].From = live[9]
			}
			return steps
		})},
		{"W1 a slice as if it were the whole", spec.CastIngress, 1, heapOver(func(r Request, live []model.Rank) []model.Rank {
			for i := range live {
				live[i] -= r.Tile.Root()
			}
			return live
		})},
		{"W2 failures are looked up by index", spec.CastIngress, 1, heapOver(func(r Request, _ []model.Rank) (live []model.Rank) {
			for i, rank := range slices.Collect(r.Tile.All()) {
				if !r.Down.Contains(model.Rank(i)) {
					live = append(live, rank)
				}
			}
			return live
		})},
		{"V1 ranks in 32 bits", spec.CastIngress, 1, heapOver(func(_ Request, live []model.Rank) []model.Rank {
			for i := range live {
				live[i] = model.Rank(int32(live[i]))
			}
			return live
		})},
		{"a dead relay strands its subtree", once, 4, declaring("route", nil, func(r Request) (Answer, error) {
			if r.Down.Contains(r.Tile.Root()) {
				return Routed(treeOver(liveOf(r), heapParent)), nil
			}
			entries, steps := treeOver(slices.Collect(r.Tile.All()), heapParent)
			return Routed(entries, slices.DeleteFunc(steps, func(s model.Step) bool {
				return r.Down.Contains(s.From) || r.Down.Contains(s.To)
			})), nil
		})},
		{"all down", spec.ConformNoCrash, 1, heapOver(func(_ Request, live []model.Rank) []model.Rank {
			return append([]model.Rank{live[0]}, live[1:]...)
		})},
		{"a size-1 dimension in the middle", once, 2, losesLastWhen(func(r Request, _ int) bool {
			return r.Tile.Dims() > 2 && r.Tile.Sizes()[1] == 1
		})},
		{"five dimensions", once, 32, losesLastWhen(func(r Request, _ int) bool { return activeDims(*r.Tile) > 4 })},
		{"a strided size of 13", once, 13, losesLastWhen(func(r Request, _ int) bool {
			return slices.Contains(r.Tile.Sizes(), 13) && !isRowMajor(*r.Tile)
		})},
		{"failures past a 64-bit mask", spec.CastLiveOnly, 65, heapOver(func(r Request, _ []model.Rank) (live []model.Rank) {
			for i, rank := range slices.Collect(r.Tile.All()) {
				if i >= 64 || !r.Down.Contains(rank) {
					live = append(live, rank)
				}
			}
			return live
		})},
		{"three down in a row among many", once, 20, losesLastWhen(func(r Request, _ int) bool {
			return r.size() >= 20 && slices.ContainsFunc(slices.Collect(r.Down.All()), func(rank model.Rank) bool {
				return r.Down.Contains(rank+1) && r.Down.Contains(rank+2)
			})
		})},
		{"three dead hosts in a row", once, 40, losesLastWhen(func(r Request, _ int) bool { return deadHostsInARow(r) >= 3 })},
		{"exactly 1,024", once, 1024, losesLastWhen(func(_ Request, live int) bool { return live == 1024 })},
		{"a fan-out of one too many", spec.TilingFanOut, 3, declaring("route", tilings("fanout"), func(r Request) (Answer, error) {
			r.Tiling = cmp.Or(map[string]string{"fanout:1": "fanout:2"}[r.Tiling], r.Tiling)
			return Model(r)
		})},
		{"a chain called bisection", spec.TilingDepth, 4, declaring("route", tilings("bisection"), func(r Request) (Answer, error) {
			return Routed(treeOver(liveOf(r), func(i int) int { return i - 1 })), nil
		})},
	}
}

func otherFaulty() []faulty {
	return []faulty{
		{"select rounds down", spec.TileSelect, 3, modelThen("select", nil, func(r Request, answer Answer) {
			answer["tile"] = must(r.Tile.Select(*r.Dim, *r.Begin, max(*r.Begin+1, *r.End-(*r.End-*r.Begin)%*r.Step), *r.Step))
		})},
		{"point divides by each stride", spec.TileRoundTrip, 4, modelThen("point", nil, func(r Request, answer Answer) {
			rest, point := int(*r.Rank-r.Tile.Root()), answer["point"].([]int)
			for d, stride := range r.Tile.Strides() {
				if r.Tile.Sizes()[d] > 1 {
					point[d], rest = rest/stride, rest%stride
				}
			}
		})},
		{"reshape forgets strides", spec.TileReshape, 4, modelThen("reshape", nil, func(r Request, answer Answer) {
			if got := answer["tile"].(model.Tile); got.Dims() > r.Tile.Dims() {
				answer["tile"] = must(model.NewTile(got.Root(), got.Sizes(), denseStrides(got.Sizes())))
			}
		})},
		{"O1 the child comes first", spec.ConformCollective, 2, folding("preorder", func(r Request) []model.Rank {
			return reversed(preorder(must(r.schedule())))
		})},
		{"preorder is not rank order", spec.ConformCollective, 3, folding("rank", func(r Request) []model.Rank {
			return preorder(must(r.schedule()))
		})},
		{"D2 an input counts twice", spec.ConformCollective, 3, folding("any", func(r Request) []model.Rank {
			live := liveOf(r)
			if len(live) > 2 {
				live[0] = live[1]
			}
			return live
		})},
		{"S1 slots by position", spec.ConformCollective, 4, modelThen("run", Answer{"ops": []string{"scatter"}, "down": false},
			func(r Request, answer Answer) {
				for i, input := range r.Inputs {
					answer["result"].([]holding)[i].value = input.value
				}
			})},
		{"the silent composition", spec.LayoutComposition, 4, declaring("layout", nil, func(r Request) (Answer, error) {
			if r.Op != "composition" {
				return Model(r)
			}
			if got, ok := gen.CarelessComposition(must(layout.Parse(r.A)), must(layout.Parse(r.B))); ok {
				return Answer{"result": got.String(), "offsets": slices.Collect(got.Offsets())}, nil
			}
			return Model(r)
		})},
		{"refuses every layout", spec.LayoutAnswers, 1, declaring("layout", nil, func(r Request) (Answer, error) {
			if r.Op == "coalesce" {
				return nil, errors.New("no")
			}
			return Model(r)
		})},
	}
}

func unusualButCorrect() map[string]Handler {
	return map[string]Handler{
		"a chain from the last member, listed backwards": declaring("route", nil, func(r Request) (Answer, error) {
			entries, steps := treeOver(reversed(liveOf(r)), func(i int) int { return i - 1 })
			return Routed(entries, reversed(steps)), nil
		}),
		"another random tree every time": declaring("route", nil, func(r Request) (Answer, error) {
			live := liveOf(r)
			rand.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
			return Routed(treeOver(live, rand.IntN)), nil
		}),
		"a caller that sends to the root's children": modelThen("route", tilings("block", "fanout:3"), func(r Request, answer Answer) {
			s := must(r.schedule())
			steps := slices.DeleteFunc(s.Steps, func(step model.Step) bool {
				if step.From == s.Entries[0] {
					s.Entries = append(s.Entries, step.To)
				}
				return step.From == s.Entries[0]
			})
			clear(answer)
			maps.Copy(answer, Routed(s.Entries, steps))
		}),
		"tiles without their size-1 dimensions": modelThen("select reshape", nil, func(_ Request, answer Answer) {
			got := answer["tile"].(model.Tile)
			var sizes, strides []int
			for d, size := range got.Sizes() {
				if size > 1 {
					sizes, strides = append(sizes, size), append(strides, got.Strides()[d])
				}
			}
			answer["tile"] = must(model.NewTile(got.Root(), sizes, strides))
		}),
		"a fold from the right": folding("any", func(r Request) []model.Rank { return reversed(liveOf(r)) }),
		"a fold in the preorder of its own tree": declaring("route run", Answer{"ops": []string{"reduce"}, "fold": "preorder"},
			func(r Request) (Answer, error) {
				entries, steps := treeOver(reversed(liveOf(r)), heapParent)
				if r.Type == "route" {
					return Routed(entries, steps), nil
				}
				return Answer{"result": concatenate(r, preorder(model.Schedule{Entries: entries, Steps: steps}))}, nil
			}),
		"layouts in their shortest spelling": modelThen("layout", nil, func(r Request, answer Answer) {
			if answer["offsets"] != nil && r.Op != "eval" {
				answer["result"] = layout.Coalesce(must(layout.Parse(answer["result"].(string)))).String()
			}
		}),
	}
}

// monarchSlices has the three faults of Monarch's slices.
func monarchSlices(r Request) (Answer, error) {
	switch {
	case r.Type == "hello":
		return Answer{"name": "slices", "requests": []string{"select", "reshape"}}, nil
	case r.flaw() == "step 0":
		panic("attempt to divide by zero")
	case r.flaw() == "an end past the size":
		return Answer{"tile": r.Tile}, nil
	}
	answer, err := Model(r)
	nested := hello{strides: "nested", maxMembers: model.MaxEnumerated, maxRank: model.RankLimit}
	if r.Type == "reshape" && nested.takes(*r.Tile) && !nested.takes(answer["tile"].(model.Tile)) {
		panic("the slice is not rectangular")
	}
	return answer, err
}
