package programfile

import (
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// actionKeys starts with those that only some kinds of step take, in the order of keysOf.
var actionKeys = []string{
	"do", "from", "to", "src", "dst", "lend", "swap", "count", "tag", "channel", "call", "after", "published",
	"at", "blocking", "flag", "set", "add", "equals", "at_least", "take", "per_round", "relaxed",
}

// requiredStepKeys is how many of actionKeys must be given wherever they apply.
const requiredStepKeys = 5

func keysOf(kind program.Kind) [7]bool {
	return [7]bool{true, kind.HasFrom(), kind.HasTo(), kind.Reads(), kind.Writes(), kind == program.Send, kind.Combines()}
}

func (r *programReader) step() (program.Step, error) {
	step := program.Step{Count: 1, Line: int32(r.NextLine())}
	seen, err := r.StrictObject(actionKeys, func(key string) error { return r.stepKey(&step, key) })
	if err != nil && step.Detail != nil && step.Detail.At != "" {
		return step, fmt.Errorf("%w (in the step of %.80s)", err, step.Detail.At)
	}
	if err != nil {
		return step, err
	}
	for i, applies := range keysOf(step.Kind) {
		given := seen&(1<<i) != 0
		switch {
		case !given && actionKeys[i] == "to" && (step.Kind == program.Flush || step.Kind == program.Fence):
			step.To = program.Any
		case applies && !given && i < requiredStepKeys:
			return step, r.Source.Errorf(int(step.Line), "the step's %q is missing", actionKeys[i])
		case given && !applies && (i < requiredStepKeys || actionKeys[i] == "lend" && step.Lend || actionKeys[i] == "swap" && step.Swap):
			return step, r.Source.Errorf(int(step.Line), "a %v step takes no %q", step.Kind, actionKeys[i])
		}
	}
	if err := checkFlagKeys(&step); err != nil {
		return step, r.Source.Errorf(int(step.Line), "%w", err)
	}
	return step, nil
}

func (r *programReader) stepKey(step *program.Step, key string) (err error) {
	var n int32
	switch key {
	case "do":
		step.Kind, err = jsonfile.Parsed(r.Reader, parseStepKind)
	case "from":
		step.From, err = r.sender()
	case "to":
		var rank model.Rank
		rank, err = r.Rank()
		step.To = model.Index(rank)
	case "src":
		err = r.slots(step, &step.Src, func(d *program.Detail) *[]program.Slot { return &d.Srcs })
	case "dst":
		err = r.slots(step, &step.Dst, func(d *program.Detail) *[]program.Slot { return &d.Dsts })
	case "lend":
		step.Lend, err = r.Bool()
	case "swap":
		step.Swap, err = r.Bool()
	case "published":
		step.Unpublished, err = r.Bool()
		step.Unpublished = !step.Unpublished
	case "count":
		step.Count, err = r.Int32()
	case "call":
		step.Call, err = r.Int32()
	case "tag":
		n, err = r.Int32()
		step.Tag = program.Tag(n)
	case "channel":
		n, err = r.Int32()
		step.Channel = program.Channel(n)
	case "after":
		step.After, err = jsonfile.ListOf(r.Reader, r.place)
	default:
		err = r.detailKey(detailOf(step), key)
	}
	return err
}

func parseStepKind(text string) (program.Kind, error) {
	for kind := program.Nop; kind <= program.Wait; kind++ {
		if kind.String() == text {
			return kind, nil
		}
	}
	var names []string
	for kind := program.Nop; kind <= program.Wait; kind++ {
		names = append(names, kind.String())
		if words.Squeeze(kind.String()) == words.Squeeze(text) {
			return kind, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a kind of step; they are %s", text, strings.Join(names, ", "))
}

func (r *programReader) sender() (model.Index, error) {
	if r.Peek() != '"' {
		rank, err := r.Rank()
		return model.Index(rank), err
	}
	return jsonfile.Parsed(r.Reader, func(text string) (model.Index, error) {
		if words.Squeeze(text) == "any" {
			return program.Any, nil
		}
		rank, err := files.ParseCell(text)
		return model.Index(rank), err
	})
}

// slot reads "output[3]", or "output" for its first chunk.
func (r *programReader) slot() (program.Slot, error) {
	if r.Peek() != '"' {
		return program.Slot{}, r.Unexpected(`a chunk, such as "output[3]"`)
	}
	return jsonfile.Parsed(r.Reader, func(text string) (program.Slot, error) {
		name, rest, indexed := strings.Cut(strings.TrimSpace(text), "[")
		if !indexed {
			rest = "0]"
		}
		number, closed := strings.CutSuffix(rest, "]")
		offset, err := files.ParseWhole(number)
		for buffer := program.Input; buffer <= program.Scratch && closed && err == nil; buffer++ {
			if strings.EqualFold(strings.TrimSpace(name), buffer.String()) {
				return buffer.At(int(offset)), nil
			}
		}
		return program.Slot{}, fmt.Errorf(`%.40q is not a chunk of input, output or scratch, such as "output[3]"`, text)
	})
}

func (r *programReader) place() (program.Place, error) {
	const want = "a pair of a thread and a step, such as [0, 2]"
	if r.Peek() != '[' {
		return program.Place{}, r.Unexpected(want)
	}
	pair, err := jsonfile.ListOf(r.Reader, r.Int32)
	if err == nil && len(pair) != 2 {
		err = r.Errorf("%.40s is not %s", fmt.Sprint(pair), want)
	}
	if err != nil {
		return program.Place{}, err
	}
	return program.Place{Thread: pair[0], Step: pair[1]}, nil
}
