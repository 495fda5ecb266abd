package commands

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// maxDrawnSteps is how much of a program's run a figure holds.
const maxDrawnSteps = 40

// programFigure draws a run of a program that ends in the first finding. It is nil if there is none to
// draw, or if a step receives from any rank, since the checker's run may have been another.
func programFigure(ctx context.Context, p *program.Program, findings spec.Findings) *spec.Figure {
	if len(findings) == 0 || len(findings[0].Ranks) == 0 {
		return nil
	}
	finding, run := findings[0], walkProgram(ctx, p)
	if run == nil {
		return nil
	}
	var moments []spec.Moment
	for _, at := range run.leadingTo(finding) {
		id := run.steps[at].id
		moment := spec.Moment{
			Rank: p.Ranks[id.Rank].Rank, Label: p.Where(id) + " " + deed(p, p.Step(id)), Fault: names(finding, p.Where(id)),
		}
		if step := p.Step(id); step.Kind.Sends() {
			moment.To = new(p.Ranks[step.To].Rank)
		}
		moments = append(moments, moment)
	}
	return &spec.Figure{Sequence: append(moments, spec.Moment{Rank: finding.Ranks[0], Label: finding.Message, Fault: true})}
}

// names reports whether a finding mentions a step, and not just one whose number starts alike.
func names(finding spec.Finding, step string) bool {
	return slices.ContainsFunc(strings.Split(finding.Message, step)[1:], func(after string) bool {
		return after == "" || after[0] < '0' || after[0] > '9'
	})
}

// deed says what a step does.
func deed(p *program.Program, step *program.Step) string {
	chunks := func(first program.Slot) string {
		if step.Count == 1 {
			return first.String()
		}
		return fmt.Sprintf("%d chunks at %v", step.Count, first)
	}
	src, dst := chunks(step.Src), chunks(step.Dst)
	var from, to model.Rank
	if step.Kind.Receives() {
		from = p.Ranks[step.From].Rank
	}
	if step.Kind.Sends() {
		to = p.Ranks[step.To].Rank
	}
	switch step.Kind {
	case program.Send:
		if step.Lend {
			return fmt.Sprintf("lends %s to rank %d", src, to)
		}
		return fmt.Sprintf("sends %s to rank %d", src, to)
	case program.Receive:
		return fmt.Sprintf("receives from rank %d into %s", from, dst)
	case program.Copy:
		return fmt.Sprintf("copies %s to %v", src, step.Dst)
	case program.Combine:
		return fmt.Sprintf("combines %s into %v", src, step.Dst)
	case program.Clear:
		return "clears " + dst
	case program.ReceiveSend:
		return fmt.Sprintf("receives from rank %d into %s, and sends it to rank %d", from, dst, to)
	case program.ReceiveCombine:
		return fmt.Sprintf("combines rank %d's message with %s into %v", from, src, step.Dst)
	case program.ReceiveCombineSend:
		return fmt.Sprintf("combines rank %d's message with %s into %v, and sends it to rank %d", from, src, step.Dst, to)
	case program.ReceiveCombineForward:
		return fmt.Sprintf("combines rank %d's message with %s, and sends it to rank %d", from, src, to)
	}
	return "waits"
}

// leadingTo lists the places of the steps to draw, in order: all of a short run, or else the nearest
// of those that come before the steps that a finding names, or before the end of its first rank.
func (w *programWalk) leadingTo(finding spec.Finding) []int {
	var chosen []int
	add := func(places ...int) {
		for _, at := range places {
			if len(chosen) < maxDrawnSteps && !slices.Contains(chosen, at) {
				chosen = append(chosen, at)
			}
		}
	}
	var last []int
	for at, step := range w.steps {
		rank := w.program.Ranks[step.id.Rank].Rank
		if len(w.steps) <= maxDrawnSteps || slices.Contains(finding.Ranks, rank) && names(finding, w.program.Where(step.id)) {
			add(at)
		}
		if rank == finding.Ranks[0] {
			last = append(last[:0], at)
		}
	}
	if len(chosen) == 0 {
		add(last...)
	}
	for i := 0; i < len(chosen); i++ {
		add(w.causes(chosen[i])...)
	}
	slices.Sort(chosen)
	return chosen
}
