package threads

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// wait is why a thread is stuck in a final state.
type wait struct {
	st *step
	// peer is the rank that would have to act, or [program.Any].
	peer model.Index
	// on is a thread of that rank that would if it were not stuck itself, or nobody.
	on threadID
	// what is a format that is given the peer's name.
	what string
}

const nobody threadID = -1

// The most waits and ranks that a message spells out, and the most waits in a figure.
const (
	waitsTold  = 6
	waitsDrawn = 64
)

func (s *System) isStuck(t threadID) bool {
	return s.present(t) != nil && s.present(t).issuer == nil && !s.isDead(s.threads[t].rank)
}

func (s *System) waitOf(t threadID) wait {
	st := s.present(t)
	among := func(peer model.Index, uses []use, what string) wait {
		w := wait{st, peer, nobody, what}
		for _, u := range uses {
			if s.at(u.thread) <= u.last && w.on == nobody {
				w.peer = s.threads[u.thread].rank
				if s.isStuck(u.thread) {
					w.on = u.thread
				}
			}
		}
		return w
	}
	switch on, held := s.heldBy(st); {
	case s.isStalled(t):
		return among(st.To, st.out.takers(), "to hand a message to %s")
	case held:
		other := use{s.firstThread[st.id.Rank] + threadID(on.Thread), len(s.steps)}
		if s.Program.Rounds() > 0 {
			return among(st.id.Rank, []use{other}, "for "+literally(s.Program.Where(s.stepAt(st.id.Rank, on).id))+"%.0s")
		}
		return among(st.id.Rank, []use{other}, fmt.Sprintf("for step %d of thread %d of %%s", on.Step, on.Thread))
	case st.Kind == program.Wait:
		what := fmt.Sprintf("%s (%s)", programs.Awaited(st.Flag()), programs.FlagHistory(s.Program, s.usesOf(st.flag)))
		if int64(s.store.At(s.flagValues, st.flag.index)) > st.Flag().Value {
			return wait{st, program.Any, nobody, literally(what) + "%.0s"}
		}
		return among(program.Any, s.signallers(st.flag), literally(what)+" and so for a signal from %s")
	case !s.hasOffer(st) && st.from != nil:
		return among(st.From, st.from.senders, "for a message from %s")
	case !s.hasOffer(st):
		return among(program.Any, st.in.senders, "for a message from %s")
	}
	return among(st.To, s.receiversOn(st.out.connection), "for room to send to %s")
}

// literally makes text safe to be part of a format.
func literally(text string) string { return strings.ReplaceAll(text, "%", "%%") }

// receiversOn returns the threads that could make room in a connection.
func (s *System) receiversOn(c *connection) (uses []use) {
	for _, stream := range c.streams {
		if len(s.store.Items(stream.queue)) > 0 {
			uses = append(uses, stream.takers()...)
		}
	}
	return uses
}

func (s *System) describe(w wait) string {
	if w.peer == program.Any && strings.HasSuffix(w.what, "%.0s") {
		return fmt.Sprintf(w.what, "") + ", and has missed that value"
	}
	if w.peer == program.Any {
		return fmt.Sprintf(w.what, "any rank") + ", and none is coming"
	}
	text := fmt.Sprintf(w.what, fmt.Sprint("rank ", s.rankOf(w.peer)))
	switch {
	case w.on != nobody:
		return text
	case s.isDead(w.peer):
		return text + ", which has crashed"
	case s.hasFinished(w.peer):
		return text + ", which has finished"
	}
	return text + ", in vain"
}

// findWaits follows the waits from the first thread that is stuck to their cause: a cycle, or a wait
// that nobody can end. It blames only the ranks there, and names the others as left waiting.
func (s *System) findWaits(ending *search.Ending) {
	var waiting []model.Rank
	first := nobody
	for t := range threadID(len(s.threads)) {
		if !s.isStuck(t) {
			continue
		}
		if first == nobody {
			first = t
		}
		waiting = append(waiting, s.rankOf(s.threads[t].rank))
	}
	if first == nobody {
		return
	}
	cause, kind := s.causeOf(first)
	finding := spec.Finding{Law: spec.ProgramDeadlock, Kind: kind}
	var parts []string
	for i, w := range cause[:min(len(cause), waitsDrawn)] {
		rank := s.rankOf(w.st.id.Rank)
		finding.Ranks = append(finding.Ranks, rank)
		if i < waitsTold {
			parts = append(parts, s.Program.Where(w.st.id)+" waits "+s.describe(w))
		}
	}
	ending.DrawWaits = func(figure *spec.Figure) { s.drawWaits(figure, cause) }
	if len(cause) > waitsTold {
		parts = append(parts, "and so on round a cycle of "+words.Count(len(cause), "wait"))
	}
	waiting = slices.Compact(waiting)
	if len(waiting) > len(cause) {
		parts = append(parts, "ranks "+words.List(waiting[:min(len(waiting), waitsTold)], len(waiting))+" are left waiting")
	}
	finding.Message = strings.Join(parts, "; ")
	ending.Findings.Add(finding)
}

// drawWaits gives a figure the waits of a cause, and then those of the other threads that are stuck.
func (s *System) drawWaits(figure *spec.Figure, cause []wait) {
	inCause := map[threadID]bool{}
	draw := func(w wait, bystander bool) {
		switch {
		case w.peer == program.Any:
		case len(figure.Waits) == waitsDrawn:
			figure.OmittedWaits++
		default:
			figure.Waits = append(figure.Waits, spec.Wait{
				Rank: s.rankOf(w.st.id.Rank), For: s.rankOf(w.peer), Label: "waits " + s.describe(w),
				Crashed: s.isDead(w.peer), Bystander: bystander,
			})
		}
	}
	if len(cause) > waitsDrawn { // only a cycle has more than one wait
		figure.LongCycle = len(cause)
	}
	for _, w := range cause {
		inCause[w.st.thread] = true
		draw(w, false)
	}
	for t := range threadID(len(s.threads)) {
		if s.isStuck(t) && !inCause[t] {
			w := s.waitOf(t)
			draw(w, w.on != nobody)
		}
		if s.isStuck(t) && s.isStalled(t) && !s.hasSiblings(t) {
			markLastSendLost(figure.Sequence, s.rankOf(s.threads[t].rank))
		}
	}
}

// markLastSendLost is for a rank whose offer of a message is never taken.
func markLastSendLost(moments []spec.Moment, rank model.Rank) {
	for i, moment := range slices.Backward(moments) {
		if moment.Rank == rank && moment.To != nil {
			moments[i].Kind = spec.MomentLost
			return
		}
	}
}

// causeOf returns the waits at the end of the chain that starts at a stuck thread.
func (s *System) causeOf(start threadID) ([]wait, spec.Kind) {
	waitsFor := func(t threadID) []threadID {
		if on := s.waitOf(t).on; on != nobody {
			return []threadID{on}
		}
		return nil
	}
	// Each thread waits for at most one other, so the chain has exactly one end.
	cause := slices.Collect(waits.Causes(slices.Values([]threadID{start}), waitsFor))[0]
	var chain []wait
	for _, t := range cause.Nodes {
		chain = append(chain, s.waitOf(t))
	}
	if cause.Cycle {
		return chain, "cycle"
	}
	return chain, "starved"
}
