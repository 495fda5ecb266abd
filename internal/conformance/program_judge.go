package conformance

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// Where timing decides what a program does, its interleavings are searched within these bounds.
const (
	maxSearchedRanks  = 6
	maxSearchedStates = 200_000
)

// lawsOfCollective lists the laws that a program for a collective is held to.
func lawsOfCollective(name string, operator spec.Operator) []spec.Law {
	op := must(model.ParseCollective(name))
	return programs.Laws(&program.Program{Calls: []model.Call{{Op: op}}}, operator)
}

func (a algorithm) laws() []spec.Law {
	var laws []spec.Law
	for _, name := range a.collectives {
		for _, law := range lawsOfCollective(name, a.operator) {
			if !slices.Contains(laws, law) {
				laws = append(laws, law)
			}
		}
	}
	return laws
}

// checksProgram reports whether a law speaks of a request's collective under some operator.
func checksProgram(law spec.Law, r Request) bool {
	return slices.Contains(lawsOfCollective(r.Op, spec.Float), law) || slices.Contains(lawsOfCollective(r.Op, spec.Ordered), law)
}

// bound says how far a verdict on each program goes.
func (a algorithm) bound() string {
	buffer := "any number of messages"
	if a.buffer != unbounded {
		buffer = words.Count(a.buffer, "message")
	}
	return fmt.Sprintf("each on all inputs, operator %v, connections that hold %s, %s", a.operator, buffer, words.Count(a.rounds, "round"))
}

func (j judge) program(r Request, reply *adapter.Reply) spec.Findings {
	findings, _ := j.checkProgram(r, reply)
	return findings
}

// checkProgram also returns a way to picture each violation. A reply that is no program leaves a complaint in it.
func (j judge) checkProgram(r Request, reply *adapter.Reply) (spec.Findings, func(spec.Law) *spec.Figure) {
	p := readProgram(r, reply)
	if reply.Err == nil && j.rounds > 1 {
		p, reply.Err = p.Repeat(j.rounds)
	}
	if reply.Err != nil {
		return nil, nil
	}
	assume := programs.Assumptions{Operator: j.operator}
	if j.buffer != unbounded {
		assume.Buffer = &j.buffer
	}
	var checked check.Outcome
	checked, reply.Err = programs.Check(j.ctx, p, assume)
	findings := checked.Findings
	if findings.Verdict() == spec.Inconclusive && slices.ContainsFunc(findings, programs.TimingDecides) && r.size() <= maxSearchedRanks {
		findings = j.search(p, findings)
	}
	for i, f := range findings {
		if f.Unsure {
			findings[i].Message = fmt.Sprintf("with %s: %s", words.Count(r.size(), "rank"), f.Message)
		}
	}
	return causesFirst(findings), checked.Figure
}

// causesFirst puts a race before the wrong data that it leads to, since a request is reported under its first finding.
func causesFirst(findings spec.Findings) spec.Findings {
	var races, others spec.Findings
	for _, f := range findings {
		if f.Law == spec.ProgramRace {
			races = append(races, f)
		} else {
			others = append(others, f)
		}
	}
	return append(races, others...)
}

// search has the explorer decide the laws that one run left open. If it cannot, they stay open.
func (j judge) search(p *program.Program, open spec.Findings) spec.Findings {
	ctx, giveUp := context.WithCancel(j.ctx)
	defer giveUp()
	options := explore.Options{Operator: j.operator, Buffer: max(j.buffer, 0)}
	options.Progress = func(states int64) {
		if states > maxSearchedStates {
			giveUp()
		}
	}
	if j.buffer == 0 {
		options.Network = explore.Rendezvous
	}
	results, err := explore.Check(ctx, explore.Program{Program: p}, options)
	if err != nil {
		return open
	}
	var violations spec.Findings
	var held []spec.Law
	for _, result := range results {
		switch result.Verdict {
		case spec.Violated:
			violations = append(violations, result.Findings...)
		case spec.Holds:
			held = append(held, result.Law)
		}
	}
	if len(violations) > 0 {
		return violations
	}
	return slices.DeleteFunc(open, func(f spec.Finding) bool {
		return !slices.ContainsFunc(append([]spec.Law{f.Law}, f.Breaks...), func(law spec.Law) bool { return !slices.Contains(held, law) })
	})
}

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

// failingSizes says at which of the sizes that were judged a fault shows.
func (t *tally) failingSizes(f fault) spec.Findings {
	failing, judged := t.failingRanks[f.signature], t.judgedRanks[f.stream]
	if failing == nil || judged == nil {
		return nil
	}
	return spec.Found(f.law, "sizes", "the sizes that fail are %s of %s", sizesText(*failing), sizesText(*judged))
}

// addSizes notes the size of a program request that was judged, and of each way in which it fails.
func (t *tally) addSizes(r Request, ways []signature) {
	addRanks(t.judgedRanks, r.stream(), r.size())
	for _, way := range ways {
		addRanks(t.failingRanks, way, r.size())
	}
}

func addRanks[K comparable](sets map[K]*model.RankSet, key K, ranks int) {
	if sets[key] == nil {
		sets[key] = &model.RankSet{}
	}
	sets[key].Add(model.Rank(ranks))
}

// sizesText is such as "3, 4, 6 to 9 and 12".
func sizesText(sizes model.RankSet) string {
	var parts []string
	for run := range strings.SplitSeq(sizes.String(), ",") {
		parts = append(parts, strings.Replace(run, "-", " to ", 1))
	}
	last := len(parts) - 1
	if last == 0 {
		return parts[0]
	}
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}
