package programfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

const programFormat = "tilecheck-program/1"

// Read reads a program file. The program is valid,
// unless it has no calls: then the file has only arguments to check.
func Read(source files.Source) (*program.Program, error) {
	r := programReader{jsonfile.NewReader(source)}
	p, err := r.program()
	if err != nil {
		return nil, err
	}
	if r.More() {
		return nil, source.Errorf(source.LineAt(r.NextOffset()), "a file holds one program, but more text follows it")
	}
	return p, nil
}

// maxCallMembers bounds the members of all the calls of a file together.
const maxCallMembers = 1 << 24

// programReader reads the parts of a program file.
type programReader struct{ *jsonfile.Reader }

// programFile is a file's keys, which may come in any order.
type programFile struct {
	name    string
	inPlace bool
	call    statedCall
	calls   []statedCall
	ranks   []statedProcess

	chunkBytes, messageBits int64
}

var programKeys = slices.Concat(callKeys, []string{"format", "name", "in_place", "calls", "programs", "chunk_bytes", "message_bits"})

func (r *programReader) program() (*program.Program, error) {
	line := r.NextLine()
	file := programFile{call: statedCall{line: line}}
	_, err := r.StrictObject(programKeys, func(key string) (err error) {
		switch key {
		case "format":
			err = r.Version(programFormat)
		case "name":
			file.name, err = r.Text()
		case "in_place":
			file.inPlace, err = r.Bool()
		case "chunk_bytes":
			file.chunkBytes, err = r.Integer()
			if err == nil && file.chunkBytes < 1 {
				err = r.Errorf(`"chunk_bytes" is %d, but must be at least 1`, file.chunkBytes)
			}
		case "message_bits":
			file.messageBits, err = r.Integer()
			if err == nil && (file.messageBits < 2 || file.messageBits > 64) {
				err = r.Errorf(`"message_bits" is %d, but must be from 2 to 64`, file.messageBits)
			}
		case "calls":
			file.calls, err = jsonfile.ListOf(r.Reader, r.call)
		case "programs":
			file.ranks, err = jsonfile.ListOf(r.Reader, r.process)
		default:
			err = r.promiseKey(&file.call, key)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	p, err := file.assemble()
	if placed, ok := errors.AsType[lineError](err); ok {
		return nil, r.Source.Errorf(placed.line, "%w", placed.error)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Source.Name, err)
	}
	return p, nil
}

// lineError is a fault that shows only once the whole file is read.
type lineError struct {
	line int
	error
}

func errorAt(line int, format string, args ...any) error {
	return lineError{line, fmt.Errorf(format, args...)}
}

func (f *programFile) assemble() (*program.Program, error) {
	if len(f.ranks) == 0 {
		return nil, errorAt(f.call.line, `"programs" is missing or empty, so there is nothing to check`)
	}
	calls, err := f.resolveCalls()
	if err != nil {
		return nil, err
	}
	if f.messageBits > 0 && f.chunkBytes == 0 {
		return nil, errorAt(f.call.line, `"message_bits" needs "chunk_bytes", the size of a chunk`)
	}
	p := &program.Program{Name: f.name, Calls: calls, ChunkBytes: f.chunkBytes, MessageBits: int(f.messageBits)}
	if err := f.addRanks(p); err != nil {
		return nil, err
	}
	if len(calls) == 0 {
		if !slices.ContainsFunc(f.ranks, func(rank statedProcess) bool { return len(rank.arguments) > 0 }) ||
			slices.ContainsFunc(f.ranks, func(rank statedProcess) bool { return len(rank.Threads) > 0 }) {
			return nil, errorAt(f.call.line, `"op" is missing`)
		}
		return p, nil
	}
	if f.inPlace && len(calls) > 1 {
		return nil, errorAt(f.call.line, `with several calls, give each rank its "in_place_at" instead of "in_place"`)
	}
	if f.inPlace {
		p.SetInPlace()
	}
	for _, stated := range f.ranks {
		if stated.InPlace {
			p.Ranks[stated.position].InPlace, p.Ranks[stated.position].Shift = true, stated.Shift
		}
	}
	layout, err := p.Layout()
	if err == nil && layout.Cells == 0 && !slices.ContainsFunc(f.ranks, statedProcess.acts) {
		return nil, errorAt(f.call.line, "there are no chunks and no steps, so there is nothing to check")
	}
	return p, err
}

func (f *programFile) resolveCalls() (calls []model.Call, err error) {
	stated := f.calls
	if f.call.Op != "" {
		stated = append(stated, f.call)
	}
	if len(f.calls) > 0 && (f.call.Op != "" || f.call.detailed) {
		return nil, errorAt(f.call.line, `with "calls", each call has its own "op", "root" and counts`)
	}
	total := 0
	for _, s := range stated {
		call, err := s.resolve(f.call.Members)
		if err != nil {
			return nil, lineError{s.line, err}
		}
		total += call.Members.Len()
		if total > maxCallMembers {
			return nil, errorAt(s.line, "the calls together are past the limit of %s members", words.Limit(maxCallMembers))
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// addRanks adds the members, the ranks with code, and any other rank that a step names. Those without code
// do nothing, so that a message to a rank that does not exist is a fault of the program and not of the file.
func (f *programFile) addRanks(p *program.Program) error {
	// Most ranks are at their own number, and need no entry.
	elsewhere := map[model.Rank]model.Index{}
	position := func(rank model.Rank) model.Index {
		if rank >= 0 && int(rank) < len(p.Ranks) && p.Ranks[rank].Rank == rank {
			return model.Index(rank)
		}
		if at, known := elsewhere[rank]; known {
			return at
		}
		at := model.Index(len(p.Ranks))
		p.Ranks = append(p.Ranks, program.Process{Rank: rank})
		if int(rank) != int(at) {
			elsewhere[rank] = at
		}
		return at
	}
	if len(p.Calls) > 0 {
		p.Ranks = make([]program.Process, 0, p.Calls[0].Members.Len())
	}
	for _, call := range p.Calls {
		for rank := range (model.Group{Members: call.Members}).Live() {
			position(rank)
		}
	}
	seen := map[model.Rank]bool{}
	for i := range f.ranks {
		stated := &f.ranks[i]
		if seen[stated.Rank] {
			return errorAt(stated.line, "rank %d has a program already", stated.Rank)
		}
		if err := stated.resolveArguments(f.call.Members); err != nil {
			return err
		}
		seen[stated.Rank], stated.position = true, position(stated.Rank)
		p.Ranks[stated.position] = stated.Process
	}
	for _, step := range p.Steps { // until now, peers were global ranks
		if step.Kind.HasTo() && step.To != program.Any {
			step.To = position(model.Rank(step.To))
		}
		if step.Kind.HasFrom() && step.From != program.Any {
			step.From = position(model.Rank(step.From))
		}
	}
	for r, used := range p.ScratchUsed() {
		p.Ranks[r].Scratch = used
	}
	for _, stated := range f.ranks {
		if stated.scratch != nil {
			p.Ranks[stated.position].Scratch = int(*stated.scratch)
		}
	}
	return nil
}

type statedProcess struct {
	program.Process
	line      int
	position  model.Index
	scratch   *int32
	arguments []statedArguments
}

func (p statedProcess) acts() bool {
	return len(p.arguments) > 0 || slices.ContainsFunc(p.Threads, func(t program.Thread) bool { return len(t) > 0 })
}

var processKeys = []string{"rank", "scratch", "in_place_at", "steps", "threads", "arguments"}

func (r *programReader) process() (statedProcess, error) {
	p := statedProcess{line: r.NextLine(), Process: program.Process{Rank: -1}}
	thread := func() (program.Thread, error) { return jsonfile.ListOf(r.Reader, r.step) }
	_, err := r.StrictObject(processKeys, func(key string) (err error) {
		var n int32
		switch {
		case key == "rank":
			p.Rank, err = r.Rank()
		case key == "scratch":
			n, err = r.Int32()
			p.scratch = &n
		case key == "in_place_at":
			n, err = r.Int32()
			p.InPlace, p.Shift = true, int(n)
		case key == "arguments":
			p.arguments, err = jsonfile.ListOf(r.Reader, r.arguments)
		case p.Threads != nil:
			err = r.Errorf(`a rank has "steps" or "threads", not both`)
		case key == "threads":
			p.Threads, err = jsonfile.ListOf(r.Reader, thread)
		default:
			p.Threads = make([]program.Thread, 1)
			p.Threads[0], err = thread()
		}
		return err
	})
	if err == nil && p.Rank < 0 {
		err = r.Source.Errorf(p.line, `"rank" is missing`)
	}
	return p, err
}
