package conformance

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

const helloLine = `{"id":1,"type":"hello","protocol":1}`

// hello is what an implementation declares. Nothing else is asked of it.
type hello struct {
	name          string
	requests, ops []string
	tilings       []string
	down          bool
	fold, strides string
	maxMembers    int
	maxRank       model.Rank
	// ignored lists the names in it that this version does not know.
	ignored []string
}

func parseHello(line []byte) (hello, error) {
	r, err := parseReply(line)
	if err != nil {
		return hello{}, err
	}
	for _, key := range []string{"error", "panic"} {
		if r.get(key).given() {
			return hello{}, fmt.Errorf("it answers with %s: %s", r.get(key).name, reason(r.get(key)))
		}
	}
	if id := r.whole(r.get("id")); r.err == nil && id != 1 {
		return hello{}, fmt.Errorf("the reply has the id %d, not 1", id)
	}
	h := hello{name: "implementation", ops: collectives, maxMembers: model.MaxEnumerated, maxRank: 1<<53 - 1}
	if string(r.object["unsupported"]) == "true" {
		return h, r.err
	}
	h.requests = h.known(listOf(r, r.get("requests"), r.text), func(name string) bool { return topicOf(name) != nil })
	optional := map[string]func(value){
		"name":        func(v value) { h.name = words.Clip(r.text(v), 60) },
		"down":        func(v value) { r.decode(v, &h.down, "true or false") },
		"tilings":     func(v value) { h.tilings = h.known(listOf(r, v, r.text), isTiling) },
		"ops":         func(v value) { h.ops = h.known(listOf(r, v, r.text), isCollective) },
		"fold":        func(v value) { h.fold = r.oneOf(v, "preorder", "rank", "any") },
		"strides":     func(v value) { h.strides = r.oneOf(v, "any", "nested", "dense") },
		"max_members": func(v value) { h.maxMembers = r.cap(v, 1) },
		"max_rank":    func(v value) { h.maxRank = model.Rank(r.cap(v, 0)) },
	}
	for _, key := range sortedKeys(optional) {
		if v := r.get(key); v.given() {
			optional[key](v)
		}
	}
	return h, r.err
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

func (r *reader) oneOf(v value, choices ...string) string {
	choice := r.text(v)
	if !slices.Contains(choices, choice) {
		r.complain(v, "one of "+strings.Join(choices, ", "))
	}
	return choice
}

// cap reads an upper bound. One past the model's own limit, such as 2^64 - 1, caps nothing.
func (r *reader) cap(v value, least int) int {
	var rough float64
	if r.decode(v, &rough, "a number"); rough >= model.RankLimit {
		return model.RankLimit - 1
	}
	if rough < float64(least) {
		r.complain(v, fmt.Sprint("a number of at least ", least))
	}
	return r.whole(v)
}

// allows reports whether a request stays within what was declared.
func (h hello) allows(r Request) bool {
	switch {
	case !slices.Contains(h.requests, r.Type),
		r.Type == "run" && !slices.Contains(h.ops, r.Op),
		r.Down != nil && r.Down.Len() > 0 && !h.down,
		r.Rank != nil && *r.Rank > h.maxRank,
		r.Tiling != "" && !slices.Contains(h.tilings, r.Tiling) && !slices.Contains(h.tilings, tilingFamily(r.Tiling)):
		return false
	case r.Tile == nil:
		return r.size() <= h.maxMembers
	case r.Type == "select" || r.Type == "reshape":
		if answer, err := Model(r); err == nil && !h.takes(answer["tile"].(model.Tile)) {
			return false
		}
	}
	return h.takes(*r.Tile)
}

func (h hello) takes(tile model.Tile) bool {
	strides := tile.Strides()
	slices.Sort(strides)
	for i, stride := range strides {
		divides := i == 0 || strides[i-1] > 0 && stride%strides[i-1] == 0
		if h.strides == "nested" && !divides || model.Rank(stride) > max(h.maxRank, 1) {
			return false
		}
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
