package programfile

import (
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// statedCall is a call as a file gives it, before defaults.
type statedCall struct {
	model.Call
	line              int
	hasRoot, hasCount bool
	// detailed says that it has a key other than the members and the op.
	detailed bool
}

var callKeys = []string{"op", "ranks", "tile", "root", "count", "counts", "whole", "padding", "expect"}

func (r *programReader) call() (statedCall, error) {
	call := statedCall{line: r.NextLine()}
	_, err := r.StrictObject(callKeys, func(key string) error { return r.promiseKey(&call, key) })
	return call, err
}

func (r *programReader) callKey(call *statedCall, key string) (err error) {
	switch key {
	case "op":
		call.Op, err = jsonfile.Parsed(r.Reader, model.ParseCollective)
		return err
	case "ranks", "tile":
		if call.Members != nil {
			return r.Errorf(`give "ranks" or "tile", not both`)
		}
		call.Members, err = r.Members(key)
		if err == nil && call.Members.Len() > program.MaxRanks {
			return r.Errorf("%d ranks are past the limit of %s for a program", call.Members.Len(), words.Limit(program.MaxRanks))
		}
		return err
	case "root":
		call.Root, err = r.Rank()
		call.hasRoot = true
	case "count":
		var n int32
		n, err = r.Int32()
		call.Count, call.hasCount = int(n), true
	case "counts":
		err = r.counts(&call.Call)
	case "whole":
		call.Whole, err = r.Bool()
	case "padding":
		call.Padding, err = jsonfile.ListOf(r.Reader, r.element)
	}
	call.detailed = true
	return err
}

// counts reads one count for each member, or one row for each.
func (r *programReader) counts(call *model.Call) error {
	err := r.List(func() error {
		if r.Peek() == '[' {
			row, err := r.Ints()
			call.Matrix = append(call.Matrix, row)
			return err
		}
		n, err := r.Integer()
		call.Counts = append(call.Counts, int(n))
		return err
	})
	if err == nil && call.Counts == nil && call.Matrix == nil {
		return r.Errorf(`"counts" is empty`)
	}
	return err
}

func (r *programReader) element() (model.Element, error) {
	pair, err := r.Ints()
	if err == nil && len(pair) != 2 {
		err = r.Errorf("%.40s is not a pair of a rank and a chunk of its input", fmt.Sprint(pair))
	}
	if err != nil {
		return model.Element{}, err
	}
	return model.Element{Rank: model.Rank(pair[0]), Slot: pair[1]}, nil
}

// withDefaults fills in the file's members, the first of them as the root, and a count of 1.
func (s statedCall) withDefaults(everyone model.Members) (model.Call, error) {
	if s.Members == nil {
		s.Members = everyone
	}
	switch {
	case s.Op == "":
		return s.Call, errors.New(`"op" is missing`)
	case s.Members == nil:
		return s.Call, errors.New(`"ranks" is missing`)
	case s.hasCount && (s.Counts != nil || s.Matrix != nil):
		return s.Call, errors.New(`give "count" or "counts", not both`)
	}
	if !s.hasRoot {
		s.Root = s.Members.RankAt(0)
	}
	if !s.hasCount {
		s.Count = 1
	}
	return s.Call, nil
}

func (s statedCall) resolve(everyone model.Members) (model.Call, error) {
	call, err := s.withDefaults(everyone)
	if err != nil {
		return call, err
	}
	return call, call.Validate()
}
