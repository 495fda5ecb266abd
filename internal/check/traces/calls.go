package traces

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// checkCalls follows one rank's starts and finishes.
func (a *audit) checkCalls(log *ledger.Log) {
	started, finished := map[model.Round]ledger.Ref{}, map[model.Round]ledger.Ref{}
	var finishes []ledger.Ref
	for _, ref := range log.Events {
		e, seen := a.At(ref), finished
		if ledger.IsMessage(e) {
			continue
		}
		if e.Action == model.Start {
			seen = started
		}
		if first, again := seen[e.Round]; again {
			a.blame(spec.TraceFinishOnce, "twice", func() string {
				return a.Tell(ref) + ", having done so already" + a.Where(first)
			}, ref, first)
			continue
		}
		seen[e.Round] = ref
		if e.Action == model.Finish {
			finishes = append(finishes, ref)
		}
	}
	for _, finish := range finishes {
		start, ok := started[a.At(finish).Round]
		if ok && start > finish {
			a.blame(spec.TraceFinishOnce, "unstarted", func() string {
				return a.Tell(finish) + " before it starts it" + a.Where(start)
			}, finish, start)
		} else if !ok && a.HasInput(log.Rank) {
			a.blameEvent(spec.TraceFinishOnce, "unstarted", finish, " without having started it")
		}
	}
	a.checkRoundOrder(log, finishes, finished)
}

// checkRoundOrder blames the first finish that comes before its turn, or else the rounds left undone.
func (a *audit) checkRoundOrder(log *ledger.Log, finishes []ledger.Ref, finished map[model.Round]ledger.Ref) {
	due := model.Round(0)
	for _, finish := range finishes {
		if a.At(finish).Round == due {
			due++
		} else if late, ok := finished[due]; ok {
			a.blame(spec.TraceFinishOnce, "out-of-order", func() string {
				return fmt.Sprintf("%s before it finishes round %d%s", a.Tell(finish), due, a.Where(late))
			}, finish, late)
			return
		} else {
			a.blameEvent(spec.TraceFinishOnce, "skipped", finish, fmt.Sprintf(" without having finished round %d", due))
			return
		}
	}
	if a.Closed && due < a.Rounds {
		a.blameSilence(log.Rank, due, 0, log.Events[len(log.Events)-1])
	}
}

func (a *audit) checkSilence() {
	if rank, count := a.Silent(); a.Closed && count > 0 && a.Rounds > 0 {
		a.blameSilence(rank, 0, count-1)
	}
}

// blameSilence is for a rank that stops finishing rounds, and more like it. Last is its last event.
func (a *audit) blameSilence(rank model.Rank, round model.Round, more int, last ...ledger.Ref) {
	failure := fmt.Sprintf("never finishes round %d", round)
	if round+1 < a.Rounds {
		failure += " or any after it"
	}
	finding := spec.Finding{Law: spec.TraceFinishOnce, Kind: "never", Ranks: []model.Rank{rank}, More: more}
	a.findings.AddFunc(finding, func() string {
		sketch := a.sketches.of(finding.Law)
		sketch.around = append(sketch.around, last...)
		sketch.silences = append(sketch.silences, spec.Moment{Rank: rank, Label: failure, Fault: true})
		return fmt.Sprintf("rank %d %s", rank, failure)
	})
}
