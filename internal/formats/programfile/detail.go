package programfile

import (
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/model/program"
)

func detailOf(step *program.Step) *program.Detail {
	if step.Detail == nil {
		step.Detail = &program.Detail{}
	}
	return step.Detail
}

// inTurns reads one item, or a list of items that the rounds take in turn. First is that of the first round.
func inTurns[T any](r *programReader, item func() (T, error)) (first T, turns []T, err error) {
	if r.Peek() != '[' {
		first, err = item()
		return first, nil, err
	}
	turns, err = jsonfile.ListOf(r.Reader, item)
	if err == nil && len(turns) == 0 {
		err = r.Errorf("the list is empty, so the rounds have nothing to take")
	}
	if err != nil {
		return first, nil, err
	}
	return turns[0], turns, nil
}

func (r *programReader) slots(step *program.Step, first *program.Slot, list func(*program.Detail) *[]program.Slot) (err error) {
	var turns []program.Slot
	*first, turns, err = inTurns(r, r.slot)
	if turns != nil {
		*list(detailOf(step)) = turns
	}
	return err
}

func (r *programReader) detailKey(detail *program.Detail, key string) (err error) {
	flag := &detail.Flag
	switch key {
	case "at":
		detail.At, err = r.Text()
	case "blocking":
		detail.Blocking, err = r.Bool()
	case "flag":
		flag.Name, flag.Names, err = inTurns(r, r.flagName)
	case "per_round":
		flag.PerRound, err = r.Integer()
	case "relaxed":
		flag.Relaxed, err = r.Bool()
	default:
		if flag.Op != program.NoFlag {
			return r.Errorf("give %q or %q, not both", flag.Op, key)
		}
		for flag.Op.String() != key {
			flag.Op++
		}
		flag.Value, flag.Values, err = inTurns(r, r.Integer)
	}
	return err
}

// flagName reads any text but the empty one. A number names the same flag as its digits.
func (r *programReader) flagName() (string, error) {
	if r.Peek() == '0' {
		number, err := r.Integer()
		return fmt.Sprint(number), err
	}
	name, err := r.Text()
	if err == nil && name == "" {
		err = r.Errorf("a flag needs a name")
	}
	return name, err
}

// checkFlagKeys refuses half a use of a flag, which would otherwise be dropped in silence.
func checkFlagKeys(step *program.Step) error {
	if step.Detail == nil {
		return nil
	}
	switch flag := &step.Detail.Flag; {
	case flag.Op != program.NoFlag && flag.Name == "":
		return errors.New(`the step's "flag" is missing`)
	case flag.Op != program.NoFlag || step.Kind == program.Wait || step.Kind == program.Signal:
		return nil // the program's own validation says the rest
	case flag.Name != "":
		return fmt.Errorf(`the %v step has a "flag", but neither "set" nor "add"`, step.Kind)
	case flag.Relaxed || flag.PerRound != 0:
		return errors.New(`"relaxed" and "per_round" need a "flag"`)
	}
	return nil
}

// writtenDetail is the keys that a step's detail gets. Each that is not typed is one item or a list.
type writtenDetail struct {
	Flag     any    `json:"flag,omitzero"`
	Set      any    `json:"set,omitzero"`
	Add      any    `json:"add,omitzero"`
	Equals   any    `json:"equals,omitzero"`
	AtLeast  any    `json:"at_least,omitzero"`
	Take     any    `json:"take,omitzero"`
	PerRound int64  `json:"per_round,omitzero"`
	Relaxed  bool   `json:"relaxed,omitzero"`
	Blocking bool   `json:"blocking,omitzero"`
	At       string `json:"at,omitzero"`
}

func detailKeysOf(detail *program.Detail) *writtenDetail {
	keys := &writtenDetail{Blocking: detail.Blocking, At: detail.At}
	flag := detail.Flag
	if flag.Op == program.NoFlag {
		return keys
	}
	keys.Flag = oneOrAll(flag.Name, flag.Names)
	keys.PerRound = flag.PerRound
	keys.Relaxed = flag.Relaxed
	numbers := [...]*any{program.Set: &keys.Set, program.Add: &keys.Add, program.Equals: &keys.Equals,
		program.AtLeast: &keys.AtLeast, program.Take: &keys.Take}
	*numbers[flag.Op] = oneOrAll(flag.Value, flag.Values)
	return keys
}

func oneOrAll[T any](one T, all []T) any {
	if len(all) > 0 {
		return all
	}
	return one
}

func slotsText(first program.Slot, turns []program.Slot) any {
	var texts []string
	for _, slot := range turns {
		texts = append(texts, slotText(slot))
	}
	return oneOrAll(slotText(first), texts)
}
