package mscclfile

import (
	"math"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/program"
)

// This file notes what the runtimes demand of a file's values. The limits here are the same in all three.
const (
	peersPerChannel = 32
	// elementsPerRank counts the algo, every gpu, and one rank's thread blocks and steps.
	elementsPerRank = 4095
	maxGPUs         = 1024
	warpSize        = 32
)

// readSizes reads the attributes that decide how large the messages are.
func (r *mscclReader) readSizes(e *xmlElement) {
	name, given := e.lookup("proto")
	at := slices.IndexFunc(msccl.Protocols, func(p msccl.Protocol) bool { return words.Fold(string(p)) == words.Fold(name) })
	if at >= 0 {
		r.file.Protocol = msccl.Protocols[at]
	}
	if given && (at < 0 || name != string(r.file.Protocol)) {
		e.obstaclef(everyRuntime, "proto is %.40q, not exactly Simple, LL or LL128", name)
	}
	r.file.MinBytes, _ = e.hint("minBytes")
	maxBytes, given := e.hint("maxBytes")
	if given {
		r.file.MaxBytes = &maxBytes
	} else {
		maxBytes = msccl.MicrosoftMaxBytes
	}
	if r.file.MinBytes < 0 || r.file.MinBytes > maxBytes {
		e.obstaclef(onlyMicrosoft, "minBytes is %d, but must be from 0 to maxBytes, %d", r.file.MinBytes, maxBytes)
	}
}

// hint returns an optional number. One that cannot be read counts as 0, which sets no limit.
func (e *xmlElement) hint(name string) (n int64, given bool) {
	text, given := e.lookup(name)
	if !given {
		return 0, false
	}
	n, err := files.ParseWhole(text)
	read, whole := readAsC(text)
	switch {
	case whole:
		return read, true
	case err != nil || n != read:
		e.obstaclef(everyRuntime, "%s is %.40q, which is read as %d", name, text, read)
	}
	return n, true
}

func (r *mscclReader) limitAlgo(e *xmlElement) {
	switch e.word("coll") {
	case "reduce_scatter":
		e.obstaclef(rcclAndAzure, `coll must be spelt "reducescatter"`)
	case "reducescatter":
		e.obstaclef(onlyMicrosoft, `coll must be spelt "reduce_scatter"`)
	}
	if threads, _ := e.hint("nthreads"); threads%warpSize != 0 {
		e.obstaclef(onlyMicrosoft, "nthreads is %d, which is no multiple of %d", threads, warpSize)
	}
	e.atMost(everyRuntime, "ngpus", r.call.Members.Len(), maxGPUs)
	for _, runtime := range rcclAndAzure {
		e.atMost([]*msccl.Runtime{runtime}, "nchannels", r.channels, runtime.Channels)
	}
}

func (r *mscclReader) limitGPU(e *xmlElement, gpu *mscclGPU) {
	for buffer, want := range []int{program.Input: r.call.InputLen(0), program.Output: r.call.OutputLen(0)} {
		if size := gpu.chunks[buffer]; size != 0 && size != want {
			e.obstaclef(onlyMicrosoft, "%s is %d, but the %v of this %s has %s",
				mscclSizes[buffer], size, program.Buffer(buffer), r.call.Op, words.Count(want, "chunk"))
		}
	}
}

func (r *mscclReader) limitThreadBlock(e *xmlElement, gpu *mscclGPU, block *mscclBlock) {
	for _, runtime := range everyRuntime {
		e.atMost([]*msccl.Runtime{runtime}, "the id of a <tb>", block.id, runtime.ThreadBlocks-1)
		e.atMost([]*msccl.Runtime{runtime}, "chan", block.channel, runtime.Channels-1)
	}
	for _, end := range []mscclEnd{{"send", block.send, block.channel}, {"recv", block.receive, block.channel}} {
		if end.peer == mscclNone {
			continue
		}
		end.peer = mscclNone
		gpu.peers[end]++
		e.atMost(everyRuntime, "the number of "+end.attribute+" peers on one channel", gpu.peers[end], peersPerChannel)
	}
	r.countElement(e, gpu)
}

func (r *mscclReader) countElement(e *xmlElement, gpu *mscclGPU) {
	gpu.elements++
	e.atMost(everyRuntime, "the number of elements that one rank reads", 1+r.call.Members.Len()+gpu.elements, elementsPerRank)
}

func (r *mscclReader) limitStep(e *xmlElement, gpu *mscclGPU, index int, step *program.Step) {
	for i, runtime := range everyRuntime {
		e.atMost(everyRuntime[i:i+1], "s", index, runtime.Steps-1)
	}
	e.atMost(everyRuntime, "cnt", int(step.Count), msccl.MaxCount)
	if step.After != nil { // it is kept in 8 bits
		e.atMost(everyRuntime, "depid", int(step.After[0].Thread), math.MaxInt8)
	}
	if step.Kind.Reads() {
		gpu.limitOffset(e, "srcoff", step.Src, step.Kind)
	}
	if step.Kind.Writes() {
		gpu.limitOffset(e, "dstoff", step.Dst, step.Kind)
	}
	r.countElement(e, gpu)
}

func (gpu *mscclGPU) limitOffset(e *xmlElement, attribute string, slot program.Slot, kind program.Kind) {
	e.atMost(everyRuntime, attribute, int(slot.Offset), math.MaxInt16) // it is kept in 16 bits
	if kind == program.ReceiveCombine {
		return // the one type whose offsets the parsers do not check
	}
	if size := gpu.chunks[slot.Buffer]; slot.Offset < mscclNone || int(slot.Offset) >= size {
		e.obstaclef(everyRuntime, "%s is %d, but %s is %d", attribute, slot.Offset, mscclSizes[slot.Buffer], size)
	}
}

func (e *xmlElement) atMost(runtimes []*msccl.Runtime, what string, n, limit int) {
	if n > limit {
		e.obstacles.add(runtimes, e.line, what+" is past the limit of "+strconv.Itoa(limit))
	}
}
