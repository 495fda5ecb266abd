package conformance

import (
	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
)

// MostByDefault is the most members in a case of a default run.
const MostByDefault = 2049

// isLarge reports whether a request is larger than any sample, and so is slow to answer and to judge.
func (r Request) isLarge() bool { return r.Tile != nil && r.size() > mostInExtra }

func clusterRoute(h hello, d dice) Request {
	c := gen.Clusters(min(d.most, h.maxMembers)).Example(d.Int())
	fanout := pick(d, 2, 4, 8)
	r := routeOver(c.Tile, pick(d, h.tilingNames(fanout)...), tiling.BFS, model.RankSet{})
	if h.down {
		r.Down = &c.Down
	}
	return r
}

// largeRoutes goes on from the default cases to as many members as the implementation asks for: lines just past
// each power of two, where a narrow integer overflows, and hosts by GPUs with some hosts down.
func largeRoutes(h hello) []Request {
	most := min(h.sampleUpTo, h.maxMembers, maxJudgedMembers)
	if most <= MostByDefault {
		return nil
	}
	var routes []Request
	cuts := h.tilingNames(8)
	add := func(tile model.Tile, down model.RankSet) {
		for _, cut := range cuts {
			routes = append(routes, routeOver(tile, cut, tiling.BFS, down))
		}
	}
	for power := 4096; power+1 < most; power *= 2 {
		add(must(model.RowMajor(power+1)), model.RankSet{})
	}
	add(must(model.RowMajor(most)), model.RankSet{})
	for hosts := most / gpusPerHost; hosts*gpusPerHost > MostByDefault; hosts /= 8 {
		var down model.RankSet
		if h.down {
			down = hostsDown(hosts-5, 4)
		}
		add(must(model.RowMajor(hosts, gpusPerHost)), down)
	}
	return routes
}

const gpusPerHost = 8

func hostsDown(first, count int) model.RankSet {
	var down model.RankSet
	down.AddRange(model.Rank(first*gpusPerHost), model.Rank((first+count)*gpusPerHost-1))
	return down
}
