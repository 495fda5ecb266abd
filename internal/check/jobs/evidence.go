package jobs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// extent says how much a job's logs hold, and what they leave unknown without being at fault.
func extent(j *job.Job) string {
	calls := 0
	partial := 0
	for _, log := range logsOf(j) {
		calls += len(log.Calls)
		if log.Partial {
			partial++
		}
	}
	parts := []string{words.Count(len(j.Logs), "rank") + ", " + words.Count(len(j.Groups), "group") + ", " + words.Count(calls, "call")}
	if partial > 0 {
		parts = append(parts, "earlier calls are left out of "+words.Count(partial, "log"))
	}
	if len(j.Unrecorded) > 0 {
		parts = append(parts, words.List(j.Unrecorded, 0)+" are not recorded")
	}
	return strings.Join(append(parts, j.Remarks...), "; ")
}

// checkProof keeps job/finishes from holding on logs that cannot show the end of a call.
func (p *progress) checkProof(findings *spec.Findings) {
	if len(findings.Against(spec.JobFinishes)) > 0 {
		return
	}
	var unproved []model.Rank
	for rank, log := range logsOf(p.Job) {
		if slices.ContainsFunc(log.Calls, func(call job.Call) bool {
			return call.State == job.Issued && !log.Closed || call.State == job.Unfinished
		}) {
			unproved = append(unproved, rank)
		}
	}
	if unproved != nil {
		findings.Add(spec.Finding{Law: spec.JobFinishes, Kind: "unproved", Unsure: true, Message: fmt.Sprintf(
			"no rank is known to be absent from a call, but nothing shows that the calls of %s finished, "+
				"nor an orderly shutdown (in NCCL's log, Destroy COMPLETE)", words.Ranks(unproved))})
	}
}

func (p *progress) checkComplete(findings *spec.Findings) {
	unsure := func(kind spec.Kind, message string, breaks ...spec.Law) {
		findings.Add(spec.Finding{Law: spec.JobComplete, Kind: kind, Message: message, Breaks: breaks, Unsure: true})
	}
	var missing []model.Rank
	for _, rank := range p.unknown {
		if log := p.Logs[rank]; log != nil {
			unsure("damaged", fmt.Sprintf("rank %d's log is damaged: %s", rank, log.Damage))
		} else {
			missing = append(missing, rank)
		}
	}
	if missing != nil {
		unsure("missing", words.Ranks(missing)+" left no log")
	}
	for _, gap := range p.Gaps {
		unsure("gap", gap)
	}
	recorded := false
	for _, log := range logsOf(p.Job) {
		recorded = recorded || slices.ContainsFunc(log.Calls, func(call job.Call) bool { return call.Op != job.Init })
	}
	if !recorded {
		unsure("no-calls", "no call was recorded, apart from init", spec.JobSameCall, spec.JobFinishes)
	}
	if findings.Verdict() == spec.Violated {
		return
	}
	for _, s := range p.sequences {
		if at, behind := s.finishedWithout(); behind != nil {
			unsure("cut-short", fmt.Sprintf("rank %d's log ends before %s, which rank %d has finished", behind.rank, p.callName(at), at.rank))
		}
	}
}

// finishedWithout returns a call that one party has finished, and a party that has not made it, or nil.
func (s *sequence) finishedWithout() (finished site, behind *party) {
	if s.madeByAll == never {
		return site{}, nil
	}
	for _, member := range s.parties {
		if known(member.log) && member.last() == s.madeByAll {
			behind = member
		}
	}
	for _, member := range s.parties {
		if nth := member.from(s.madeByAll + 1); nth < len(member.calls) {
			return site{member.rank, int(member.calls[nth])}, behind
		}
	}
	return site{}, nil
}
