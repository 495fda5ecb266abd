// Package jobs judges the logs of a real run. It finds where the members of a group disagree, and follows the waits
// of a hang to the ranks that cause it.
package jobs

import (
	"context"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Subject is a job, and what the checks have learnt of it that findings cannot hold.
type Subject struct {
	*job.Job
	// culprits has every rank at fault for each law, where the findings spell out only the first few causes.
	culprits map[spec.Law]map[model.Rank]bool
	// headlines has the first cause of each law, in one line.
	headlines map[spec.Law]string
}

// Checks is every check of a job.
var Checks = check.Set[*Subject]{
	{Laws: always(spec.JobSameCall, spec.JobFinishes, spec.JobComplete), Run: checkCalls},
	{Laws: channelLaws, Run: checkChannels},
}

func always(laws ...spec.Law) func(*Subject) []spec.Law {
	return func(*Subject) []spec.Law { return laws }
}

// Check gives a result for each law that the filter picks. Each starts as a copy of base.
func Check(ctx context.Context, j *job.Job, laws spec.Filter, base spec.Result) ([]spec.Result, error) {
	s := &Subject{Job: j, culprits: map[spec.Law]map[model.Rank]bool{}, headlines: map[spec.Law]string{}}
	outcome, err := Checks.Run(ctx, s)
	if err != nil {
		return nil, err
	}
	base.Bound = extent(j)
	results := outcome.Results(laws, base)
	for i := range results {
		result := &results[i]
		if result.Verdict != spec.Violated {
			result.Replay = "" // it would only say the same again
			continue
		}
		cause := result.Law
		if s.culprits[cause] == nil { // it has no cause of its own, so the calls disagree
			cause = spec.JobSameCall
		}
		result.Culprits = append([]model.Rank{}, slices.Sorted(maps.Keys(s.culprits[cause]))...)
		if result.Follows == "" {
			first := setOf(result.Findings[0].Ranks)
			others := slices.DeleteFunc(slices.Clone(result.Culprits), func(rank model.Rank) bool { return first[rank] })
			result.Headline = s.headlines[cause] + stated(len(others) > 0, "; also at fault: "+words.Ranks(others))
		}
	}
	return results, nil
}

// Hangs says why calls are unfinished in a job that was played out and not recorded, and so has no more to tell.
func Hangs(j *job.Job) (findings spec.Findings) {
	graph := newGraph(newProgress(j))
	for _, c := range graph.causes() {
		finding := graph.finding(c)
		findings.AddFunc(finding, func() string {
			headline, rest := graph.explain(c, &finding)
			return headline + stated(c.kind == kindCycle, ". "+rest)
		})
	}
	return findings
}

func checkCalls(_ context.Context, s *Subject, found *check.Found) error {
	p := newProgress(s.Job)
	graph := newGraph(p)
	byLaw := map[spec.Law][]*cause{}
	for _, c := range graph.causes() {
		byLaw[c.law] = append(byLaw[c.law], c)
		s.report(found, graph.finding(c), func(f *spec.Finding) (string, string) { return graph.explain(c, f) })
	}
	for law, causes := range byLaw {
		found.Draw(law, func() *spec.Figure { return &spec.Figure{Job: graph.figure(causes)} })
	}
	p.checkProof(&found.Findings)
	p.checkComplete(&found.Findings)
	return nil
}

// report adds a finding whose ranks are culprits. Explain is called only if the finding will be shown, and
// returns the cause in one line and the rest of the message.
func (s *Subject) report(found *check.Found, finding spec.Finding, explain func(*spec.Finding) (headline, rest string)) {
	if s.culprits[finding.Law] == nil {
		s.culprits[finding.Law] = map[model.Rank]bool{}
	}
	for _, rank := range finding.Ranks {
		s.culprits[finding.Law][rank] = true
	}
	check.Add(&found.Findings, finding, func(f *spec.Finding) string {
		headline, rest := explain(f)
		if s.headlines[f.Law] == "" {
			s.headlines[f.Law] = headline
		}
		if rest == "" {
			return headline
		}
		return headline + ". " + rest
	})
}
