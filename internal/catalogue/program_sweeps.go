package catalogue

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	maxStandardRanks = 33
	// Up to this many ranks, every root and every variant is tried.
	maxVariedRanks = 9
)

func programSweeps() []sweep.Sweep {
	bound := fmt.Sprintf("1 to %d ranks; up to %d also every root, in place, and with uneven counts",
		maxStandardRanks, maxVariedRanks)
	return []sweep.Sweep{
		standardLaws().Exhaustive("the standard algorithms", bound, maxStandardRanks,
			func(unit int) iter.Seq[StandardCase] { return slices.Values(standardCases(unit + 1)) }),
		loweringLaws().Sampled("schedules as programs, up to 64 members", 200, gen.Casts(64)),
	}
}

// StandardCase is one standard algorithm on one call.
type StandardCase struct {
	Algorithm string     `json:"algorithm"`
	Op        model.Op   `json:"op"`
	Ranks     int        `json:"ranks"`
	Root      model.Rank `json:"root,omitempty"`
	InPlace   bool       `json:"in_place,omitempty"`
	// Uneven gives blocks of 0, 1 and 2 chunks in turn, or else a count that the ranks do not divide.
	Uneven bool `json:"uneven,omitempty"`
}

// standardCases lists the cases that are swept on a number of ranks.
func standardCases(ranks int) (cases []StandardCase) {
	for _, a := range program.Algorithms() {
		if a.PowerOfTwo && ranks&(ranks-1) != 0 {
			continue
		}
		c := StandardCase{Algorithm: a.Name, Op: a.Op, Ranks: ranks}
		if ranks > maxVariedRanks {
			cases = append(cases, c)
			continue
		}
		for ; c.Root == 0 || a.Op.Rooted() && int(c.Root) < ranks; c.Root++ {
			for variant := range 4 {
				c.InPlace, c.Uneven = variant&1 != 0, variant&2 != 0
				if !c.InPlace || !c.Uneven || !a.Op.Pairwise() {
					cases = append(cases, c)
				}
			}
		}
	}
	return cases
}

// Validate refuses a case that the algorithm is not defined for.
func (c StandardCase) Validate() error {
	_, _, err := c.Program()
	return err
}

// Program writes the case's program, with the arguments that each rank would pass.
func (c StandardCase) Program() (*program.Program, program.Algorithm, error) {
	a, err := program.FindAlgorithm(c.Algorithm, c.Op)
	members, membersErr := model.RowMajor(c.Ranks)
	err = errors.Join(err, membersErr)
	if err != nil {
		return nil, a, err
	}
	if c.Ranks > 256 {
		return nil, a, errors.New("a case has at most 256 ranks; `tilecheck program` writes larger ones")
	}
	p, err := a.Program(c.call(a, members))
	if err != nil {
		return nil, a, err
	}
	if c.InPlace {
		p.SetInPlace()
	}
	for member := range p.Ranks {
		p.Ranks[member].Arguments = []model.Arguments{argumentsAt(p.Calls[0], model.Index(member))}
	}
	return p, a, nil
}

func (c StandardCase) call(a program.Algorithm, members model.Members) model.Call {
	call := model.Call{Op: a.Op, Members: members, Root: c.Root, Count: 1}
	uneven := func(shift int) []int {
		counts := make([]int, c.Ranks)
		for i := range counts {
			counts[i] = (i + shift) % 3
		}
		return counts
	}
	switch {
	case c.Uneven && a.Variable && a.Op.Blocked():
		call.Counts = uneven(2)
	case c.Uneven && a.Variable:
		for from := range c.Ranks {
			call.Matrix = append(call.Matrix, uneven(2*from+1))
		}
	case c.Uneven:
		call.Count = c.Ranks + 1
	case a.Op == model.AllReduce:
		call.Count = c.Ranks
	}
	return call
}

// argumentsAt is what a member rightly passes to a call.
func argumentsAt(call model.Call, member model.Index) model.Arguments {
	side := func(amount func(peer model.Index) int) (s model.Side) {
		s.Type = model.ElementType{Name: "float32", Width: 4, Order: "little"}
		offset := int64(0)
		for peer := range model.Index(call.Members.Len()) {
			s.Counts, s.Offsets = append(s.Counts, int64(amount(peer))), append(s.Offsets, offset)
			offset += int64(amount(peer))
		}
		return s
	}
	a := model.Arguments{Op: call.Op, Members: call.Members, Root: call.Root, IndexBits: 32}
	a.Send = side(call.Block)
	if !call.Op.Pairwise() {
		a.Receive = a.Send
		return a
	}
	a.Send = side(func(peer model.Index) int { return call.Amount(member, peer) })
	a.Receive = side(func(peer model.Index) int { return call.Amount(peer, member) })
	return a
}

func lawsOfFamilies(families ...string) []spec.Law {
	return slices.DeleteFunc(spec.Laws(), func(law spec.Law) bool { return !slices.Contains(families, law.Family()) })
}

// judgeProgram turns a refusal into a finding, since the programs swept here must all run.
func judgeProgram(p *program.Program, err error, operator spec.Operator) spec.Findings {
	var report programs.ProgramReport
	if err == nil {
		report, err = programs.Run(context.Background(), p, programs.Assumptions{Operator: operator})
	}
	if err != nil {
		return spec.Found(spec.DataResult, "refused", "the program is refused: %v", err)
	}
	return report.Findings
}

// standardLaws holds a standard algorithm to every law of calls, programs and data: with floating-point
// numbers, and with an operator that does not commute if it claims rank order.
func standardLaws() sweep.Property[StandardCase] {
	return sweep.Property[StandardCase]{
		Laws: lawsOfFamilies("call", "program", "data"),
		Check: func(c StandardCase) spec.Findings {
			p, a, err := c.Program()
			findings := judgeProgram(p, err, spec.Float)
			if a.RankOrder && len(findings) == 0 {
				return judgeProgram(p, err, spec.Ordered)
			}
			return findings
		},
		Describe: func(c StandardCase) string { return fmt.Sprintf("%s %s on %d ranks", c.Algorithm, c.Op, c.Ranks) },
	}
}

// loweringLaws runs a plan's schedule as a program, for each collective that a tree can carry.
func loweringLaws() sweep.Property[gen.Cast] {
	casts := CastLaws()
	return sweep.Property[gen.Cast]{
		Laws: slices.DeleteFunc(lawsOfFamilies("program", "data"), func(law spec.Law) bool {
			return law == spec.ProgramLengthsFirst || law == spec.DataOrder
		}),
		Check: checkLowered, Smaller: casts.Smaller, Describe: casts.Describe,
	}
}

func checkLowered(c gen.Cast) (findings spec.Findings) {
	outward, err := c.Plan().Schedule()
	if err != nil {
		return judgeProgram(nil, err, spec.Float)
	}
	if outward.LiveCount() == 0 {
		return nil
	}
	for _, op := range []model.Op{model.Broadcast, model.Scatter, model.AllReduce} {
		outward.Op = op
		schedules := []model.Schedule{outward, outward.Reverse()}
		if op == model.AllReduce {
			schedules = schedules[:1]
		}
		for _, s := range schedules {
			p, err := program.Lower(s, program.Lowering{})
			findings = append(findings, judgeProgram(p, err, spec.Float)...)
		}
	}
	return findings
}
