package conformance

import (
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
)

const (
	casesPerUnit = 50
	// A default run's samples stay small enough for a script to answer quickly. Extra ones need not.
	mostSampled, mostInExtra = 1100, 5000
)

// A unit is the cases that one shard takes together. They depend only on the seed and the handshake.
type unit func() []Request

func smallUnits(h hello, chosen []*topic) (units []unit) {
	for _, t := range chosen {
		for chunk := range slices.Chunk(slices.Collect(t.small(h)), casesPerUnit) {
			units = append(units, func() []Request { return slices.DeleteFunc(chunk, h.forbids) })
		}
	}
	return units
}

// sampledUnits is the rest of a default run: tiles of any kind, then clusters, and then any large routes.
func sampledUnits(h hello, chosen []*topic, seed uint64) (units []unit) {
	for _, t := range chosen {
		for nth := range t.samples / casesPerUnit {
			units = append(units, sampledUnit(h, t.name, t.sample, seed, nth, mostSampled))
		}
	}
	for _, t := range chosen {
		for nth := range t.clusters / casesPerUnit {
			units = append(units, sampledUnit(h, t.name+" cluster", t.cluster, seed, nth, mostSampled))
		}
	}
	if slices.Contains(chosen, topicOf("route")) {
		for _, r := range slices.DeleteFunc(largeRoutes(h), h.forbids) {
			units = append(units, func() []Request { return []Request{r} })
		}
	}
	return units
}

// extraUnit is the nth unit after those of a default run.
func extraUnit(h hello, chosen []*topic, seed uint64, nth int) unit {
	// A hash picks the topic, so that no shard is left with only one.
	t := chosen[sweep.CaseSeed(seed, "topic", nth)>>32%len(chosen)]
	draw := t.sample
	if t.cluster != nil && sweep.CaseSeed(seed, "cluster", nth)>>32%4 == 0 {
		draw = t.cluster
	}
	return sampledUnit(h, t.name, draw, seed, t.samples+nth, mostInExtra)
}

// sampledUnit draws the nth unit of a series, whose name keeps its random numbers apart from those of others.
func sampledUnit(h hello, series string, draw func(hello, dice) Request, seed uint64, nth, most int) unit {
	return func() []Request {
		d := dice{rand.New(rand.NewPCG(seed, uint64(sweep.CaseSeed(seed, series, nth)))), most}
		var cases []Request
		for try := 0; len(cases) < casesPerUnit && try < 4*casesPerUnit; try++ {
			if r := draw(h, d); h.allows(r) {
				cases = append(cases, r)
			}
		}
		return cases
	}
}

func (h hello) forbids(r Request) bool { return !h.allows(r) }

// classes says which of the things that real code gets wrong a request has.
func (r Request) classes() gen.Classes {
	classes := gen.Classes{}
	if flaw := r.flaw(); flaw != "" {
		classes[gen.Class("unlawful: "+flaw)] = true
	}
	if r.Tile == nil {
		return classes
	}
	c := gen.Cast{Tile: *r.Tile, Down: r.Group().Down, Tiling: gen.Named{Tiling: must(r.plan()).Tiling}}
	for class, in := range c.Classes() {
		if in && (class != "down: none" || r.Down != nil) {
			classes[class] = true
		}
	}
	return classes
}

// WriteVectors writes the cases of a default run, each with the model's answer, as JSON Lines.
func WriteVectors(w io.Writer, options sweep.Options) error {
	j := judge{hello: must(readHello(must(adapter.ParseHello(Handler(Model).reply([]byte(adapter.Hello)))))), level: Exact}
	// No implementation could be compared with the model's programs.
	chosen := slices.DeleteFunc(j.topicsFor(options.Laws), func(t *topic) bool { return t.name == "program" })
	if len(chosen) == 0 {
		return check.ErrNoLaw
	}
	id, units := 0, append(smallUnits(j.hello, chosen), sampledUnits(j.hello, chosen, options.Seed)...)
	for r := range casesOf(units, options.Shard) {
		id++
		line := r.line(id)
		if _, err := fmt.Fprintf(w, "{\"request\":%s,\"reply\":%s}\n", line, Handler(Model).reply(line)); err != nil {
			return err
		}
	}
	return nil
}

func casesOf(units []unit, shard sweep.Shard) iter.Seq[Request] {
	return func(yield func(Request) bool) {
		for nth, cases := range units {
			if shard.Takes(nth) && slices.ContainsFunc(cases(), func(r Request) bool { return !yield(r) }) {
				return
			}
		}
	}
}

// RouteRequest asks for a route by an algorithm of the implementation's own.
func RouteRequest(tile model.Tile, down model.RankSet) Request {
	return routeOver(tile, "", "bfs", down)
}
