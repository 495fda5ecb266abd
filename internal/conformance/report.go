package conformance

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

func (s *session) report() reports.Report {
	var results []spec.Result
	whole := newTally()
	shown := s.causes()
	for _, t := range s.chosen {
		counted := s.tallies.of(t.name)
		results = append(results, s.unbroken(t.name, s.lawsOf(t), counted)...)
		whole.lawful += counted.lawful
		whole.unsupported += counted.unsupported
		for _, law := range protocolLaws {
			whole.cases[law] += counted.cases[law]
			whole.broken[law] = cmp.Or(whole.broken[law], counted.broken[law])
			whole.doubts[law] = cmp.Or(whole.doubts[law], counted.doubts[law])
		}
		whole.leftOut = cmp.Or(whole.leftOut, counted.leftOut)
	}
	results = append(results, s.unbroken("every request", protocolLaws, whole)...)
	results = s.blameLostProcess(results, shown)
	results = slices.Concat(results, s.knownResults(), s.faultResults(shown))
	summary := sweep.Summary{
		Command: "conform", Results: results, Notes: s.notes(), Finished: s.Stopped() == nil,
		Identity: fmt.Sprint(s.hello, s.level, s.Laws, identify(s.Known), s.firstSampled),
	}
	if s.Replay != nil {
		summary.Identity += s.Replay("") // which names the command under test
	}
	if s.Case == nil {
		summary.Classes = s.classes
	}
	return s.Report(summary)
}

func (s *session) nothingChecked(why string) reports.Report {
	result := s.observed(spec.ConformWellFormed, "hello", spec.Inconclusive)
	result.Message = why
	return reports.New("conform", s.Seed, []spec.Result{result})
}

// observed starts a result that does not depend on the seed.
func (s *session) observed(law spec.Law, subject string, verdict spec.Verdict) spec.Result {
	subject = cmp.Or(s.name, "implementation") + ": " + subject
	return spec.Result{Law: law, Subject: subject, Verdict: verdict, Evidence: spec.Observed}
}

// result starts a result of the run's cases, which are sampled unless the user gave the only one.
func (s *session) result(law spec.Law, subject string, verdict spec.Verdict) spec.Result {
	result := s.observed(law, subject, verdict)
	if s.Case == nil {
		result.Evidence = spec.Sampled
		result.Seed = new(s.Seed)
	}
	return result
}

// unbroken gives a result for each law that no fault breaks, even in passing.
func (s *session) unbroken(subject string, laws []spec.Law, t *tally) []spec.Result {
	var results []spec.Result
	for _, law := range s.Laws.Among(laws) {
		result := s.result(law, subject, spec.Skipped)
		result.Cases = t.cases[law]
		if subject == "program" {
			result.Bound = s.bound()
		}
		treeless := len(s.tilings) == 0 && (subject == "route" || subject == "run") && !checks(law, Request{Order: "bfs"})
		switch {
		case t.broken[law] != nil || s.Case != nil && !checks(law, *s.Case) && !treeless:
			continue
		case s.Stopped() != nil:
			result.Verdict, result.Message = spec.Inconclusive, fmt.Sprintf("%v; no case so far breaks this law", s.Stopped())
		case t.leftOut != "" || t.doubts[law] != "":
			result.Verdict, result.Message = spec.Inconclusive, cmp.Or(t.leftOut, t.doubts[law])
		case treeless:
			result.Verdict = spec.Inconclusive
			result.Message = "it declares no tiling, so the model has no tree to compare with; use --level contract"
		case result.Cases > 0 && (t.lawful > 0 || s.Case != nil):
			result.Verdict = spec.Holds
		case t.lawful == 0 && t.unsupported > 0:
			result.Message = `every lawful request was answered "unsupported"`
		case t.excusedRefusals > 0 && s.Case != nil:
			result.Message = "it refuses, as it may where the answer is a tile that it does not take"
		case s.Shard.Count > 0:
			sweep.LeftToOtherShards(&result)
		default:
			result.Message = "no answer could be held to this law"
		}
		results = append(results, result)
	}
	return results
}

// faultResults gives one result for each fault, and one for each law that fails in consequence.
func (s *session) faultResults(shown []cause) (results []spec.Result) {
	for _, f := range s.faults {
		if f.known {
			result := s.observed(f.law, withReason(f.class(f.Request), f.reason)+" (known)", spec.Skipped)
			result.Cases = s.Shard.Once(1)
			result.Message = "a known failure: " + s.faultResult(f).Findings[0].Message
			results = append(results, result)
		}
	}
	for _, c := range shown {
		result := s.faultResult(c.fault)
		result.Findings = slices.Concat(result.Findings, c.everyday, s.advice(c.fault), c.further)
		result.Message = result.Findings.String()
		results = append(results, result)
		if c.flaky != nil {
			results = append(results, s.flakyResult(c.fault))
		}
	}
	return append(results, s.consequences(shown)...)
}

func (s *session) faultResult(f fault) spec.Result {
	result := s.violation(f.law, f.title(), f.Request)
	if f.stream == afterLastReply {
		result.Replay = s.Again
	}
	counted := s.tallies.of(f.Request.Type)
	result.Unit, result.Cases = f.unit, counted.failures[f.signature]
	if f.subject() == f.Request.Type && !slices.Contains(protocolLaws, f.law) {
		// This result takes the place of the one that other shards give if the law holds there.
		result.Cases = counted.cases[f.law]
	}
	findings := s.relevant(f.outcome)
	slices.SortStableFunc(findings, func(a, b spec.Finding) int { return f.distance(a) - f.distance(b) })
	if f.law.Family() == "cast" {
		result.Figure = figure.Schedule(readSchedule(f.Reply, f.Request.Group()), findings)
	}
	if f.law.Family() == "layout" && f.Reply != nil {
		result.Figure = figure.LayoutCall(f.Request.call(), readLayoutAnswer(f.Request, f.Reply))
	}
	if f.Request.Type == "program" && f.law.Family() != "conform" {
		if _, draw := s.checkProgram(f.Request, f.Reply); draw != nil {
			result.Figure = draw(f.law)
		}
	}
	result.Findings = slices.Concat(findings, counted.failingSizes(f), f.Evidence(f.law))
	result.Message = result.Findings.String()
	return result
}

// distance puts the findings that are the fault before those that come with it.
func (f fault) distance(finding spec.Finding) int {
	if signatureOf(f.outcome, finding).withAnyReason() == f.withAnyReason() {
		return 0
	}
	return 1
}

func (s *session) flakyResult(f fault) spec.Result {
	result := s.violation(spec.ConformRepeatable, f.title()+", "+string(f.law), f.Request)
	later := "passes"
	if len(f.flaky.Findings) > 0 {
		later = "fails in another way: " + f.flaky.Findings[0].Message
	}
	result.Findings = spec.Found(spec.ConformRepeatable, "changes",
		"the answer changes between tries, so a replay may not show the fault: the request broke %s, and on another try %s",
		f.law, later)
	result.Findings = append(result.Findings, f.flaky.Evidence(spec.ConformRepeatable)...)
	result.Message = result.Findings.String()
	result.Unit = f.unit
	result.Cases = 1
	return result
}

func (s *session) violation(law spec.Law, subject string, r Request) spec.Result {
	result := s.result(law, subject, spec.Violated)
	result.Counterexample = r.line(1)
	if s.Replay != nil {
		result.Replay = s.Replay(r.withoutProgramDefaults().String())
	}
	return result
}

func (s *session) notes() []string {
	var notes []string
	for _, t := range s.chosen {
		if n := s.tallies.of(t.name).unsupported; n > 0 {
			notes = append(notes, fmt.Sprintf(`not judged: %s answered "unsupported"`, words.Count(n, t.name+" request")))
			if sizes := s.tallies.of(t.name).judgedSizes(); sizes.Len() > 0 && s.Shard.Count == 0 {
				notes = append(notes, "the sizes that were judged are "+sizesText(sizes))
			}
		}
		if n := s.tallies.of(t.name).excusedRefusals; n > 0 {
			notes = append(notes, fmt.Sprintf("not judged: %s refused, where the answer is a tile that hello rules out",
				words.Count(n, t.name+" request")))
		}
	}
	_, echoes := s.distinct()
	for _, f := range echoes {
		notes = append(notes, fmt.Sprintf("%s is broken too, but only together with a fault above, as by %s",
			f.law, words.Clip(f.Request.String(), adapter.ShownBytes)))
	}
	notes = slices.Concat(notes, s.unexcused, s.endingNotes, s.sizeNotes())
	if slices.ContainsFunc(s.faults, fault.excusesAnyText) {
		notes = append(notes, "some known failures excuse any error text; to hold each to its own, "+
			"write the file anew with --write-known-failures alone")
	}
	if len(s.ignored) > 0 {
		notes = append(notes, "not tested, because tilecheck does not know them: "+words.List(s.ignored, 0))
	}
	if s.Stopped() != nil {
		notes = append(notes, fmt.Sprintf("%v, so there may be more faults, and smaller cases of these", s.Stopped()))
	}
	return notes
}

// excusesAnyText is true of a known refusal or panic whose entry gives no text.
func (f fault) excusesAnyText() bool {
	return f.known && f.reason == noReason && (f.law == spec.ConformAccepts || f.law == spec.LayoutAnswers || f.variant == "panic")
}

// sizeNotes says so where hello names a size that no route came near.
func (s *session) sizeNotes() []string {
	switch {
	case s.Case != nil || !slices.Contains(s.chosen, topicOf("route")):
	case min(s.sampleUpTo, s.maxMembers) > maxJudgedMembers:
		return []string{"no route has over " + words.Limit(maxJudgedMembers) + " members, which is the limit for a request"}
	case s.sampleUpTo == 0 && s.maxMembers > MostByDefault && s.maxMembers != model.MaxEnumerated:
		return []string{fmt.Sprintf(`"max_members" is only a cap: the default cases stop at %s members, `+
			`and "sample_up_to" asks for larger routes`, words.Number(MostByDefault))}
	}
	return nil
}
