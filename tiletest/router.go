package tiletest

import (
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
)

// A Router plans a broadcast to the members of a tile that are not down. Only the Entries and the
// Steps of its schedule are read: one entry, the ingress, or none when every member is down.
// Any tree will do, with its steps in any order. An error, a panic or five seconds without an answer is a failure.
type Router func(tile model.Tile, down model.RankSet) (model.Schedule, error)

// TestRouter holds a router to the cast laws, on the cases of tilecheck conform.
func TestRouter(t testing.TB, router Router, options ...Option) {
	t.Helper()
	s := settingsOf(options)
	s.checkRouter(t, router, conformance.Options{Options: sweep.Options{Seed: s.seed}})
}

// FuzzRouter is [TestRouter] for go test -fuzz. It shrinks a failing case itself, so Go does not minimise its inputs
// unless -fuzzminimizetime is given.
func FuzzRouter(f *testing.F, router Router, options ...Option) {
	s := settingsOf(options)
	s.fuzz(f, func(t *testing.T, c gen.Cast) {
		s.checkRouter(t, router, conformance.Options{Case: new(conformance.RouteRequest(c.Tile, c.Down)), ShrinkCase: true})
	})
}

func (s settings) checkRouter(t testing.TB, router Router, options conformance.Options) {
	t.Helper()
	handler := func(r conformance.Request) (conformance.Answer, error) {
		if r.Type == "hello" {
			return s.hello(), nil
		}
		schedule, err := router(*r.Tile, *r.Down)
		return conformance.Routed(schedule.Entries, schedule.Steps), err
	}
	if s.sampleUpTo > conformance.MostByDefault {
		options.Timeout = time.Minute
	}
	conform(t, handler, options)
}

// hello declares the settings as an adapter would.
func (s settings) hello() conformance.Answer {
	hello := conformance.Answer{"name": "router", "requests": []string{"route"}, "down": !s.noFailures, "max_members": s.maxMembers}
	for key, bound := range map[string]int{"sample_up_to": s.sampleUpTo, "max_depth": s.limits.Depth, "max_fan_out": s.limits.FanOut} {
		if bound > 0 {
			hello[key] = bound
		}
	}
	return hello
}
