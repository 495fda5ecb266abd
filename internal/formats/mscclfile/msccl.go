package mscclfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// Read reads a schedule in the XML that MSCCL and RCCL run. It returns a valid program for each mode that the file
// must be right in: in place first, then out of place. They share their steps, which are as the runtimes load them.
//
// What has no clear meaning is refused. What has one, but is not in the form or the limits that a runtime demands, is
// recorded as an obstacle. What a runtime would run and get wrong, such as a range past the end of a buffer or a send
// that nobody receives, is left for the checker to find.
func Read(source files.Source) ([]files.Program, error) {
	r := mscclReader{file: &msccl.File{Name: source.Name, Obstacles: obstacles{}}}
	if source.HadByteOrderMark {
		obstacles(r.file.Obstacles).add(everyRuntime, 1, "the file must be saved as UTF-8 without a byte-order mark")
	}
	readers := []func(*xmlElement){r.algo, r.gpu, r.threadBlock, r.step}
	err := walkXML(source, []string{"algo", "gpu", "tb", "step"}, r.file.Obstacles,
		func(depth int, e *xmlElement) { readers[depth](e) })
	if err != nil {
		return nil, err
	}
	written, err := r.processes(source)
	if err != nil {
		return nil, err
	}
	loaded := slices.Clone(written)
	for rank := range loaded {
		loaded[rank].Threads = r.load(written[rank].Threads)
	}
	var modes []files.Program
	for _, inPlace := range r.modes {
		// These runtimes have no rendezvous.
		mode := files.Program{Program: r.program(loaded, inPlace), MinBuffer: 1, MSCCL: &msccl.Mode{File: r.file}}
		mode.Assumes = []string{"each step as one message, whatever its size"}
		err := mode.Validate()
		if err == nil && len(r.file.Surprises) > 0 {
			mode.MSCCL.Written = r.program(written, inPlace)
			err = mode.MSCCL.Written.Validate()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", source.Name, err)
		}
		modes = append(modes, mode)
	}
	return modes, nil
}

func (r *mscclReader) program(ranks []program.Process, inPlace bool) *program.Program {
	p := &program.Program{Name: r.name, Calls: []model.Call{r.call}, Ranks: slices.Clone(ranks), ThreadNoun: "tb"}
	if inPlace {
		p.SetInPlace()
	}
	return p
}

// mscclReader gathers a file. It grows with the elements read, not with the numbers that they claim.
type mscclReader struct {
	name     string
	line     int
	call     model.Call
	channels int
	// modes holds true for in place and false for out of place.
	modes []bool
	gpus  []*mscclGPU
	file  *msccl.File
}

// numbered is an element whose id places it among its siblings.
type numbered struct{ id, line int }

func (n numbered) number() numbered { return n }

type mscclGPU struct {
	numbered
	// chunks is the declared size of each buffer.
	chunks [3]int
	blocks []*mscclBlock
	// ends holds the line of the thread block at this rank's end of each connection.
	ends map[mscclEnd]int
	// peers counts the ends with each attribute and channel, and elements the thread blocks and steps.
	peers    map[mscclEnd]int
	elements int
}

type mscclEnd struct {
	attribute     string
	peer, channel int
}

type mscclBlock struct {
	numbered
	send, receive, channel int
	steps                  program.Thread
}

const mscclNone = -1

var mscclSizes = [...]string{program.Input: "i_chunks", program.Output: "o_chunks", program.Scratch: "s_chunks"}

func (r *mscclReader) algo(e *xmlElement) {
	r.name, _ = e.lookup("name")
	r.line, r.call.Op = e.line, mscclCollective(e)
	ranks, chunks := e.number("ngpus", 1, program.MaxRanks), e.number("nchunksperloop", 1, program.MaxChunks)
	r.call.Members, _ = model.RowMajor(ranks) // ranks is in range
	r.call.Count = chunks
	if r.call.Op != model.AllReduce {
		r.call.Count /= ranks
		if chunks%ranks != 0 {
			e.failf("%s needs nchunksperloop, %d, to be a multiple of ngpus, %d", r.call.Op, chunks, ranks)
		}
	}
	r.channels = e.number("nchannels", 1, model.MaxCount)
	inPlace := e.flag("inplace")
	if inPlace {
		r.modes = append(r.modes, true)
	}
	if given := e.has("outofplace"); given && e.flag("outofplace") || !given && !inPlace {
		r.modes = append(r.modes, false)
	}
	if len(r.modes) == 0 {
		e.failf("inplace and outofplace are both 0, so there is nothing to check")
	}
	r.file.Chunks = chunks
	r.readSizes(e)
	r.limitAlgo(e)
}

func mscclCollective(e *xmlElement) model.Op {
	switch name := e.word("coll"); name {
	case "allreduce", "allgather", "alltoall":
		return model.Op(name)
	case "reduce_scatter", "reducescatter":
		return model.ReduceScatter
	default:
		e.failf("coll is %.40q, but the format fixes the result only of "+
			"allreduce, allgather, alltoall and reduce_scatter", name)
		return ""
	}
}

func (r *mscclReader) lastRank() int { return r.call.Members.Len() - 1 }

func (r *mscclReader) gpu(e *xmlElement) {
	gpu := &mscclGPU{numbered: numbered{e.number("id", 0, r.lastRank()), e.line}, ends: map[mscclEnd]int{}}
	gpu.peers = map[mscclEnd]int{}
	for buffer, attribute := range mscclSizes {
		gpu.chunks[buffer] = e.count(attribute)
	}
	r.limitGPU(e, gpu)
	r.gpus = append(r.gpus, gpu)
}

func (r *mscclReader) threadBlock(e *xmlElement) {
	gpu := r.gpus[len(r.gpus)-1]
	block := &mscclBlock{numbered: numbered{e.count("id"), e.line}, channel: e.count("chan")}
	if block.channel >= r.channels {
		e.failf("chan is %d, but nchannels is %d", block.channel, r.channels)
	}
	peer := func(attribute string) int {
		end := mscclEnd{attribute, e.number(attribute, mscclNone, r.lastRank()), block.channel}
		if end.peer == gpu.id {
			e.failf("%s is %d, the thread block's own rank", attribute, end.peer)
		}
		if line, taken := gpu.ends[end]; taken && end.peer != mscclNone {
			e.failf("the <tb> of line %d also has %s %d on chan %d; a connection has one thread block at each end",
				line, attribute, end.peer, end.channel)
		}
		gpu.ends[end] = e.line
		return end.peer
	}
	block.send, block.receive = peer("send"), peer("recv")
	r.limitThreadBlock(e, gpu, block)
	gpu.blocks = append(gpu.blocks, block)
}

// processes puts ranks and thread blocks in the order of their ids.
func (r *mscclReader) processes(source files.Source) ([]program.Process, error) {
	if err := sortByID(source, "gpu", r.gpus); err != nil {
		return nil, err
	}
	if len(r.gpus) <= r.lastRank() {
		return nil, source.Errorf(r.line, "ngpus is %d, but there is no <gpu> with id %d", r.lastRank()+1, len(r.gpus))
	}
	processes := make([]program.Process, len(r.gpus))
	for rank, gpu := range r.gpus {
		if err := sortByID(source, "tb", gpu.blocks); err != nil {
			return nil, err
		}
		if err := gpu.checkDependencies(source); err != nil {
			return nil, err
		}
		processes[rank] = program.Process{Rank: model.Rank(rank), Scratch: gpu.chunks[program.Scratch]}
		for _, block := range gpu.blocks {
			processes[rank].Threads = append(processes[rank].Threads, block.steps)
		}
	}
	return processes, nil
}

// sortByID demands ids from 0 without gaps or repeats.
func sortByID[T interface{ number() numbered }](source files.Source, name string, elements []T) error {
	slices.SortStableFunc(elements, func(a, b T) int { return cmp.Compare(a.number().id, b.number().id) })
	for i, element := range elements {
		switch n := element.number(); {
		case n.id < i:
			return source.Errorf(n.line, "the <%s> of line %d also has id %d", name, elements[i-1].number().line, n.id)
		case n.id > i:
			return source.Errorf(n.line, "there is a <%s> with id %d, but none with id %d", name, n.id, i)
		}
	}
	return nil
}
