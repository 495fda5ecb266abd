package conformance

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// An example is a request that a user might make on any day, with its name in their words. The smallest case of a
// fault is the easiest to debug, but may look like a quibble. An example shows whether the fault matters.
type example struct {
	name    string
	request Request
}

// everydayCase returns a finding for the first example that fails in the same way, if one does.
func (s *faultFinder) everydayCase(smallest outcome, way signature) spec.Findings {
	list := topicOf(smallest.Request.Type).everyday
	if list == nil || way.isSlow() {
		return nil
	}
	for _, e := range list(s.hello) {
		if e.request.stream() != way.stream || !s.allows(e.request) {
			continue
		}
		if e.request.String() == smallest.Request.String() {
			return nil
		}
		o := s.try(e.request)
		if o.Findings.Against(spec.ConformTimely) != nil {
			return nil // the run can afford only a few timeouts
		}
		for _, f := range s.relevant(o) {
			if s.signatureOf(o, f) == way {
				return spec.Found(way.law, "everyday", "an everyday case fails too, %s: %s; its request is %s",
					e.name, f.Message, words.Clip(e.request.String(), adapter.ShownBytes))
			}
		}
	}
	return nil
}

func hostsBy8(hosts int) model.Tile { return must(model.RowMajor(hosts, gpusPerHost)) }

// everydayTiles is hosts by GPUs, whole and as jobs often cut them.
func everydayTiles() []example {
	return []example{
		{"2x8", Request{Tile: new(hostsBy8(2))}},
		{"4x8", Request{Tile: new(hostsBy8(4))}},
		{"the last two hosts of 4x8", Request{Tile: new(must(hostsBy8(4).Select(0, 2, 4, 1)))}},
		{"the first six GPUs of 4x8", Request{Tile: new(must(hostsBy8(4).Select(1, 0, 6, 1)))}},
		{"every other GPU of 4x8", Request{Tile: new(must(hostsBy8(4).Select(1, 0, 8, 2)))}},
		{"every third GPU of 2x8", Request{Tile: new(must(hostsBy8(2).Select(1, 0, 8, 3)))}},
		{"3x8", Request{Tile: new(hostsBy8(3))}},
		{"16x8", Request{Tile: new(hostsBy8(16))}},
	}
}

func everydayRoutes(h hello) []example {
	var all []example
	add := func(name string, tile model.Tile, down model.RankSet) {
		for _, cut := range h.tilingNames(2) {
			all = append(all, example{name, routeOver(tile, cut, tiling.BFS, down)})
		}
	}
	for _, e := range everydayTiles() {
		add("a cast to "+e.name, *e.request.Tile, model.RankSet{})
	}
	add("2x8 with one GPU down", hostsBy8(2), model.Ranks(11))
	add("2x8 with its first GPU down", hostsBy8(2), model.Ranks(0))
	add("4x8 with a host down", hostsBy8(4), hostsDown(1, 1))
	add("4x8 with its first host down", hostsBy8(4), hostsDown(0, 1))
	add("4x8 with the first GPU of each host down", hostsBy8(4), model.Ranks(0, 8, 16, 24))
	add("16x8 with a rack of four hosts down", hostsBy8(16), hostsDown(4, 4))
	return all
}

func everydayRuns(h hello) []example {
	var all []example
	for _, e := range everydayRoutes(h) {
		for _, op := range h.ops {
			all = append(all, example{e.name, runOver(op, e.request)})
		}
	}
	return all
}

func everydaySelects(hello) []example {
	tile := hostsBy8(2)
	return []example{
		{"the first four GPUs of 2x8", selectOf(tile, 1, 0, 4, 1)},
		{"the last four GPUs of 2x8", selectOf(tile, 1, 4, 8, 1)},
		{"the second host of 2x8", selectOf(tile, 0, 1, 2, 1)},
		{"every other GPU of 2x8", selectOf(tile, 1, 0, 8, 2)},
		{"every third GPU of 2x8", selectOf(tile, 1, 0, 8, 3)},
		{"the odd GPUs of 2x8", selectOf(tile, 1, 1, 8, 2)},
		{"every other host of 5x8", selectOf(hostsBy8(5), 0, 0, 5, 2)},
		{"every other GPU of 2x7", selectOf(must(model.RowMajor(2, 7)), 1, 0, 7, 2)},
		{"every other one of three GPUs of 2x4", selectOf(must(model.NewTile(0, []int{2, 3}, []int{4, 1})), 1, 0, 3, 2)},
		{"GPUs 4:12 of 2x8", selectOf(tile, 1, 4, 12, 1)},
		{"GPUs 8:16 of 2x8", selectOf(tile, 1, 8, 16, 1)},
		{"GPUs 4:4 of 2x8", selectOf(tile, 1, 4, 4, 1)},
		{"GPUs 0:-1 of 2x8", selectOf(tile, 1, 0, -1, 1)},
		{"GPUs -4:8 of 2x8", selectOf(tile, 1, -4, 8, 1)},
	}
}

func everydayPoints(hello) []example {
	var all []example
	for _, e := range everydayTiles() {
		tile := *e.request.Tile
		for _, rank := range []model.Rank{highest(tile), highest(tile) - 1, highest(tile) + 1} {
			all = append(all, example{fmt.Sprintf("rank %d in %s", rank, e.name), pointOf(tile, rank)})
		}
	}
	return all
}

func everydayReshapes(hello) []example {
	var all []example
	for _, e := range everydayTiles() {
		for _, limit := range []int{4, 2, 3} {
			all = append(all, example{fmt.Sprintf("%s with a limit of %d", e.name, limit), reshapeOf(*e.request.Tile, limit)})
		}
	}
	return all
}
