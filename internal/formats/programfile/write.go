package programfile

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// writtenCall, writtenRank and writtenStep are the keys that a file gets. Defaults are left out.
type writtenCall struct {
	Op model.Op `json:"op"`
	// Ranks is a count or a list, and Counts a list or a list of rows.
	Ranks   any         `json:"ranks"`
	Root    *model.Rank `json:"root,omitzero"`
	Counts  any         `json:"counts,omitzero"`
	Count   *int        `json:"count,omitzero"`
	Whole   bool        `json:"whole,omitzero"`
	Padding [][2]int    `json:"padding,omitzero"`
	Expect  [][]*string `json:"expect,omitzero"`
}

type writtenRank struct {
	Rank      model.Rank `json:"rank"`
	Scratch   *int       `json:"scratch,omitzero"`
	InPlaceAt *int       `json:"in_place_at,omitzero"`
}

type writtenStep struct {
	Do string `json:"do"`
	// From is a rank or "any". Src and Dst are a chunk or a list of chunks.
	From      any             `json:"from,omitzero"`
	To        *model.Rank     `json:"to,omitzero"`
	Src       any             `json:"src,omitzero"`
	Dst       any             `json:"dst,omitzero"`
	Count     *int32          `json:"count,omitzero"`
	Swap      bool            `json:"swap,omitzero"`
	Lend      bool            `json:"lend,omitzero"`
	Tag       program.Tag     `json:"tag,omitzero"`
	Channel   program.Channel `json:"channel,omitzero"`
	Call      int32           `json:"call,omitzero"`
	Published *bool           `json:"published,omitzero"`
	After     [][2]int32      `json:"after,omitzero"`
	*writtenDetail
}

// Write writes a valid program's calls and steps as a program file, one step to a line, so that a finding's
// line is a step. The writer should be one that remembers a failure, as [files.Buffered] gives.
func Write(w io.Writer, p *program.Program) error {
	top := struct {
		Format string `json:"format"`
		Name   string `json:"name"`
		*writtenCall
		Calls       []writtenCall `json:"calls,omitzero"`
		ChunkBytes  int64         `json:"chunk_bytes,omitzero"`
		MessageBits int           `json:"message_bits,omitzero"`
	}{Format: programFormat, Name: p.Name, ChunkBytes: p.ChunkBytes, MessageBits: p.MessageBits}
	for _, call := range p.Calls {
		top.Calls = append(top.Calls, callKeysOf(call))
	}
	if len(top.Calls) == 1 {
		top.writtenCall = &top.Calls[0]
		top.Calls = nil
	}
	fmt.Fprintf(w, `%s, "programs": `, unclosed(top))
	writeList(w, p.Ranks, func(process program.Process) { writeRank(w, p, process) }, "\n]")
	_, err := fmt.Fprintln(w, "}")
	return err
}

func writeRank(w io.Writer, p *program.Program, process program.Process) {
	keys := writtenRank{Rank: process.Rank}
	if process.Scratch > 0 || process.ScratchUsed() > 0 {
		keys.Scratch = &process.Scratch
	}
	if process.InPlace {
		keys.InPlaceAt = &process.Shift
	}
	writeThread := func(thread program.Thread) {
		writeList(w, thread, func(step program.Step) { fmt.Fprintf(w, "\n  %s", oneLine(stepKeysOf(p, step))) }, "]")
	}
	if len(process.Threads) == 1 {
		fmt.Fprintf(w, "\n %s, \"steps\": ", unclosed(keys))
		writeThread(process.Threads[0])
	} else {
		fmt.Fprintf(w, "\n %s, \"threads\": ", unclosed(keys))
		writeList(w, process.Threads, writeThread, "]")
	}
	fmt.Fprint(w, "}")
}

// writeList streams a list, since a program may have millions of steps.
func writeList[T any](w io.Writer, items []T, write func(T), end string) {
	fmt.Fprint(w, "[")
	for i, item := range items {
		if i > 0 {
			fmt.Fprint(w, ",")
		}
		write(item)
	}
	fmt.Fprint(w, end)
}

var spaced = json.JoinOptions(jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true), jsontext.AllowInvalidUTF8(true))

func oneLine(keys any) []byte {
	text, _ := json.Marshal(keys, spaced) // the types above always have a JSON form
	return text
}

// unclosed is an object without its closing brace, for more keys to follow.
func unclosed(keys any) []byte { return bytes.TrimSuffix(oneLine(keys), []byte("}")) }

func callKeysOf(call model.Call) writtenCall {
	ranks := slices.Collect(model.Group{Members: call.Members}.Live())
	keys := writtenCall{Op: call.Op, Ranks: ranks, Whole: call.Whole, Expect: expectText(call.Expect)}
	if slices.IsSorted(ranks) && int(ranks[len(ranks)-1]) == len(ranks)-1 {
		keys.Ranks = len(ranks)
	}
	if call.Op.Rooted() {
		keys.Root = &call.Root
	}
	switch {
	case call.Counts != nil:
		keys.Counts = call.Counts
	case call.Matrix != nil:
		keys.Counts = call.Matrix
	default:
		keys.Count = &call.Count
	}
	for _, element := range call.Padding {
		keys.Padding = append(keys.Padding, [2]int{int(element.Rank), element.Slot})
	}
	return keys
}

func stepKeysOf(p *program.Program, step program.Step) writtenStep {
	keys := writtenStep{
		Do: step.Kind.String(), Swap: step.Swap && step.Kind.Combines(), Lend: step.Lend,
		Tag: step.Tag, Channel: step.Channel, Call: step.Call,
	}
	var detail program.Detail
	if step.Detail != nil {
		detail = *step.Detail
		keys.writtenDetail = detailKeysOf(step.Detail)
	}
	if step.Kind.HasFrom() {
		keys.From = "any"
		if step.From != program.Any {
			keys.From = p.Ranks[step.From].Rank
		}
	}
	if step.Kind.HasTo() && step.To != program.Any {
		keys.To = &p.Ranks[step.To].Rank
	}
	if step.Kind.Reads() {
		keys.Src = slotsText(step.Src, detail.Srcs)
	}
	if step.Kind.Writes() {
		keys.Dst = slotsText(step.Dst, detail.Dsts)
	}
	if step.Count != 1 && (step.Kind.Reads() || step.Kind.Writes()) {
		keys.Count = &step.Count
	}
	if step.Unpublished {
		keys.Published = new(false)
	}
	for _, on := range step.After {
		keys.After = append(keys.After, [2]int32{on.Thread, on.Step})
	}
	return keys
}

func slotText(slot program.Slot) string { return fmt.Sprintf("%v[%d]", slot.Buffer, slot.Offset) }
