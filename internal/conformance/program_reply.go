package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// readProgram reads a reply as the program file that has the request's call. So the reply cannot pass by
// solving an easier problem: of the call, it may choose only the count.
func readProgram(r Request, reply *adapter.Reply) *program.Program {
	call := must(r.Call())
	refuseAnotherCall(r, call, reply)
	head := struct {
		Op      model.Op        `json:"op"`
		Ranks   int             `json:"ranks"`
		Root    model.Rank      `json:"root"`
		Count   *int            `json:"count,omitempty"`
		Counts  json.RawMessage `json:"counts,omitempty"`
		InPlace bool            `json:"in_place"`
	}{call.Op, *r.Ranks, call.Root, r.Count, r.Counts, *r.InPlace}
	if v := reply.Get("count"); v.Given() {
		head.Count = new(reply.Whole(v))
		if r.Counts != nil {
			reply.Complain(v, `nothing, since the request has "counts",`)
		} else if *head.Count < 1 {
			reply.Complain(v, "a count of at least 1")
		}
	}
	steps := reply.Get("programs")
	if steps.Text.Kind() != '[' {
		reply.Complain(steps, "a list")
	}
	if reply.Err != nil {
		return nil
	}
	text := fmt.Appendf(bytes.TrimSuffix(check.JSON(head), []byte("}")), `,"programs":%s}`, []byte(steps.Text))
	p, err := programfile.Read(files.Source{Name: "programs", Text: text})
	if err != nil {
		reply.Err = errors.New(strings.Replace(err.Error(), ": line 1", "", 1)) // a reply has only one line, so none is named
		return nil
	}
	for _, step := range p.Steps {
		step.Line = 0
	}
	reply.Err = refuseOtherRanks(p, *r.InPlace)
	return p
}

// refuseAnotherCall lets a reply repeat the keys of the call, as a program file has them, but not change them.
func refuseAnotherCall(r Request, call model.Call, reply *adapter.Reply) {
	same := map[string]func(adapter.Value) bool{
		"op": func(v adapter.Value) bool {
			op, err := model.ParseCollective(reply.Text(v))
			return err == nil && op == call.Op
		},
		"ranks":    func(v adapter.Value) bool { return reply.Whole(v) == *r.Ranks },
		"root":     func(v adapter.Value) bool { return reply.Rank(v) == call.Root || !call.Op.Rooted() },
		"in_place": func(v adapter.Value) bool { return string(v.Text) == fmt.Sprint(*r.InPlace) },
		"counts": func(v adapter.Value) bool {
			return bytes.Equal(check.JSON(json.RawMessage(v.Text)), check.JSON(r.Counts))
		},
	}
	for _, key := range sortedKeys(same) {
		if v := reply.Get(key); v.Given() && !same[key](v) {
			reply.Complain(v, "the request's own")
		}
	}
	for _, key := range []string{"calls", "tile", "whole", "padding", "expect"} {
		if v := reply.Get(key); v.Given() {
			reply.Complain(v, "nothing, since the request states the call,")
		}
	}
}

// refuseOtherRanks refuses code for a rank that was not asked for, and buffers that overlap otherwise than asked.
func refuseOtherRanks(p *program.Program, inPlace bool) error {
	stated := slices.Clone(p.Ranks)
	if inPlace {
		p.SetInPlace()
	}
	for i, process := range stated {
		_, isMember := p.Calls[0].Members.IndexOf(process.Rank)
		switch {
		case !isMember && len(process.Threads) > 0:
			return fmt.Errorf("rank %d has a program, but is not one of the request's ranks", process.Rank)
		case process.InPlace && !inPlace, process.Shift != p.Ranks[i].Shift:
			return fmt.Errorf(`rank %d has an "in_place_at" that the request does not ask for`, process.Rank)
		}
	}
	return nil
}
