package conformance

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// hello is what an implementation declares. Nothing else is asked of it.
type hello struct {
	name          string
	requests, ops []string
	tilings       []string
	down          bool
	fold, strides string
	maxMembers    int
	maxRank       model.Rank
	// sampleUpTo, if set, asks for routes of up to that many members, beyond those of a default run.
	sampleUpTo int
	limits     Limits
	// unsigned says that no argument can be negative, and clamp that select cuts a range to size as Python does.
	unsigned, clamp bool
	algorithm
	// ignored lists the names in it that this version does not know.
	ignored []string
}

func readHello(r *adapter.Reply) (hello, error) {
	h := hello{name: "implementation", ops: collectives, maxMembers: model.MaxEnumerated, maxRank: 1<<53 - 1}
	if r.Unsupported() {
		return h, r.Err
	}
	h.requests = h.known(adapter.ListOf(r, r.Get("requests"), r.Text), func(name string) bool { return topicOf(name) != nil })
	optional := map[string]func(adapter.Value){
		"name":         func(v adapter.Value) { h.name = words.Clip(r.Text(v), 60) },
		"down":         func(v adapter.Value) { h.down = r.Flag(v) },
		"tilings":      func(v adapter.Value) { h.tilings = h.known(adapter.ListOf(r, v, r.Text), isTiling) },
		"ops":          func(v adapter.Value) { h.ops = h.known(adapter.ListOf(r, v, r.Text), isCollective) },
		"fold":         func(v adapter.Value) { h.fold = r.OneOf(v, "preorder", "rank", "any") },
		"strides":      func(v adapter.Value) { h.strides = r.OneOf(v, "any", "nested", "dense") },
		"max_members":  func(v adapter.Value) { h.maxMembers = readBound(r, v, 1) },
		"max_rank":     func(v adapter.Value) { h.maxRank = model.Rank(readBound(r, v, 0)) },
		"sample_up_to": func(v adapter.Value) { h.sampleUpTo = readBound(r, v, 1) },
		"max_depth":    func(v adapter.Value) { h.limits.Depth = readBound(r, v, 1) },
		"max_fan_out":  func(v adapter.Value) { h.limits.FanOut = readBound(r, v, 1) },
		"unsigned":     func(v adapter.Value) { h.unsigned = r.Flag(v) },
		"clamp":        func(v adapter.Value) { h.clamp = r.Flag(v) },
	}
	if slices.Contains(h.requests, "program") {
		h.readAlgorithm(r)
		h.ops = slices.DeleteFunc(slices.Clone(h.collectives), func(op string) bool { return !isCollective(op) })
		delete(optional, "ops")
	}
	for _, key := range sortedKeys(optional) {
		if v := r.Get(key); v.Given() {
			optional[key](v)
		}
	}
	return h, r.Err
}

func (h *hello) known(names []string, isKnown func(string) bool) (kept []string) {
	for _, name := range names {
		if !isKnown(name) {
			h.ignored = append(h.ignored, fmt.Sprintf("%.40q", name))
		} else if !slices.Contains(kept, name) {
			kept = append(kept, name)
		}
	}
	return kept
}

func isTiling(name string) bool {
	cut, err := tiling.Parse(name)
	return name == "fanout" || err == nil && fmt.Sprint(cut) == name
}

// readBound reads an upper bound. One past the model's own limit, such as 2^64 - 1, caps nothing.
func readBound(r *adapter.Reply, v adapter.Value, least int) int {
	var rough float64
	r.Decode(v, &rough, "a number")
	if rough >= model.RankLimit {
		return model.RankLimit - 1
	}
	if rough < float64(least) {
		r.Complain(v, fmt.Sprint("a number of at least ", least))
	}
	return r.Whole(v)
}

// allows reports whether a request stays within what was declared.
func (h hello) allows(r Request) bool {
	switch {
	case !slices.Contains(h.requests, r.Type),
		r.Type == "run" && !slices.Contains(h.ops, r.Op),
		r.Down != nil && r.Down.Len() > 0 && !h.down,
		r.Rank != nil && *r.Rank > h.maxRank,
		r.Type == "program" && !h.allowsProgram(r),
		h.unsigned && r.hasNegative(),
		r.Tiling != "" && !slices.Contains(h.tilings, r.Tiling) && !slices.Contains(h.tilings, tilingFamily(r.Tiling)):
		return false
	case r.Tile == nil:
		return r.size() <= h.maxMembers
	}
	return h.takes(*r.Tile)
}

// cannotHoldAnswer reports whether the model's answer is a tile that the implementation does not take. It may
// then refuse the request, but it may not crash or answer wrongly.
func (h hello) cannotHoldAnswer(r Request) bool {
	if r.Type != "select" && r.Type != "reshape" {
		return false
	}
	answer, err := Model(r)
	return err == nil && !h.takes(answer["tile"].(model.Tile))
}

func (r Request) hasNegative() bool {
	return slices.ContainsFunc([]*int{r.Dim, r.Begin, r.End, r.Step, r.N}, func(n *int) bool { return n != nil && *n < 0 })
}

func (h hello) takes(tile model.Tile) bool {
	tooWide := func(stride int) bool { return model.Rank(stride) > max(h.maxRank, 1) }
	if h.strides == "nested" && !nests(tile) || slices.ContainsFunc(tile.Strides(), tooWide) {
		return false
	}
	return tile.Len() <= h.maxMembers && highest(tile) <= h.maxRank && (h.strides != "dense" || isRowMajor(tile))
}

// tilingNames spells out the declared tilings, with the given fan-outs for "fanout".
// For an algorithm of the implementation's own, the one name is "".
func (h hello) tilingNames(fanouts ...int) []string {
	if len(h.tilings) == 0 {
		return []string{""}
	}
	var names []string
	for _, name := range h.tilings {
		if name != "fanout" {
			names = append(names, name)
			continue
		}
		for _, k := range fanouts {
			names = append(names, tiling.Fanout(k).String())
		}
	}
	return names
}
