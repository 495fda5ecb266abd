package jobs

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A simulation is a job on a mesh of tensor, data and pipeline groups, played out with blocking calls.
type simulation struct {
	*rand.Rand
	groups   []job.Group
	programs [][]job.Call
	fault    string
	culprit  model.Rank
}

var faults = []string{"none", "straggler", "dead", "size", "op", "swap"}

func newSimulation(seed uint64) *simulation {
	s := &simulation{Rand: rand.New(rand.NewPCG(seed, 16))}
	s.fault = faults[s.IntN(len(faults))]
	sizes := []int{2 + s.IntN(3), 1 + s.IntN(3), 1 + s.IntN(3)}
	if s.fault == "swap" {
		sizes[0]++ // in a pair, one member's early call is just like the other's extra one
	}
	ranks := sizes[0] * sizes[1] * sizes[2]
	s.culprit = model.Rank(s.IntN(ranks))
	s.groups = []job.Group{{Name: "world", Members: job.World(ranks)}}
	groupsOf := make([][3]job.GroupID, ranks)
	stride := 1
	for axis, size := range sizes {
		for first := range ranks {
			if first/stride%size > 0 {
				continue
			}
			group := job.Group{Name: fmt.Sprint("axis ", axis)}
			for i := range size {
				group.Members = append(group.Members, model.Rank(first+i*stride))
				groupsOf[first+i*stride][axis] = job.GroupID(len(s.groups))
			}
			s.groups = append(s.groups, group)
		}
		stride *= size
	}
	steps := 2 + s.IntN(3)
	for rank, groups := range groupsOf {
		s.programs = append(s.programs, s.program(model.Rank(rank), groups, steps))
	}
	return s
}

func (s *simulation) program(rank model.Rank, groups [3]job.GroupID, steps int) (calls []job.Call) {
	add := func(op model.Op, group job.GroupID, peer model.Rank) {
		calls = append(calls, job.Call{Group: group, Signature: &job.Signature{Op: job.Op(op), Count: 8, Root: job.Unknown, Peer: peer}})
	}
	stages := s.groups[groups[2]].Members
	stage := slices.Index(stages, rank)
	for range steps {
		if stage > 0 {
			add(model.OpReceive, groups[2], stages[stage-1])
		}
		add(model.AllGather, groups[0], job.NoRank)
		if stage+1 < len(stages) {
			add(model.OpSend, groups[2], stages[stage+1])
		}
		add(model.AllReduce, groups[1], job.NoRank)
		add(model.ReduceScatter, groups[0], job.NoRank)
		add(model.AllReduce, 0, job.NoRank)
	}
	if last := len(calls) - 1; rank == s.culprit {
		switch s.fault {
		case "straggler", "dead":
			calls = calls[:s.IntN(last+1)]
		case "size":
			calls[last-s.IntN(2)].Count++
		case "op":
			calls[last-s.IntN(2)].Op = job.Op(model.Scan)
		case "swap":
			calls[last-1], calls[last] = calls[last], calls[last-1]
		}
	}
	counts := map[job.GroupID]int64{}
	for i := range calls {
		if !calls[i].Op.PointToPoint() {
			counts[calls[i].Group]++
			calls[i].Number = counts[calls[i].Group]
		}
	}
	return calls
}

// play returns how many calls each rank finishes.
func (s *simulation) play() []int {
	done := make([]int, len(s.programs))
	for moved := true; moved; {
		moved = false
		for rank, calls := range s.programs {
			if done[rank] == len(calls) {
				continue
			}
			call := calls[done[rank]]
			parties := s.groups[call.Group].Members
			if call.Op.PointToPoint() {
				parties = []model.Rank{call.Peer, model.Rank(rank)}
			}
			if slices.ContainsFunc(parties, func(other model.Rank) bool {
				if done[other] == len(s.programs[other]) {
					return true
				}
				theirs := s.programs[other][done[other]]
				if call.Op.PointToPoint() && other == call.Peer {
					return theirs.Peer != model.Rank(rank)
				}
				return theirs.Group != call.Group || *theirs.Signature != *call.Signature
			}) {
				continue
			}
			for _, other := range parties {
				done[other]++
			}
			moved = true
		}
	}
	return done
}

// record leaves logs in which finished calls have some state, with rings that may wrap and logs that may be missing.
func (s *simulation) record(ended job.State, lossy bool) *job.Job {
	j := &job.Job{Groups: s.groups}
	ahead := s.IntN(3)
	for rank, done := range s.play() {
		calls := slices.Clone(s.programs[rank][:min(done+1+ahead, len(s.programs[rank]))])
		for i := range calls {
			calls[i].State = ended
			if i >= done && ended != job.Issued {
				calls[i].State = job.Unfinished
			}
		}
		log := &job.Log{Calls: calls, Closed: s.fault == "none"}
		if ring := 6 + s.IntN(12); lossy && ended != job.Issued && len(calls) > ring {
			log.Calls = calls[len(calls)-ring:]
			log.Partial = true
		}
		if lossy && s.IntN(8) == 0 || s.fault == "dead" && model.Rank(rank) == s.culprit {
			log = nil
		}
		j.Logs = append(j.Logs, log)
	}
	return j
}

func TestSimulatedJobs(t *testing.T) {
	seeds := uint64(900)
	if os.Getenv("TILECHECK_CI") != "" {
		seeds = 12_000
	}
	for seed := range seeds {
		s := newSimulation(seed)
		ended := []job.State{job.Finished, job.Retired, job.Issued}[seed%3]
		lossy := s.IntN(3) > 0
		j := s.record(ended, lossy)
		results := testkit.Must(Check(t.Context(), j, spec.Filter{}, spec.Result{}))
		var named []model.Rank
		for _, result := range results {
			named = append(named, result.Culprits...)
		}
		slices.Sort(named)
		named = slices.Compact(named)
		verdict := spec.Overall(results)
		var wrong string
		switch {
		case s.fault == "none" && (verdict == spec.Violated || !lossy && verdict != spec.Holds):
			wrong = "a healthy job does not hold"
		case s.fault != "none" && verdict == spec.Holds:
			wrong = "a faulty job holds"
		case len(named) == 1 && named[0] != s.culprit && j.Logs[named[0]] != nil:
			wrong = "an innocent rank is blamed alone"
		case s.fault != "none" && !lossy && ended != job.Issued && !slices.Contains(named, s.culprit):
			wrong = "the culprit is not named"
		case s.fault == "straggler" && !lossy && !slices.Equal(named, []model.Rank{s.culprit}):
			wrong = "the straggler is not named alone"
		}
		if wrong != "" {
			t.Errorf("seed %d, %s at rank %d, state %d: %s: %v: %s", seed, s.fault, s.culprit, ended, wrong, named, results[1].Message)
		}
	}
}
