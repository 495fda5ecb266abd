package threads

import (
	"fmt"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// Tell implements [search.System].
func (s *System) Tell(move search.Move) (moment spec.Moment, notable bool) {
	if move.Fault == search.Crash {
		rank := s.rankOf(model.Index(move.Actor))
		return spec.Moment{Rank: rank, Label: fmt.Sprintf("rank %d crashes", rank)}, true
	}
	st := s.present(threadID(move.Actor))
	moment.Rank = s.rankOf(st.id.Rank)
	who := fmt.Sprint("rank ", moment.Rank)
	if s.hasSiblings(st.thread) {
		who = s.Program.Where(st.id)
	}
	if st.Kind >= program.Store {
		return s.tellOneSided(st)
	}
	if s.Program.Rounds() > 1 {
		who = s.Program.Where(st.id)
	}
	moment.Label = who + " " + s.describeStep(st, move.Choice)
	if st.out != nil {
		moment.To = new(s.rankOf(st.To))
		moment.Label += fmt.Sprintf(" to rank %d%s", *moment.To, move.Fate())
		if s.isDead(st.To) {
			moment.Kind = spec.MomentLost
		}
	}
	// The order of a rank's own steps is worth telling only where its threads could change it.
	return moment, st.in != nil || st.out != nil || st.Kind != program.Nop && s.hasSiblings(st.thread)
}

// tellOneSided is Tell for a one-sided step or its effect, an entry or a return.
func (s *System) tellOneSided(st *step) (moment spec.Moment, notable bool) {
	moment = spec.Moment{Rank: s.rankOf(st.id.Rank), Label: programs.TellOneSided(s.Program, st.id)}
	switch {
	case st.effect != nil:
		moment.Label += ", to take effect later"
		return moment, true
	case st.issuer != nil:
		moment.Label = fmt.Sprintf("the %v of %s takes effect", st.Kind, s.Program.Where(st.id))
	}
	if st.Kind == program.Store || st.Kind == program.Put || st.Kind == program.Signal {
		moment.To = new(s.rankOf(st.To))
	}
	return moment, true
}

// describeStep says what a step does, up to the rank that it sends to.
func (s *System) describeStep(st *step, message int) string {
	src, dst := s.rangeName(st.Src, st.Len()), s.rangeName(st.Dst, st.Len())
	switch {
	case st.Lend:
		return "lends " + src
	case st.Kind == program.Send && s.Buffer == 0:
		return "offers " + s.format(s.machine.Do(st.id.Rank, st.Step, nil))
	case st.Kind == program.Send:
		return "sends " + s.format(s.machine.Do(st.id.Rank, st.Step, nil))
	case st.Kind == program.Copy:
		return fmt.Sprintf("copies %s to %s", src, dst)
	case st.Kind == program.Combine:
		return fmt.Sprintf("adds %s to %s", src, dst)
	case st.Kind == program.Clear:
		return "clears " + dst
	case st.Kind == program.Nop:
		return "goes on"
	}
	text := fmt.Sprintf("receives %s from rank %d", s.format(s.chunksOf(message)), s.rankOf(s.senderOf(message).id.Rank))
	switch st.Kind {
	case program.Receive:
		return text + " into " + dst
	case program.ReceiveSend:
		return text + " into " + dst + " and passes it on"
	case program.ReceiveCombine:
		return text + " and adds it to " + src
	}
	return text + ", adds it to " + src + " and sends the sum"
}

func (s *System) format(chunks []int) string {
	const shown = 2
	var texts []string
	for _, chunk := range chunks[:min(shown, len(chunks))] {
		texts = append(texts, s.terms.Format(spec.Value(chunk)))
	}
	if len(chunks) == 0 {
		return "an empty message"
	}
	return words.List(texts, len(chunks))
}

func (s *System) rangeName(slot program.Slot, count int) string {
	if count > 1 && s.Program.Naming != nil {
		return programs.SlotName(s.Program, slot) + " to " + programs.SlotName(s.Program, slot.Plus(count-1))
	}
	if count > 1 {
		return fmt.Sprintf("%v-%d", slot, int(slot.Offset)+count-1)
	}
	return programs.SlotName(s.Program, slot)
}
