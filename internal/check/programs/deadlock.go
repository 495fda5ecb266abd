package programs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/waits"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// deadlock is why a program cannot go on. Threads that merely wait for those at fault are only in its figure.
type deadlock struct {
	findings spec.Findings
	figure   spec.Figure
}

// wait is what one thread waits for.
type wait struct {
	what string
	peer model.Index
	// on is the thread that could release it. Without one, kind and why say what is lacking.
	on   *thread
	kind spec.Kind
	why  string
}

// pendingSteps holds, for each envelope, a thread that has yet to send on it and one that has yet to receive.
// It also holds, for each flag, a thread that has yet to signal it.
type pendingSteps struct {
	senders, receivers map[envelope]*thread
	signallers         map[flagName]*thread
}

type flagName struct {
	rank model.Index
	name string
}

func (r *scheduler) pendingSteps() pendingSteps {
	p := pendingSteps{map[envelope]*thread{}, map[envelope]*thread{}, map[flagName]*thread{}}
	for s := range r.unfinished {
		for i := int(s.next); i < len(s.steps); i++ {
			step := &s.steps[i]
			if step.Kind.Sends() {
				p.senders[sendEnvelope(s, step)], p.senders[sendEnvelope(s, step).fromAny()] = s, s
			}
			if step.Kind.Receives() {
				p.receivers[receiveEnvelope(s, step)] = s
			}
			if use := step.Flag(); use != nil && step.Kind != program.Wait {
				p.signallers[flagName{step.To, use.Name}] = s
			}
		}
	}
	return p
}

func (p pendingSteps) receiver(l envelope) *thread {
	if s := p.receivers[l]; s != nil {
		return s
	}
	return p.receivers[l.fromAny()]
}

func (r *scheduler) waitOf(s *thread, ahead pendingSteps) wait {
	step := s.step()
	if on, waits := r.awaited(s); waits {
		other := &r.threads[s.rank][on.Thread]
		h := wait{what: "waits for " + r.where(other.first+stepNo(on.Step)), peer: s.rank, on: other}
		if _, ok := other.steps.Release(on.Step); !ok {
			h.on, h.kind, h.why = nil, "never-published", "which is never published"
		}
		return h
	}
	if step.Kind == program.Wait {
		return r.flagWaitOf(s, ahead)
	}
	if step.Kind.Sends() && (s.needsRoom || r.capacity == 0 && !s.listening && r.isOffered(s)) {
		l := sendEnvelope(s, step)
		h := wait{fmt.Sprintf("waits to send to rank %d%s", r.rank(l.to), l.label()), l.to, ahead.receiver(l),
			"never-received", "which never receives it"}
		for i := 0; i < len(s.out.queue) && h.on == nil; i++ { // taking any message would make room
			h.on = ahead.receiver(envelope{l.endpoints, s.out.queue[i].tag})
		}
		return h
	}
	l := receiveEnvelope(s, step)
	h := wait{"waits for a message from any rank" + l.label(), s.rank, ahead.senders[l], "never-sent", "which none sends"}
	if l.from != program.Any {
		h.what = fmt.Sprintf("waits for a message from rank %d%s", r.rank(l.from), l.label())
		h.peer, h.why = l.from, "which never sends it"
	} else if h.on != nil {
		h.peer = h.on.rank
	}
	return h
}

// isOffered reports whether a thread is waiting to hand s the message that its next step receives.
func (r *scheduler) isOffered(s *thread) bool {
	offers := func(w *connection) bool {
		return slices.ContainsFunc(w.waiting, func(other *thread) bool {
			return other.waitList == &w.waiting && other.step().Tag == s.step().Tag
		})
	}
	return offers(s.in) || slices.ContainsFunc(s.in.sources, offers)
}

// waitsShown bounds a figure, and stepsShown a message.
const (
	waitsShown = 200
	stepsShown = 6
)

// explainDeadlock follows each thread's wait until it comes to a cycle, or to a wait that nothing can end.
func (r *scheduler) explainDeadlock() deadlock {
	pending := r.pendingSteps()
	waitOf := map[*thread]wait{}
	waitsFor := func(t *thread) []*thread {
		waitOf[t] = r.waitOf(t, pending)
		if waitOf[t].on == nil {
			return nil
		}
		return []*thread{waitOf[t].on}
	}
	var stuck deadlock
	inCause := map[*thread]bool{}
	for cause := range waits.Causes(r.unfinished, waitsFor) {
		for _, t := range cause.Nodes {
			inCause[t] = true
		}
		if cause.Cycle {
			r.addCycle(&stuck, cause.Nodes, waitOf)
		} else {
			r.addDeadEnd(&stuck, cause.Nodes[0], waitOf[cause.Nodes[0]])
		}
	}
	for t := range r.unfinished {
		if !inCause[t] {
			r.draw(&stuck, t, waitOf[t], true)
		}
	}
	return stuck
}

// draw adds a wait to the figure of a deadlock.
func (r *scheduler) draw(stuck *deadlock, t *thread, w wait, bystander bool) {
	if len(stuck.figure.Waits) == waitsShown {
		stuck.figure.OmittedWaits++
		return
	}
	label := strings.TrimPrefix(r.where(t.at()), fmt.Sprintf("rank %d ", r.rank(t.rank))) + " " + w.what
	stuck.figure.Waits = append(stuck.figure.Waits,
		spec.Wait{Rank: r.rank(t.rank), For: r.rank(w.peer), Label: label, Bystander: bystander})
}

func (r *scheduler) addDeadEnd(stuck *deadlock, t *thread, w wait) {
	w.what += ", " + w.why
	r.draw(stuck, t, w, false)
	ranks := slices.Compact([]model.Rank{r.rank(t.rank), r.rank(w.peer)})
	check.Add(&stuck.findings, spec.Finding{Law: spec.ProgramDeadlock, Kind: w.kind, Ranks: ranks},
		func(f *spec.Finding) string { return r.cite(f, t.at()) + " " + w.what })
}

func (r *scheduler) addCycle(stuck *deadlock, cycle []*thread, waitOf map[*thread]wait) {
	if len(stuck.figure.Waits) == 0 && len(cycle) > waitsShown {
		stuck.figure.LongCycle = len(cycle)
	}
	var steps []stepNo
	for _, t := range cycle {
		steps = append(steps, t.at())
		r.draw(stuck, t, waitOf[t], false)
	}
	told := cycle
	if len(cycle) > stepsShown {
		told = cycle[:stepsShown-1]
	}
	finding := spec.Finding{Law: spec.ProgramDeadlock, Kind: "cycle", Ranks: r.ranksOf(steps)}
	var parts []string
	for _, t := range told {
		parts = append(parts, r.cite(&finding, t.at())+" "+waitOf[t].what)
	}
	if len(told) < len(cycle) {
		parts = append(parts, fmt.Sprintf("and so on through %d more", len(cycle)-len(told)))
	}
	finding.Message = "a cycle of waits: " + strings.Join(parts, ", ")
	stuck.findings.Add(finding)
}
