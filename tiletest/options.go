package tiletest

import (
	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
)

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

// casts draws the cases of a generator, within the settings.
func (s settings) casts(generator func(maxMembers int) *rapid.Generator[gen.Cast]) *rapid.Generator[gen.Cast] {
	return rapid.Map(generator(min(s.maxMembers, 256)), func(c gen.Cast) gen.Cast {
		if s.noFailures {
			c.Down = model.RankSet{}
		}
		return c
	})
}
