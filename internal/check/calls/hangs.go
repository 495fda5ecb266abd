package calls

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/jobs"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// blameHangs explains the calls that some member never comes to.
func (s *callSequence) blameHangs(ranks []model.Rank) {
	if j := s.asJob(); j != nil {
		disagreed := len(s.findings.Against(spec.CallSequence)) > 0
		for _, finding := range jobs.Hangs(j) {
			if finding.Law == spec.JobFinishes || !disagreed {
				finding.Law = spec.CallSequence
				finding.Breaks = nil
				s.findings.Add(finding)
			}
		}
		return
	}
	blamed := map[*pendingCall]bool{}
	for _, rank := range ranks {
		for number, call := range s.made[rank] {
			if call.callers != nil && !blamed[call] {
				blamed[call] = true
				s.blameAbsent(caller{rank, number, s.calls[rank][number]}, call)
			}
		}
	}
}

// blameAbsent names the first member that a call lacks.
func (s *callSequence) blameAbsent(waiter caller, call *pendingCall) {
	absent := waiter.Peer
	if !call.paired {
		seat := model.Index(0)
		for call.callers[seat].Members != nil {
			seat++
		}
		absent = call.group.members.RankAt(seat)
	}
	finding := spec.Finding{Law: spec.CallSequence, Kind: "never-called", Ranks: []model.Rank{absent, waiter.rank},
		Message: fmt.Sprintf("%v waits for rank %d, which makes %s in all", waiter, absent, words.Count(len(s.calls[absent]), "call"))}
	if next := s.next[absent]; next < len(s.calls[absent]) {
		finding.Kind = "other-group"
		finding.Message = fmt.Sprintf("%v waits for %v, which is on another group", waiter, caller{absent, next, s.calls[absent][next]})
	}
	s.findings.Add(finding)
}

// asJob returns the logs that the calls would leave, for the checker of jobs to follow the waits. It returns nil if
// there is no hang, if a rank is past a job's limit, and for blocking collectives on groups without names, whose
// findings name a waiting and an absent rank.
func (s *callSequence) asJob() *job.Job {
	hangs, plain := false, true
	for rank, made := range s.made {
		for number, call := range made {
			hangs = hangs || call.callers != nil
			plain = plain && call.name == "" && !call.paired && !s.calls[rank][number].NonBlocking
		}
	}
	if !hangs || plain {
		return nil
	}
	j := &job.Job{}
	ids := map[queueKey]job.GroupID{}
	signatures := job.Signatures{}
	for _, rank := range slices.Sorted(maps.Keys(s.made)) {
		for number, call := range s.made[rank] {
			key := queueKey{group: call.group, name: call.name}
			if _, ok := ids[key]; !ok {
				ids[key] = job.GroupID(len(j.Groups))
				if !addGroup(j, call) {
					return nil
				}
			}
			arguments := s.calls[rank][number]
			signature := job.Bare(job.Op(arguments.Op))
			signature.Peer = arguments.Peer
			logged := job.Call{Signature: signatures.Share(signature), Group: ids[key], Number: int64(call.number),
				State: job.Finished, Async: arguments.NonBlocking}
			if call.callers != nil {
				logged.State = job.Unfinished
			}
			j.Logs[rank].Calls = append(j.Logs[rank].Calls, logged)
		}
	}
	return j
}

// addGroup adds a call's group to a job, and a log for each member. It reports false if one is past a job's limit.
func addGroup(j *job.Job, call *pendingCall) bool {
	group := job.Group{Name: cmp.Or(call.name, "without a name")}
	for member := range (model.Group{Members: call.group.members}).Live() {
		if member < 0 || member >= job.MaxRanks {
			return false
		}
		for len(j.Logs) <= int(member) {
			j.Logs = append(j.Logs, &job.Log{})
		}
		group.Members = append(group.Members, member)
	}
	j.Groups = append(j.Groups, group)
	return true
}
