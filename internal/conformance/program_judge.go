package conformance

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/programs"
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
	undecided := func(law spec.Law) bool { return !slices.Contains(held, law) }
	settled := func(f spec.Finding) bool { return !undecided(f.Law) && !slices.ContainsFunc(f.Breaks, undecided) }
	return slices.DeleteFunc(open, settled)
}
