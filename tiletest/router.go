package tiletest

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A Router plans a broadcast to the members of a tile that are not down. Only the Entries and the
// Steps of its schedule are read: one entry, the ingress, or none when every member is down.
// Any tree will do, with its steps in any order. An error, a panic or five seconds without an answer is a failure.
type Router func(tile model.Tile, down model.RankSet) (model.Schedule, error)

// An Option changes which cases are tried.
type Option func(*settings)

type settings struct {
	seed       uint64
	maxMembers int
	// sampleUpTo is maxMembers if the user gave it, and otherwise 0.
	sampleUpTo int
	noFailures bool
	limits     conformance.Limits
	// algorithm is the keys of hello that are about programs. It is a pointer so that settings can be compared.
	algorithm *conformance.Answer
}

// Seed chooses the sampled cases of a test. Without it they are the same on every run.
func Seed(seed uint64) Option { return func(s *settings) { s.seed = seed } }

// MaxMembers is the most members that a tile may have. Without it, [TestRouter] stops at 2,049. With more than that,
// it adds a few large tiles, of up to 2^20 members, and waits a minute for each answer.
func MaxMembers(most int) Option {
	return func(s *settings) {
		s.maxMembers = max(most, 1)
		s.sampleUpTo = s.maxMembers
	}
}

// MaxDepth fails any schedule, with ranks down or not, in which a rank is more than most steps from its entry.
// Most is at least 1.
func MaxDepth(most int) Option { return func(s *settings) { s.limits.Depth = max(most, 1) } }

// MaxFanOut fails any schedule, with ranks down or not, in which a rank sends to more than most others.
// Most is at least 1.
func MaxFanOut(most int) Option { return func(s *settings) { s.limits.FanOut = max(most, 1) } }

// NoFailures is for an implementation that does not route around ranks that are down.
func NoFailures() Option { return func(s *settings) { s.noFailures = true } }

func settingsOf(options []Option) settings {
	s := settings{seed: sweep.DefaultSeed, maxMembers: model.MaxEnumerated, algorithm: &conformance.Answer{}}
	for _, option := range options {
		option(&s)
	}
	return s
}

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

// conform tests an implementation in this process.
func conform(t testing.TB, handler conformance.Handler, options conformance.Options) {
	t.Helper()
	found, err := conformance.Run(t.Context(), handler, options)
	if err != nil {
		t.Errorf("tilecheck: %v", err)
		return
	}
	if found.Verdict == spec.Inconclusive {
		t.Errorf("tilecheck cannot tell: some laws are open, or no case was answered")
	}
	for _, note := range found.Notes {
		t.Logf("tilecheck: %s", note)
	}
	fail(t, found.Results)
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

// fail reports each result that is no pass.
func fail(t testing.TB, results []spec.Result) {
	t.Helper()
	for _, result := range results {
		if result.Verdict != spec.Violated && result.Verdict != spec.Inconclusive || result.Follows != "" {
			continue
		}
		var lines []string
		for _, finding := range result.Findings {
			lines = append(lines, finding.String())
		}
		if lines == nil {
			lines = []string{result.Message}
		}
		t.Errorf("%s is %s\n%s", result.Law, result.Verdict, strings.Join(lines, "\n"))
	}
}

// casts draws the cases of a generator, within the settings.
func (s settings) casts(generator func(maxMembers int) *rapid.Generator[gen.Cast]) *rapid.Generator[gen.Cast] {
	return rapid.Map(generator(min(s.maxMembers, 256)), func(c gen.Cast) gen.Cast {
		if s.noFailures {
			c.Down = model.RankSet{}
		}
		return c
	})
}
