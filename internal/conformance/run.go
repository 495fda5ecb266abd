package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Options is how to test an implementation.
type Options struct {
	sweep.Options
	Level   Level
	Timeout time.Duration
	// Time, if set, is how long the run lasts. What is left after the default cases goes to more samples.
	Time time.Duration
	// Case, if set, is the only request to make. ShrinkCase shrinks it if it fails.
	Case       *Request
	ShrinkCase bool
	// Known is the accepted faults. ListFailures asks for an entry for every fault.
	Known        *KnownFailures
	ListFailures bool
	// Replay makes the command that asks one request again.
	Replay func(request string) string
	// Rerun is the command that tries the known failures again.
	Rerun string
}

// Findings is the outcome of a run.
type Findings struct {
	reports.Report
	// Failures would accept every fault that was found. It is nil if the run was cut short.
	Failures *KnownFailures
}

// A stream is given up once it has cost this much, so that the other streams still get their turn.
const (
	maxStreamLosses = 40
	maxStreamStalls = 3
)

// A session is one run against one peer.
type session struct {
	client
	Options
	chosen       []*topic
	tallies      map[string]*tally
	counted      sweep.Tally
	faults       []fault
	shrinks      map[string]int
	seenTogether map[signature][][]signature
	// firstSampled is the first unit that depends on the seed.
	firstSampled int
	// smallFailures holds the small cases that failed, when faults are told apart by class.
	smallFailures map[signature][]Request
	// unexcused says why failures in the class of a known one are reported.
	unexcused []string
	// costs holds, for each stream, how often it has lost the peer.
	costs map[string]*cost
	// stale holds a result for each known failure that no longer fails.
	stale []spec.Result
}

type cost struct{ losses, stalls int }

// A tally is what came of the requests of one type.
type tally struct {
	cases    map[spec.Law]int64
	broken   map[spec.Law]bool
	failures map[signature]int64
	// lawful counts the lawful requests that were judged. Without one, right refusals prove nothing.
	lawful, unsupported int64
	// doubt says why a law that nothing broke may still not hold.
	doubt string
}

// Run tests a peer. An error means that it could not be started or greeted, or that the options are wrong.
func Run(ctx context.Context, peer Peer, options Options) (Findings, error) {
	s := &session{
		Options: options, tallies: map[string]*tally{}, shrinks: map[string]int{}, costs: map[string]*cost{},
		seenTogether: map[signature][][]signature{}, smallFailures: map[signature][]Request{},
	}
	s.client = client{peer: peer, timeout: cmp.Or(options.Timeout, DefaultTimeout), life: ctx, ctx: ctx}
	if options.Time > 0 {
		var cancel context.CancelFunc
		s.ctx, cancel = context.WithTimeoutCause(ctx, options.Time, fmt.Errorf("--time %v ran out", options.Time))
		defer cancel()
	}
	defer s.hangUp(time.Second)
	h, err := s.greet()
	if err != nil && s.ctx.Err() != nil {
		return Findings{Report: s.nothingChecked(fmt.Sprint(context.Cause(s.ctx), " before the handshake"))}, nil
	}
	if err != nil {
		return Findings{}, err
	}
	s.judge = judge{hello: h, level: cmp.Or(options.Level, Contract), ask: s.lawfulReply}
	if len(h.requests) == 0 {
		return Findings{Report: s.nothingChecked("it declares no type of request that tilecheck knows")}, nil
	}
	if s.chosen = s.topicsFor(options.Laws); len(s.chosen) == 0 {
		return Findings{}, check.ErrNoLaw
	}
	// The laws pick the types of request, and never lower the level.
	s.Laws = s.Laws.With(spec.ConformSameTree, spec.ConformExact)
	if options.Case != nil {
		return s.runCase(*options.Case)
	}
	s.replayKnown()
	s.runUnits()
	return Findings{s.report(), s.failures()}, nil
}

// topicsFor lists the declared topics that bear on a chosen law.
func (j judge) topicsFor(laws spec.Filter) []*topic {
	return slices.DeleteFunc(slices.Clone(topics()), func(t *topic) bool {
		bearing := slices.Concat(j.lawsOf(t), protocolLaws, []spec.Law{spec.ConformRepeatable, spec.ConformKnownFailures})
		return !slices.Contains(j.requests, t.name) || len(laws.Among(bearing)) == 0
	})
}

func (s *session) runCase(r Request) (Findings, error) {
	if !s.allows(r) {
		return Findings{}, errors.New("the case is outside what the implementation declares in its reply to hello")
	}
	s.chosen, s.wary = []*topic{topicOf(r.Type)}, true
	s.takeUp(s.try(r), 0)
	return Findings{Report: s.report()}, nil
}

func (s *session) runUnits() {
	units := smallUnits(s.hello, s.chosen)
	s.firstSampled, units = len(units), append(units, sampledUnits(s.hello, s.chosen, s.Seed)...)
	for nth, cases := range units {
		if s.runUnit(cases, nth); s.Progress != nil {
			s.Progress(nth+1, len(units))
		}
	}
	if s.Time == 0 {
		return
	}
	// From here on the end of the time is the normal end, so the request in flight gets its full timeout.
	budget := s.ctx
	s.ctx = s.life
	for nth := 0; budget.Err() == nil && s.stopped == nil; nth++ {
		s.runUnit(extraUnit(s.hello, s.chosen, s.Seed, nth), len(units)+nth)
	}
}

func (s *session) runUnit(cases unit, nth int) {
	if !s.Shard.Takes(nth) || s.stopped != nil {
		return
	}
	for _, r := range cases() {
		stream := r.stream()
		spent := cmp.Or(s.costs[stream], &cost{})
		if s.costs[stream] = spent; s.givesUp(r, *spent) {
			continue
		}
		stalls := s.stalls
		o := s.try(r)
		if spent.stalls += s.stalls - stalls; o.lost {
			spent.losses++
		}
		s.takeUp(o, nth)
	}
}

func (s *session) takeUp(o outcome, unit int) {
	aside := s.aside
	s.count(o)
	ways := s.signatures(o)
	s.noteSeenTogether(ways)
	for _, way := range ways {
		s.tallyOf(o.request.Type).failures[way]++
		if s.Case == nil || s.ShrinkCase {
			s.investigate(o, way, unit)
		} else {
			s.faults = append(s.faults, fault{signature: way, outcome: o})
		}
	}
	if s.aside = nil; aside != nil {
		s.takeUp(*aside, unit)
	}
}

// givesUp reports whether a request's stream has cost too much. Unlawful requests with one flaw all
// test the same guard, so leaving some out leaves no doubt. A run with known failures must be able
// to pass, and so bears as many restarts as it can.
func (s *session) givesUp(r Request, spent cost) bool {
	if r.flaw() != "" {
		return spent.losses >= maxStreamLosses/8 || spent.stalls > 0
	}
	if spent.stalls < maxStreamStalls && (spent.losses < maxStreamLosses || s.classifies()) {
		return false
	}
	s.tallyOf(r.Type).doubt = fmt.Sprintf("the remaining %s requests were left out after %s",
		r.stream(), words.Count(spent.losses, "restart"))
	return true
}

func (s *session) tallyOf(name string) *tally {
	if s.tallies[name] == nil {
		s.tallies[name] = &tally{cases: map[spec.Law]int64{}, broken: map[spec.Law]bool{}, failures: map[signature]int64{}}
	}
	return s.tallies[name]
}

func (s *session) count(o outcome) {
	r, t := o.request, s.tallyOf(o.request.Type)
	switch {
	case o.unasked:
		return
	case o.unsupported:
		t.unsupported++
		return
	case r.flaw() == "" && (r.Type != "layout" || o.reply == nil || !o.reply.get("error").given()):
		t.lawful++
	}
	s.counted.Count(r.classes())
	for _, f := range o.findings {
		if f.Unsure {
			t.doubt = f.Message
		}
		for _, law := range append([]spec.Law{f.Law}, f.Breaks...) {
			t.broken[law] = t.broken[law] || !f.Unsure
		}
	}
	for _, law := range slices.Concat(protocolLaws, s.lawsOf(topicOf(r.Type))) {
		// A reply that fails one family of laws does not reach the next.
		reached := len(o.findings) == 0 || slices.Contains(protocolLaws, law) || len(o.findings.Against(law)) > 0 ||
			law.Family() == o.findings[0].Law.Family() && law.Family() != "conform"
		if reached && checks(law, r) {
			t.cases[law]++
		}
	}
}
