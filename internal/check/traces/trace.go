package traces

import (
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func auditLaws() []spec.Law {
	return []spec.Law{
		spec.TraceComplete, spec.TraceLiveOnly, spec.TraceMessages, spec.TraceCausal, spec.TraceFinishOnce,
		spec.TraceHappensBefore, spec.TraceResult,
	}
}

// auditOf checks what a trace says happened, which needs no times. The group must be valid.
// It also draws, for each law that is violated, the neighbourhood of its faults.
func auditOf(t model.Trace) (spec.Findings, map[spec.Law]*spec.Figure) {
	a := audit{Ledger: ledger.New(t), sketches: sketches{}}
	a.checkStrays()
	for _, link := range a.Links {
		a.checkLink(link)
		if t.FIFOLinks && !t.UnorderedLinks {
			a.checkOvertaking(link)
		}
	}
	a.checkCausality()
	for _, log := range a.Logs {
		a.checkCalls(log)
	}
	a.checkSilence()
	a.checkResults()
	a.checkOrder()
	a.findings = explainedBy(a.findings, func(f spec.Finding) bool {
		return f.Law == spec.TraceCausal || f.Law == spec.TraceFinishOnce && f.Kind == "unstarted" && len(f.Places) > 1
	})
	switch {
	case !t.Closed:
		a.findings.Add(spec.Finding{Law: spec.TraceComplete, Kind: "cut-short", Unsure: true, Breaks: auditLaws()[1:],
			Message: fmt.Sprintf(`the trace stops after %s without {"event": "end"}, so it may be cut short`,
				words.Count(len(t.Events), "event"))})
	case t.LiveCount() == 0 || t.Rounds < 1:
		a.findings.Add(spec.Finding{Law: spec.TraceComplete, Kind: "nothing", Unsure: true, Breaks: auditLaws()[1:],
			Message: "there is no live member or no round, so there is nothing to check"})
	}
	return a.findings, a.figures()
}

type audit struct {
	*ledger.Ledger
	findings spec.Findings
	sketches sketches
}

// blame records a violation by some events, the first of them foremost.
func (a *audit) blame(law spec.Law, kind spec.Kind, message func() string, events ...ledger.Ref) {
	sketch := a.sketches.of(law)
	sketch.faults = append(sketch.faults, events...)
	check.Add(&a.findings, spec.Finding{Law: law, Kind: kind, Ranks: []model.Rank{a.At(events[0]).Rank}},
		func(f *spec.Finding) string {
			f.Places = a.Places(events...)
			sketch.around = append(sketch.around, events...)
			return message()
		})
}

// blameEvent is blame with a message that goes on from what the event is.
func (a *audit) blameEvent(law spec.Law, kind spec.Kind, event ledger.Ref, rest string) {
	a.blame(law, kind, func() string { return a.Tell(event) + rest }, event)
}

func (a *audit) outsider(rank model.Rank) (spec.Kind, string) {
	if a.Has(rank) {
		return "down", fmt.Sprintf("rank %d is down", rank)
	}
	return "outsider", fmt.Sprintf("rank %d is not a member", rank)
}

func (a *audit) checkStrays() {
	if a.Op.Rooted() && a.LiveCount() > 0 && !a.IsLive(a.Root) {
		_, why := a.outsider(a.Root)
		a.findings.Add(spec.Finding{
			Law: spec.TraceLiveOnly, Kind: "root", Ranks: []model.Rank{a.Root}, Message: why + ", but it is the root",
		})
	}
	for _, ref := range a.Strays {
		e := a.At(ref)
		rank := e.Rank
		if a.IsLive(rank) && ledger.IsMessage(e) {
			rank = e.Peer
		}
		if a.IsLive(rank) {
			a.blameEvent(spec.TraceFinishOnce, "extra-round", ref, ", but the trace has "+words.Count(a.Rounds, "round"))
		} else {
			kind, why := a.outsider(rank)
			a.blameEvent(spec.TraceLiveOnly, kind, ref, ", but "+why)
		}
	}
}

func (a *audit) checkResults() {
	for _, calls := range a.Calls {
		for _, finish := range calls.Finishes {
			flaw, flawed := a.Flaws[finish]
			if !flawed {
				continue
			}
			message := func() string { return a.Tell(finish) + flaw.Why() }
			if flaw.Unsure {
				a.findings.AddFunc(spec.Finding{Law: spec.TraceResult, Kind: flaw.Kind, Unsure: true}, message)
			} else {
				a.blame(spec.TraceResult, flaw.Kind, message, finish)
			}
		}
	}
}
