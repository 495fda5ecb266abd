package conformance

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// The laws of programs depend on what is declared, so the topic lists none.
func programTopic() *topic {
	return &topic{
		name: "program", answer: answerProgram, judge: judge.program, validate: validateProgram,
		small: smallPrograms, sample: sampleProgram, samples: 100, simpler: simplerPrograms,
	}
}

// withProgramDefaults fills in the keys of a program request that a user may leave out.
func (r Request) withProgramDefaults() Request {
	r.Root = cmp.Or(r.Root, new(model.Rank))
	r.InPlace = cmp.Or(r.InPlace, new(false))
	if r.Count == nil && r.Counts == nil {
		r.Count = new(1)
	}
	if r.Parameters == nil {
		r.Parameters = parameters{}
	}
	return r
}

// withoutProgramDefaults leaves out the keys that say nothing, so that a replay command fits on a line.
func (r Request) withoutProgramDefaults() Request {
	if r.Root != nil && *r.Root == 0 {
		r.Root = nil
	}
	if r.InPlace != nil && !*r.InPlace {
		r.InPlace = nil
	}
	if len(r.Parameters) == 0 {
		r.Parameters = nil
	}
	return r
}

// Call returns the collective call that a program request asks for.
func (r Request) Call() (model.Call, error) {
	r = r.withProgramDefaults()
	op, err := model.ParseCollective(r.Op)
	switch {
	case err != nil:
		return model.Call{}, err
	case r.Ranks == nil || *r.Ranks < 1 || *r.Ranks > program.MaxRanks:
		return model.Call{}, fmt.Errorf(`"ranks" must be from 1 to %s`, words.Limit(program.MaxRanks))
	case *r.Root < 0 || int(*r.Root) >= *r.Ranks:
		return model.Call{}, errors.New(`"root" is not one of the ranks`)
	case r.Count != nil && r.Counts != nil:
		return model.Call{}, errors.New(`give "count" or "counts", not both`)
	case r.Count != nil && *r.Count < 1:
		return model.Call{}, errors.New(`"count" must be at least 1`)
	}
	call := model.Call{Op: op, Members: must(model.RowMajor(*r.Ranks)), Root: *r.Root, Count: *cmp.Or(r.Count, new(1))}
	switch {
	case r.Counts == nil:
	case op.Pairwise() && *r.InPlace:
		return call, errors.New("blocks of different lengths cannot be traded in place")
	case op.Pairwise():
		err = json.Unmarshal(r.Counts, &call.Matrix)
	default:
		err = json.Unmarshal(r.Counts, &call.Counts)
	}
	if err != nil || r.Counts != nil && len(call.Counts)+len(call.Matrix) == 0 {
		return call, errors.New(`"counts" needs a number for each rank or, where ranks trade blocks, a row for each`)
	}
	return call, call.Validate()
}

func validateProgram(r Request) error {
	_, err := r.Call()
	return err
}

// standardHello is the keys with which the model declares the standard algorithms.
func standardHello() Answer {
	var names []string
	for _, a := range program.Algorithms() {
		names = append(names, a.Name)
	}
	return Answer{
		"ops": model.Collectives(), "in_place": true, "uneven": true,
		"parameters": map[string][]string{"algorithm": slices.Compact(names)},
	}
}

// answerProgram writes the standard algorithm that the parameter names, or else the first for the collective.
func answerProgram(r Request) (Answer, error) {
	call, err := r.Call()
	if err != nil {
		return nil, err
	}
	var name string
	if text, given := r.Parameters["algorithm"]; given && json.Unmarshal(text, &name) != nil {
		return Answer{"unsupported": true}, nil
	}
	for _, a := range program.Algorithms() {
		isDefined := (a.Variable || r.Counts == nil) && (!a.PowerOfTwo || *r.Ranks&(*r.Ranks-1) == 0)
		if a.Op != call.Op || name != "" && a.Name != name || !isDefined {
			continue
		}
		p, err := a.Program(call)
		if err != nil {
			return nil, err
		}
		return Programmed(p)
	}
	return Answer{"unsupported": true}, nil
}

// Programmed is the answer to a program request.
func Programmed(p *program.Program) (Answer, error) {
	var file bytes.Buffer
	if err := programfile.Write(&file, p); err != nil {
		return nil, err
	}
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(file.Bytes(), &keys); err != nil {
		return nil, err
	}
	answer := Answer{}
	if keys["counts"] == nil {
		answer["count"] = 1 // which a file may leave out
	}
	for key, value := range keys {
		answer[key] = value
	}
	delete(answer, "format")
	return answer, nil
}

// programFeatures lists what a program request has that a fault may depend on.
func (r Request) programFeatures() []string {
	var features []string
	for _, name := range sortedKeys(r.Parameters) {
		// A semicolon would end the class of a known failure.
		features = append(features, strings.ReplaceAll(fmt.Sprintf("%s=%s", name, r.Parameters[name]), ";", ","))
	}
	if *r.InPlace {
		features = append(features, "in place")
	}
	if r.Counts != nil {
		features = append(features, "uneven")
	}
	if *r.Root != 0 {
		features = append(features, "another root")
	}
	return features
}
