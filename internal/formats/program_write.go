package formats

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// WriteProgram writes a valid program's calls and steps as a program file, one step to a line.
// The writer should be one that remembers a failure, as [Buffered] gives.
func WriteProgram(w io.Writer, p *program.Program) error {
	name, err := json.Marshal(p.Name)
	fmt.Fprintf(w, `{"format": %q, "name": %s, `, programFormat, name)
	if len(p.Calls) == 1 {
		fmt.Fprint(w, callText(p.Calls[0]))
	} else {
		fmt.Fprintf(w, `"calls": %s`, listText(p.Calls, func(call model.Call) string { return "{" + callText(call) + "}" }))
	}
	fmt.Fprint(w, `, "programs": [`)
	for i, process := range p.Ranks {
		fmt.Fprintf(w, "%s\n {\"rank\": %d, ", separator(i), process.Rank)
		if process.Scratch > 0 || process.ScratchUsed() > 0 {
			fmt.Fprintf(w, `"scratch": %d, `, process.Scratch)
		}
		if process.InPlace {
			fmt.Fprintf(w, `"in_place_at": %d, `, process.Shift)
		}
		if len(process.Threads) == 1 {
			fmt.Fprint(w, `"steps": `)
			writeThread(w, p, process.Threads[0])
			fmt.Fprint(w, "}")
			continue
		}
		fmt.Fprint(w, `"threads": [`)
		for t, thread := range process.Threads {
			fmt.Fprint(w, separator(t))
			writeThread(w, p, thread)
		}
		fmt.Fprint(w, "]}")
	}
	fmt.Fprint(w, "\n]}\n")
	return err
}

func separator(position int) string { return ","[:min(position, 1)] }

func listText[T any](items []T, text func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = text(item)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

func numbersText[N ~int | ~int64](numbers []N) string {
	return listText(numbers, func(n N) string { return fmt.Sprint(n) })
}

func callText(call model.Call) string {
	ranks := slices.Collect(model.Group{Members: call.Members}.Live())
	members := numbersText(ranks)
	if slices.IsSorted(ranks) && int(ranks[len(ranks)-1]) == len(ranks)-1 {
		members = fmt.Sprint(len(ranks))
	}
	text := fmt.Sprintf(`"op": %q, "ranks": %s`, call.Op, members)
	if call.Op.Rooted() {
		text += fmt.Sprintf(`, "root": %d`, call.Root)
	}
	switch {
	case call.Counts != nil:
		text += `, "counts": ` + numbersText(call.Counts)
	case call.Matrix != nil:
		text += `, "counts": ` + listText(call.Matrix, numbersText)
	default:
		text += fmt.Sprintf(`, "count": %d`, call.Count)
	}
	if call.Whole {
		text += `, "whole": true`
	}
	if len(call.Padding) > 0 {
		text += `, "padding": ` + listText(call.Padding, func(e model.Element) string { return fmt.Sprintf("[%d, %d]", e.Rank, e.Slot) })
	}
	return text
}

func writeThread(w io.Writer, p *program.Program, thread program.Thread) {
	fmt.Fprint(w, "[")
	key := func(present bool, format string, args ...any) {
		if present {
			fmt.Fprintf(w, ", "+format, args...)
		}
	}
	for i, step := range thread {
		fmt.Fprintf(w, "%s\n  {\"do\": %q", separator(i), step.Kind)
		key(step.Kind.Receives() && step.From == program.Any, `"from": "any"`)
		if step.Kind.Receives() && step.From != program.Any {
			key(true, `"from": %d`, p.Ranks[step.From].Rank)
		}
		if step.Kind.Sends() {
			key(true, `"to": %d`, p.Ranks[step.To].Rank)
		}
		key(step.Kind.Reads(), `"src": "%v[%d]"`, step.Src.Buffer, step.Src.Offset)
		key(step.Kind.Writes(), `"dst": "%v[%d]"`, step.Dst.Buffer, step.Dst.Offset)
		key(step.Count != 1 && step.Kind != program.Nop, `"count": %d`, step.Count)
		key(step.Swap && step.Kind.Combines(), `"swap": true`)
		key(step.Lend, `"lend": true`)
		key(step.Tag != 0, `"tag": %d`, step.Tag)
		key(step.Channel != 0, `"channel": %d`, step.Channel)
		key(step.Call != 0, `"call": %d`, step.Call)
		key(step.Unpublished, `"published": false`)
		key(len(step.After) > 0, `"after": %s`, listText(step.After, func(on program.Place) string {
			return fmt.Sprintf("[%d, %d]", on.Thread, on.Step)
		}))
		fmt.Fprint(w, "}")
	}
	fmt.Fprint(w, "]")
}
