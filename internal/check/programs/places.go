package programs

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func (r *scheduler) idOf(n stepNo) program.StepID {
	t := r.owner[n]
	return program.StepID{Rank: t.rank, Place: program.Place{Thread: t.number, Step: int32(n - t.first)}}
}

// where names a step in the user's terms.
func (r *scheduler) where(n stepNo) string { return r.program.Where(r.idOf(n)) }

// cite is where, and also adds the step to the places of a finding.
func (r *scheduler) cite(f *spec.Finding, n stepNo) string {
	f.Places = append(f.Places, placeOf(r.program, r.idOf(n)))
	return r.where(n)
}

func placeOf(p *program.Program, id program.StepID) spec.Place {
	origin, round, own := p.Origin(id)
	step := p.Step(id)
	place := spec.Place{Rank: p.Ranks[id.Rank].Rank, Round: round, Line: int(step.Line)}
	if own {
		place.Thread = new(int(origin.Thread))
		place.Step = new(int(origin.Step))
	}
	if step.Detail != nil {
		place.Source = step.Detail.At
	}
	return place
}

// stepsAt returns the steps that some places name.
func (r *scheduler) stepsAt(places []spec.Place) []stepNo {
	var steps []stepNo
	for _, place := range places {
		if place.Step == nil {
			continue
		}
		rank := slices.IndexFunc(r.program.Ranks, func(p program.Process) bool { return p.Rank == place.Rank })
		t := &r.threads[rank][*place.Thread]
		n := t.first + stepNo(*place.Step)
		if rounds := r.program.Rounds(); rounds > 0 { // the rounds are of one length, and each has an opening step
			n += stepNo(place.Round*len(t.steps)/rounds + 1)
		}
		steps = append(steps, n)
	}
	return steps
}

func (r *scheduler) ranksOf(steps []stepNo) (ranks []model.Rank) {
	var seen model.RankSet
	for _, n := range steps {
		if rank := r.rank(r.owner[n].rank); !seen.Contains(rank) {
			seen.Add(rank)
			ranks = append(ranks, rank)
		}
	}
	return ranks
}
