package commands

import (
	"context"
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// sizedProgram is MSCCL XML whose protocol and sizes decide its connections and messages.
type sizedProgram struct {
	file   files.Program
	rounds int
}

// sized returns nil for another format, and if the flags say what a connection holds.
func (e Exploration) sized(file files.Program, rounds int) *sizedProgram {
	if !e.MSCCL.judgesSizes(file) || e.Buffer > 0 || e.Network == explore.Rendezvous {
		return nil
	}
	return &sizedProgram{file, rounds}
}

// model returns what to search for the program once its steps are cut, and on what.
func (s sizedProgram) model(cut *program.Program, o explore.Options) (_ explore.Model, _ explore.Options, err error) {
	o.Buffer = s.file.MSCCL.Protocol.Capacity()
	if s.rounds > 1 {
		cut, err = cut.Repeat(s.rounds)
	}
	return explore.Program{Program: cut}, o, err
}

// searchSizes searches once for each way in which the steps are cut. For each law it gives one result, and the
// chunks in a message of the run that the result shows.
func (e Exploration) searchSizes(ctx context.Context, s sizedProgram) (results []spec.Result, perMessage []int, _ error) {
	var last []spec.Result
	var gaveUp error
	var states int64
	sweep, err := sweepSizes(s.file, e.MSCCL.runtimes(s.file.MSCCL.File), func(cut *program.Program) ([]spec.Result, error) {
		if gaveUp != nil {
			return notSearched(last, gaveUp), nil
		}
		m, options, err := s.model(cut, e.Options)
		if err != nil {
			return nil, err
		}
		found, err := checkWithinBudget(ctx, m, options)
		if errors.Is(err, errUnbuilt) && last != nil { // what smaller sizes have shown still stands
			gaveUp = err
			return notSearched(last, gaveUp), nil
		}
		if err != nil {
			return nil, err
		}
		last = found
		states += *found[0].States
		return found, nil
	})
	if err != nil {
		return nil, nil, err
	}
	results = sweep.summary()
	for law := range results {
		results[law].States = &states
		perMessage = append(perMessage, sweep.worstCut(law))
	}
	return results, perMessage, nil
}

// notSearched leaves open the laws of some other results.
func notSearched(others []spec.Result, why error) (open []spec.Result) {
	for _, other := range others {
		open = append(open, spec.Result{
			Law: other.Law, Bound: other.Bound, Verdict: spec.Inconclusive, Evidence: spec.Observed, Message: why.Error(),
		})
	}
	return open
}

// storedCut returns the model of a story whose steps were cut into messages.
func (s *sizedProgram) storedCut(perMessage int, o explore.Options) (explore.Model, explore.Options, error) {
	if s == nil {
		return nil, o, errors.New(`"chunks_per_message" is only for MSCCL XML with a proto, and without --buffer`)
	}
	if perMessage < 1 || perMessage > msccl.MaxCount {
		return nil, o, fmt.Errorf(`"chunks_per_message" is %d, and not from 1 to %d`, perMessage, msccl.MaxCount)
	}
	return s.model(msccl.NewSplit(s.file.Program, perMessage).Program, o)
}
