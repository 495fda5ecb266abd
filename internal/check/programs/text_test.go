package programs

import (
	"context"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

func collectiveOn(op model.Op, ranks, count int) model.Call {
	return model.Call{Op: op, Members: testkit.Must(model.RowMajor(ranks)), Count: count}
}

// programOf reads threads such as "0: i0 >1; <1 +i0 =o0 x2", one to a line or between bars. In a step,
// <R receives, >R sends, a bare chunk is the source, +chunk is a source to combine, =chunk is the
// destination, xN the count, tN the tag, hN the channel, cN the call, and @T.S a dependency.
func programOf(text string, calls ...model.Call) *program.Program {
	b := program.NewBuilder("test", calls...)
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '|' }) {
		rank, steps, ok := strings.Cut(strings.TrimSpace(line), ":")
		if !ok {
			continue
		}
		thread := b.Thread(model.Rank(testkit.Must(strconv.Atoi(rank))))
		for step := range strings.SplitSeq(steps, ";") {
			parsed := stepOf(b, step)
			*thread.Wait() = parsed
		}
	}
	return testkit.Must(b.Build())
}

func stepOf(b *program.Builder, text string) program.Step {
	step, shape := program.Step{Count: 1}, ""
	number := func(text string) int { return testkit.Must(strconv.Atoi(text)) }
	slot := func(text string) program.Slot {
		return program.Buffer(strings.IndexByte("ios", text[0])).At(number(text[1:]))
	}
	for word := range strings.FieldsSeq(text) {
		switch rest := word[1:]; {
		case word == "swap":
			step.Swap = true
		case word == "lend":
			step.Lend = true
		case word == "quiet":
			step.Unpublished = true
		case word == "<*":
			step.From, shape = program.Any, shape+"<"
		case word[0] == '<':
			step.From, shape = b.Position(model.Rank(number(rest))), shape+"<"
		case word[0] == '>':
			step.To, shape = b.Position(model.Rank(number(rest))), shape+">"
		case word[0] == '+':
			step.Src, shape = slot(rest), shape+"+"
		case word[0] == '=':
			step.Dst, shape = slot(rest), shape+"="
		case word[0] == 'x':
			step.Count = int32(number(rest))
		case word[0] == 't':
			step.Tag = program.Tag(number(rest))
		case word[0] == 'h':
			step.Channel = program.Channel(number(rest))
		case word[0] == 'c':
			step.Call = int32(number(rest))
		case word[0] == '@':
			thread, at, _ := strings.Cut(rest, ".")
			step.After = append(step.After, program.Place{Thread: int32(number(thread)), Step: int32(number(at))})
		default:
			step.Src, shape = slot(word), shape+"."
		}
	}
	kind, ok := map[string]program.Kind{"": program.Nop, ".>": program.Send, "<=": program.Receive, ".=": program.Copy,
		"+=": program.Combine, "=": program.Clear, "<=>": program.ReceiveSend, "<+=": program.ReceiveCombine,
		"<+=>": program.ReceiveCombineSend, "<+>": program.ReceiveCombineForward}[shape]
	if !ok {
		panic("not a step: " + text)
	}
	step.Kind = kind
	return step
}

func inPlace(p *program.Program) *program.Program {
	p.SetInPlace()
	return p
}

func checkProgram(p *program.Program, assume Assumptions) ProgramReport {
	return testkit.Must(Run(context.Background(), p, assume))
}
