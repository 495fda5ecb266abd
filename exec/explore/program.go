package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/exec/explore/internal/threads"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// Program is the model of a program's threads.
type Program struct{ Program *program.Program }

func (p Program) prepare(o Options) (subject, error) {
	return (&programModel{Program: p.Program}).prepare(o)
}

// Schedule is the model of the plain protocol: each rank receives and sends as a schedule says.
type Schedule struct {
	Schedule model.Schedule
	Lowering program.Lowering
	// Untagged leaves the round out of messages, so that a receive can take one from another round.
	Untagged bool
}

func (s Schedule) prepare(o Options) (subject, error) {
	p, err := program.Lower(s.Schedule, s.Lowering)
	if err != nil {
		return subject{}, err
	}
	for _, step := range p.Steps {
		if s.Untagged {
			step.Tag %= 2 // all that is left is the direction
		}
	}
	prepared, err := (&programModel{Program: p, deliverOnce: true}).prepare(o)
	prepared.bound += ", " + words.Count(len(p.Calls), "round")
	if len(p.Calls) > 1 && s.Untagged {
		prepared.bound += " without tags"
	} else if len(p.Calls) > 1 {
		prepared.bound += " told apart by tags"
	}
	if receivesFromAny(p) {
		prepared.bound += ", values taken as they arrive"
	}
	return prepared, err
}

// threadsPerMove is how many threads of a rank make each move as costly as one more move of a plain program.
const threadsPerMove = 8

type programModel struct {
	*program.Program
	deliverOnce bool
	// checked is what the data checker's single run found, once it has been asked.
	checked *spec.Findings
}

func (p *programModel) prepare(o Options) (subject, error) {
	if p.Program == nil {
		return subject{}, errors.New("there is no program")
	}
	if o.EarlyTimeouts > 0 {
		return subject{}, errors.New("only the reliable protocol has timeouts")
	}
	layout, err := p.Layout()
	if err != nil {
		return subject{}, err
	}
	p.Program, err = programs.WithEntries(p.Program)
	if err != nil {
		return subject{}, err
	}
	s := subject{bound: words.Count(len(p.Ranks), "rank"), relaxes: receivesFromAny(p.Program) && !o.hasFaults()}
	for _, process := range p.Ranks {
		s.moveCost = max(s.moveCost, int64(len(process.Threads)/threadsPerMove))
	}
	var fixed []spec.Law
	for _, law := range programs.Laws(p.Program, o.Operator) {
		if law.Family() == "call" || law == spec.ProgramBounds || law == spec.ProgramLengthsFirst {
			fixed = append(fixed, law)
		} else {
			s.laws = append(s.laws, law)
		}
	}
	s.laws = append(s.laws, spec.ExploreAtMostOnce)
	if slices.ContainsFunc(p.Calls, func(call model.Call) bool { return call.Op.Combines() }) {
		s.bound += fmt.Sprintf(", %v operator", o.Operator)
		if o.Operator == spec.Float {
			s.laws = append(s.laws, spec.ExploreOneResult)
		}
	}
	s.fixed = func(ctx context.Context) []spec.Result {
		findings := programs.InBounds(p.Program, layout)
		if len(fixed) > 1 {
			findings = p.check(ctx, o)
		}
		results := findings.Results(fixed, spec.Result{Evidence: spec.Observed, Cases: 1})
		if at := slices.Index(fixed, spec.ProgramLengthsFirst); at >= 0 {
			p.qualifyLengthsFirst(&results[at], o)
		}
		return results
	}
	s.system = p.system
	return s, nil
}

// qualifyLengthsFirst keeps the data checker's one run, on faultless FIFO links, from speaking for other runs.
func (p *programModel) qualifyLengthsFirst(result *spec.Result, o Options) {
	reorders := o.Network == Unordered || o.Drops > 0 || o.Duplicates > 0
	var why string
	switch {
	case slices.ContainsFunc(result.Findings, func(f spec.Finding) bool { return f.Kind == "many-matches" }):
		why = "timing decides which send a receive matches"
	case result.Verdict != spec.Holds:
		return
	case reorders && canOvertake(p.Program):
		why = "this network lets a message take the place of another with the same tag"
	case o.Duplicates > 0 && receivesFromAny(p.Program):
		why = "a receive from any rank can take a duplicate"
	default:
		return
	}
	result.Verdict, result.Findings = spec.Inconclusive, nil
	result.Message = "this law is judged on one run, which does not decide it here: " + why
}

func (p *programModel) system(ctx context.Context, o Options) (search.System, error) {
	config := threads.Config{
		Program: p.Program, Operator: o.Operator, Network: search.Network(o.network()), Buffer: threads.Unbounded,
		Faults: o.faults(), DeliverOnce: p.deliverOnce, Merge: o.uses(Merge), Fold: o.uses(Fold),
	}
	if buffer := o.buffer(); buffer != nil {
		config.Buffer = *buffer
	}
	// Receives that add straight into one place are left to the fold, which needs no run of the data checker.
	config.ScratchVaries = hasStep(p.Program, func(step *program.Step) bool {
		return step.Kind == program.Receive && step.From == program.Any
	}) && p.oneRunDecides(ctx, o)
	config.OneRun = o.uses(OneRun) && (config.ScratchVaries || sharesMemory(p.Program) && p.oneRunDecides(ctx, o))
	return threads.New(config)
}

// oneRunDecides reports whether the matches are fixed and there is no race. The data checker says that it
// cannot tell when timing picks a match, and a finding about data does not depend on timing.
func (p *programModel) oneRunDecides(ctx context.Context, o Options) bool {
	if o.hasFaults() || o.Network == Unordered && canOvertake(p.Program) {
		return false
	}
	varies := func(f spec.Finding) bool { return f.Unsure || f.Law.Family() != "data" }
	if !receivesFromAny(p.Program) {
		return !slices.ContainsFunc(p.check(ctx, o), varies)
	}
	// The data checker does not mind the order of a floating-point sum, which here is a second result.
	if o.Operator == spec.Float {
		ordered, _ := programs.Run(ctx, p.Program, programs.Assumptions{Operator: spec.Ordered, Buffer: o.buffer()})
		return !slices.ContainsFunc(ordered.Findings, varies)
	}
	return !slices.ContainsFunc(p.check(ctx, o), varies)
}

// canOvertake reports whether two messages have the same ends, channel and tag.
func canOvertake(p *program.Program) bool {
	sent := map[[4]int]bool{}
	for id, step := range p.Steps {
		if envelope := [4]int{int(id.Rank), int(step.To), int(step.Channel), int(step.Tag)}; step.Kind.Sends() {
			if sent[envelope] {
				return true
			}
			sent[envelope] = true
		}
	}
	return false
}

func (p *programModel) check(ctx context.Context, o Options) spec.Findings {
	if p.checked == nil {
		// The program is valid and the buffer is not negative, so there is no error.
		report, _ := programs.Run(ctx, p.Program, programs.Assumptions{Operator: o.Operator, Buffer: o.buffer()})
		p.checked = &report.Findings
	}
	return *p.checked
}

func hasStep(p *program.Program, such func(*program.Step) bool) bool {
	for _, step := range p.Steps {
		if such(step) {
			return true
		}
	}
	return false
}

func receivesFromAny(p *program.Program) bool {
	return hasStep(p, func(step *program.Step) bool { return step.Kind.Receives() && step.From == program.Any })
}

// sharesMemory reports whether two threads can touch one chunk. If not, the partial-order reduction
// comes down to one run by itself, and the data checker need not be asked.
func sharesMemory(p *program.Program) bool {
	return slices.ContainsFunc(p.Ranks, func(rank program.Process) bool { return len(rank.Threads) > 1 }) ||
		hasStep(p, func(step *program.Step) bool { return step.Lend || step.Kind.OneSided() })
}
