package programs

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// plainRun tries every interleaving of a tiny program.
type plainRun struct {
	p        *program.Program
	capacity int
	seen     map[string]bool
	// endings holds each way to end, as the send that each receive took.
	endings         map[string]map[program.StepID]program.StepID
	stuck, finishes bool
}

type plainState struct {
	done    map[program.StepID]bool
	flying  []program.StepID
	matched map[program.StepID]program.StepID
}

func plainly(p *program.Program, capacity int) *plainRun {
	r := &plainRun{p: p, capacity: capacity, seen: map[string]bool{}, endings: map[string]map[program.StepID]program.StepID{}}
	r.visit(plainState{done: map[program.StepID]bool{}, matched: map[program.StepID]program.StepID{}})
	return r
}

// needs returns the steps that must be done before one starts; a step that is never done stands for "never".
func (r *plainRun) needs(id program.StepID) (before []program.StepID) {
	if id.Step > 0 {
		before = append(before, program.StepID{Rank: id.Rank, Place: program.Place{Thread: id.Thread, Step: id.Step - 1}})
	}
	for _, on := range r.p.Step(id).After {
		if release, ok := r.p.Ranks[id.Rank].Threads[on.Thread].Release(on.Step); ok {
			before = append(before, program.StepID{Rank: id.Rank, Place: program.Place{Thread: on.Thread, Step: release}})
		} else {
			before = append(before, id)
		}
	}
	return before
}

func (r *plainRun) enabled(s plainState) (ids []program.StepID) {
	for id := range r.p.Steps {
		if !s.done[id] && !slices.ContainsFunc(r.needs(id), func(need program.StepID) bool { return !s.done[need] }) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (r *plainRun) fits(send, receive program.StepID) bool {
	a, b := r.p.Step(send), r.p.Step(receive)
	return b.Kind.Receives() && a.To == receive.Rank && a.Tag == b.Tag && (b.From == send.Rank || b.From == program.Any)
}

func (s plainState) with(id program.StepID, from ...program.StepID) plainState {
	next := plainState{maps.Clone(s.done), slices.Clone(s.flying), maps.Clone(s.matched)}
	next.done[id] = true
	for _, send := range from {
		next.matched[id] = send
		next.flying = slices.DeleteFunc(next.flying, func(other program.StepID) bool { return other == send })
	}
	return next
}

func (r *plainRun) handOver(s plainState, send program.StepID, enabled []program.StepID) (next []plainState) {
	if !r.p.Step(send).Kind.Sends() {
		return []plainState{s}
	}
	for _, id := range enabled {
		if !s.done[id] && r.fits(send, id) {
			next = append(next, r.handOver(s.with(id, send), id, enabled)...)
		}
	}
	return next
}

func (r *plainRun) moves(s plainState, id program.StepID, enabled []program.StepID) (next []plainState) {
	step := r.p.Step(id)
	if r.capacity == 0 && step.Kind.Receives() {
		return nil
	} else if r.capacity == 0 {
		return r.handOver(s.with(id), id, enabled)
	}
	queued, senders := 0, map[model.Index]bool{}
	for _, send := range s.flying {
		if send.Rank == id.Rank && r.p.Step(send).To == step.To {
			queued++
		}
		if r.fits(send, id) && !senders[send.Rank] {
			senders[send.Rank], next = true, append(next, s.with(id, send))
		}
	}
	if !step.Kind.Receives() {
		next = []plainState{s.with(id)}
	}
	if step.Kind.Sends() && queued >= r.capacity {
		return nil
	}
	for i := 0; i < len(next) && step.Kind.Sends(); i++ {
		next[i].flying = append(next[i].flying, id)
	}
	return next
}

func (r *plainRun) visit(s plainState) {
	slices.SortStableFunc(s.flying, func(a, b program.StepID) int { return int(a.Rank - b.Rank) })
	var key []byte
	steps := 0
	for id := range r.p.Steps {
		from, position := s.matched[id], slices.Index(s.flying, id)
		steps++
		if s.done[id] {
			key = append(key, byte(steps), byte(from.Rank), byte(from.Thread), byte(from.Step), byte(position))
		}
	}
	if r.seen[string(key)] {
		return
	}
	r.seen[string(key)] = true
	enabled, moved := r.enabled(s), false
	for _, id := range enabled {
		for _, next := range r.moves(s, id, enabled) {
			moved = true
			r.visit(next)
		}
	}
	if !moved {
		r.endings[fmt.Sprint(s.matched)] = s.matched
		r.stuck, r.finishes = r.stuck || len(s.done) < steps, r.finishes || len(s.done) == steps
	}
}

// races applies the definition to a program that finishes, with only scratch and no lending.
func (r *plainRun) races(matched map[program.StepID]program.StepID) bool {
	var before func(a, b program.StepID) bool
	before = func(a, b program.StepID) bool {
		causes := r.needs(b)
		if send, ok := matched[b]; ok {
			causes = append(causes, send)
		}
		return a == b || slices.ContainsFunc(causes, func(cause program.StepID) bool { return before(a, cause) })
	}
	for a, write := range r.p.Steps {
		for b, other := range r.p.Steps {
			touches := other.Kind.Reads() && other.Src == write.Dst || other.Kind.Writes() && other.Dst == write.Dst
			if a.Rank == b.Rank && write.Kind.Writes() && touches && !before(a, b) && !before(b, a) {
				return true
			}
		}
	}
	return false
}

func randomProgram(random *rand.Rand) string {
	var threads [3][2][]string
	add := func(rank int, format string, args ...any) {
		t, step := random.IntN(3)/2, fmt.Sprintf(format, args...)
		if other := len(threads[rank][1-t]); other > 0 && random.IntN(2) == 0 {
			step += fmt.Sprintf(" @%d.%d", 1-t, random.IntN(other))
		}
		if random.IntN(12) == 0 {
			step += " quiet"
		}
		at := len(threads[rank][t]) - random.IntN(min(len(threads[rank][t]), 1)+1)*random.IntN(2)
		threads[rank][t] = slices.Insert(threads[rank][t], at, step)
	}
	for range 1 + random.IntN(4) {
		from, to, tag := random.IntN(3), random.IntN(3), random.IntN(4)/3
		add(from, "s%d >%d t%d", random.IntN(3), to, tag)
		if next := random.IntN(9); next < 3 {
			add(to, "<%d =s%d >%d t%d", from, random.IntN(3), next, tag)
			from, to = to, next
		}
		if choice := random.IntN(16); choice < 4 {
			add(to, "<* =s%d t%d", random.IntN(3), tag)
		} else if choice > 4 {
			add(to, "<%d =s%d t%d", from, random.IntN(3), tag)
		}
	}
	text := ""
	for rank := range threads {
		for _, steps := range threads[rank] {
			text += fmt.Sprintf("%d: %s | ", rank, strings.Join(steps, "; "))
		}
	}
	return text
}

func TestOneRunAgreesWithEveryInterleaving(t *testing.T) {
	random, reached := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 500 {
		text := randomProgram(random)
		p := programOf(text, collectiveOn(model.AllReduce, 3, 0))
		report, free := checkProgram(p, Assumptions{}), plainly(p, 99)
		if slices.ContainsFunc(report.Findings, func(f spec.Finding) bool { return f.Kind == "many-matches" }) {
			reached["undecided"]++
			continue
		}
		if len(free.endings) != 1 {
			t.Fatalf("%s can match in %d ways, but: %v", text, len(free.endings), report.Findings)
		}
		for _, matched := range free.endings {
			raced := report.Findings.Against(spec.ProgramRace).Verdict() == spec.Violated
			if free.finishes && raced != free.races(matched) {
				t.Fatalf("%s: race is %v: %v", text, raced, report.Findings)
			}
			reached[fmt.Sprint("race ", raced)]++
		}
		for _, capacity := range []int{0, 1, 2, 99} {
			got, want := checkProgram(p, Assumptions{Buffer: &capacity}), plainly(p, capacity)
			verdict := got.Findings.Against(spec.ProgramDeadlock).Verdict()
			if verdict == spec.Holds && want.stuck || verdict == spec.Violated && !want.stuck ||
				got.LeastBuffer != nil && want.stuck != (capacity < *got.LeastBuffer) {
				t.Fatalf("%s with room for %d: stuck is %v, but: %v", text, capacity, want.stuck, got.Findings)
			}
			reached[fmt.Sprintf("%d %s", capacity, verdict)]++
		}
	}
	for _, class := range []string{"undecided", "race true", "race false", "0 holds", "0 violated", "1 holds", "99 violated"} {
		if reached[class] < 10 {
			t.Errorf("too few cases are %q: %v", class, reached)
		}
	}
}
