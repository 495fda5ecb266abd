package programs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model/program"
)

// Awaited says what a wait for a flag waits for, to follow the word "waits".
func Awaited(use *program.Flag) string {
	switch use.Op {
	case program.Equals:
		return fmt.Sprintf("for flag %.40q to equal %d", use.Name, use.Value)
	case program.Take:
		return fmt.Sprintf("to take %d from flag %.40q", use.Value, use.Name)
	}
	return fmt.Sprintf("for flag %.40q to reach %d", use.Name, use.Value)
}

// changesShown is how many of a flag's last values a message has.
const changesShown = 4

// FlagHistory tells the values that a flag has had, given the steps that used it in the order in which they did.
func FlagHistory(p *program.Program, uses []program.StepID) string {
	uses = slices.DeleteFunc(slices.Clone(uses), func(id program.StepID) bool {
		op := p.Step(id).Flag().Op
		return op == program.Equals || op == program.AtLeast
	})
	if len(uses) == 0 {
		return "the flag is still 0"
	}
	var value int64
	told := []string{"the flag was 0"}
	for i, id := range uses {
		value = transfers.Apply(p.Step(id).Flag(), value)
		if hidden := len(uses) - changesShown; i == hidden-1 {
			told[0] = fmt.Sprintf("the flag was %d after %d changes", value, hidden)
		} else if i >= hidden {
			told = append(told, fmt.Sprintf("%d by %s", value, p.Where(id)))
		}
	}
	return strings.Join(told, ", then ")
}

// TellOneSided names a one-sided step, an entry or a return, and says what it does.
func TellOneSided(p *program.Program, id program.StepID) string {
	step := p.Step(id)
	if step.Kind.OneSided() {
		return p.Where(id) + " " + describeOneSided(p, step)
	}
	text := fmt.Sprintf("rank %d %vs", p.Ranks[id.Rank].Rank, step.Kind)
	if _, round, _ := p.Origin(id); p.Rounds() > 1 {
		text += fmt.Sprint(" in round ", round)
	}
	return text
}

func describeOneSided(p *program.Program, step *program.Step) string {
	peer := "every peer"
	if step.Kind.HasFrom() {
		peer = fmt.Sprint("rank ", p.Ranks[step.From].Rank)
	} else if step.Kind.HasTo() && step.To != program.Any {
		peer = fmt.Sprint("rank ", p.Ranks[step.To].Rank)
	}
	signal := ""
	if use := step.Flag(); use != nil && use.Op == program.Set {
		signal = fmt.Sprintf("sets %s's flag %.40q to %d", peer, use.Name, use.Value)
	} else if use != nil {
		signal = fmt.Sprintf("adds %d to %s's flag %.40q", use.Value, peer, use.Name)
	}
	src, dst := SlotName(p, step.Src), SlotName(p, step.Dst)
	switch step.Kind {
	case program.Store, program.Put:
		return strings.TrimSuffix(fmt.Sprintf("%vs %v into %s's %v, and %s", step.Kind, src, peer, dst, signal), ", and ")
	case program.Load, program.Get:
		return fmt.Sprintf("%vs %s's %v into %v", step.Kind, peer, src, dst)
	case program.LoadCombine:
		return fmt.Sprintf("combines %s's %v into %v", peer, src, dst)
	case program.Flush:
		return "flushes " + peer
	case program.Fence:
		return "fences " + peer
	case program.Signal:
		return signal
	}
	return "ends its wait " + Awaited(step.Flag())
}

// flagWaitOf is waitOf for a thread that waits for a flag.
func (r *scheduler) flagWaitOf(t *thread, ahead pendingSteps) wait {
	use, f := t.step().Flag(), r.flags[r.flagAt[t.at()]]
	var uses []program.StepID
	waits := f.waits
	for i := 0; i <= len(f.signals); i++ {
		for ; len(waits) > 0 && int(waits[0].seen) == i; waits = waits[1:] {
			uses = append(uses, r.idOf(waits[0].step))
		}
		if i < len(f.signals) {
			uses = append(uses, r.idOf(f.signals[i].step))
		}
	}
	w := wait{what: fmt.Sprintf("waits %s (%s)", Awaited(use), FlagHistory(r.program, uses)), peer: t.rank,
		on: ahead.signallers[flagName{f.rank, f.name}], kind: "never-signalled", why: "and no signal is left to come"}
	if f.value > use.Value {
		w.on, w.kind, w.why = nil, "overwritten", "and has missed that value"
	}
	if w.on != nil {
		w.peer = w.on.rank
	}
	return w
}
