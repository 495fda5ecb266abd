package programs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// programStall is why a program cannot go on. Threads that merely wait for those at fault are left out.
type programStall struct {
	findings spec.Findings
	waits    []spec.Wait
}

// hold is what one thread waits for.
type hold struct {
	what string
	peer model.Index
	// on is the thread that could release it. Without one, kind and why say what is lacking.
	on   *strand
	kind spec.Kind
	why  string
}

// lane is a connection and a tag: what a send and a receive must share.
type lane struct {
	wireKey
	tag program.Tag
}

func (l lane) fromAny() lane {
	l.from = program.Any
	return l
}

func outLane(s *strand, step *program.Step) lane {
	return lane{wireKey{s.rank, step.To, step.Channel}, step.Tag}
}
func inLane(s *strand, step *program.Step) lane {
	return lane{wireKey{step.From, s.rank, step.Channel}, step.Tag}
}

// prospects holds, for each lane, a thread that has yet to send on it and one that has yet to receive.
type prospects struct{ senders, receivers map[lane]*strand }

func (r *programRun) prospects() prospects {
	p := prospects{map[lane]*strand{}, map[lane]*strand{}}
	for s := range r.unfinished {
		for i := int(s.next); i < len(s.steps); i++ {
			step := &s.steps[i]
			if step.Kind.Sends() {
				p.senders[outLane(s, step)], p.senders[outLane(s, step).fromAny()] = s, s
			}
			if step.Kind.Receives() {
				p.receivers[inLane(s, step)] = s
			}
		}
	}
	return p
}

func (p prospects) receiver(l lane) *strand {
	if s := p.receivers[l]; s != nil {
		return s
	}
	return p.receivers[l.fromAny()]
}

// label names a lane's tag and channel, unless they are the default.
func (l lane) label() (text string) {
	if l.tag != 0 {
		text += fmt.Sprintf(" with tag %d", l.tag)
	}
	if l.channel != 0 {
		text += fmt.Sprintf(" on channel %d", l.channel)
	}
	return text
}

func (r *programRun) holdOf(s *strand, ahead prospects) hold {
	step := s.step()
	if on, waits := r.awaited(s); waits {
		other := &r.strands[s.rank][on.Thread]
		h := hold{what: "waits for " + r.where(other.first+stepNo(on.Step)), peer: s.rank, on: other}
		if _, ok := other.steps.Release(on.Step); !ok {
			h.on, h.kind, h.why = nil, "never-published", "which is never published"
		}
		return h
	}
	if step.Kind.Sends() && (s.needsRoom || r.capacity == 0 && !s.listening && r.isOffered(s)) {
		l := outLane(s, step)
		h := hold{fmt.Sprintf("waits to send to rank %d%s", r.rank(l.to), l.label()), l.to, ahead.receiver(l),
			"never-received", "which never receives it"}
		for i := 0; i < len(s.out.queue) && h.on == nil; i++ { // taking any message would make room
			h.on = ahead.receiver(lane{l.wireKey, s.out.queue[i].tag})
		}
		return h
	}
	l := inLane(s, step)
	h := hold{"waits for a message from any rank" + l.label(), s.rank, ahead.senders[l], "never-sent", "which none sends"}
	if l.from != program.Any {
		h.what = fmt.Sprintf("waits for a message from rank %d%s", r.rank(l.from), l.label())
		h.peer, h.why = l.from, "which never sends it"
	} else if h.on != nil {
		h.peer = h.on.rank
	}
	return h
}

// isOffered reports whether a thread is waiting to hand s the message that its next step receives.
func (r *programRun) isOffered(s *strand) bool {
	offers := func(w *wire) bool {
		return slices.ContainsFunc(w.waiting, func(other *strand) bool {
			return other.parked == &w.waiting && other.step().Tag == s.step().Tag
		})
	}
	return offers(s.in) || slices.ContainsFunc(s.in.feeds, offers)
}

// waitsShown bounds a figure, and stepsShown a message.
const (
	waitsShown = 200
	stepsShown = 6
)

// explainStall follows each thread's wait until it comes to a cycle, or to a wait that nothing can end.
func (r *programRun) explainStall() (stall programStall) {
	ahead, holds := r.prospects(), map[*strand]hold{}
	for s := range r.unfinished {
		var path []*strand
		for ; s != nil; s = holds[s].on {
			if _, seen := holds[s]; seen {
				break
			}
			path, holds[s] = append(path, s), r.holdOf(s, ahead)
		}
		if s == nil {
			r.addDeadEnd(&stall, path[len(path)-1], holds[path[len(path)-1]])
		} else if start := slices.Index(path, s); start >= 0 {
			r.addCycle(&stall, path[start:], holds)
		}
	}
	return stall
}

func (r *programRun) addWait(stall *programStall, s *strand, h hold) string {
	text := r.where(s.at()) + " " + h.what
	if len(stall.waits) < waitsShown {
		stall.waits = append(stall.waits, spec.Wait{Rank: r.rank(s.rank), For: r.rank(h.peer),
			Label: strings.TrimPrefix(text, fmt.Sprintf("rank %d ", r.rank(s.rank)))})
	}
	return text
}

func (r *programRun) addDeadEnd(stall *programStall, s *strand, h hold) {
	h.what += ", " + h.why
	stall.findings.Add(spec.Finding{Law: spec.ProgramDeadlock, Kind: h.kind, Message: r.addWait(stall, s, h),
		Ranks: slices.Compact([]model.Rank{r.rank(s.rank), r.rank(h.peer)})})
}

func (r *programRun) addCycle(stall *programStall, cycle []*strand, holds map[*strand]hold) {
	var steps []stepNo
	var parts []string
	for _, s := range cycle {
		steps, parts = append(steps, s.at()), append(parts, r.addWait(stall, s, holds[s]))
	}
	if len(parts) > stepsShown {
		parts = append(parts[:stepsShown-1], fmt.Sprintf("and so on through %d more", len(parts)-stepsShown+1))
	}
	stall.findings.Add(spec.Finding{Law: spec.ProgramDeadlock, Kind: "cycle", Ranks: r.ranksOf(steps),
		Message: "a cycle of waits: " + strings.Join(parts, ", ")})
}

// leftovers returns the sends whose messages no step is left to receive.
func (r *programRun) leftovers() (sends []stepNo) {
	ahead := r.prospects()
	for _, w := range r.realWires {
		for _, message := range w.queue {
			if ahead.receiver(lane{w.wireKey, message.tag}) == nil {
				sends = append(sends, message.sender)
			}
		}
	}
	return sends
}

// checkLeftovers blames those of the sends that this run has reached.
func (c *programCheck) checkLeftovers(sends []stepNo) {
	for _, send := range sends {
		if l := outLane(c.owner[send], c.stepAt(send)); send <= c.owner[send].at() {
			c.findings.AddFunc(spec.Finding{Law: spec.ProgramLeftover, Kind: "left-over",
				Ranks: slices.Compact([]model.Rank{c.rank(l.from), c.rank(l.to)})}, func() string {
				return fmt.Sprintf("%s sends a message to rank %d%s, which never receives it",
					c.where(send), c.rank(l.to), l.label())
			})
		}
	}
}
