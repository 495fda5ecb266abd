package threads

import (
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/check/programs"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// This file finds the races of a one-sided program. A relaxed flag keeps two accesses from ever being possible at
// once, and yet does not order them. So a state holds the causes of each step that has run, and each access walks
// back through them to look for the chunk's last write and the reads since.
//
// The causes are the same in any two runs that differ only by moves that commute, so a stubborn set loses no race.

// causeState holds the causes that the program's text does not give. Steps and reads count from 1, and 0 is none.
type causeState struct {
	// sender is, by receive, the send that it matched.
	sender search.List
	// freer is, by send, the receive that made room for it, or that ended its rendezvous.
	freer search.List
	// takes has, by connection, its receives in order. It is kept only if buffers are bounded.
	takes []search.List
	// These are hidden, since they follow from the causes until there is a race. lastWrite and lastRead are by cell,
	// and reads holds pairs of a step and the read before it.
	lastWrite, lastRead, reads search.List

	walk walk
}

// reach is a set of ways in which a walk has come to a step.
type reach uint8

const (
	ordered     reach = 1 << iota // by links that order memory, or by any links to an entry and then those
	relaxed                       // by a chain with a relaxed link, which orders nothing until it meets an entry
	pastAReturn                   // by any chain from a return that is ordered, which orders the step's reads
	carrier                       // as the copy that carries a signal to a wait that is ordered
)

type visit struct {
	step int
	reach
}

// walk is one search back from a step, which goes only as far as it must.
type walk struct {
	reached []reach
	visits  []visit
	next    int
}

func (s *System) addCauseState() {
	s.causeState = causeState{
		sender:    s.store.NewList(make([]int, len(s.steps))),
		freer:     s.store.NewList(make([]int, len(s.steps))),
		lastWrite: s.store.NewHiddenList(make([]int, s.machine.Cells)),
		lastRead:  s.store.NewHiddenList(make([]int, s.machine.Cells)),
		reads:     s.store.NewHiddenList(nil),
		walk:      walk{reached: make([]reach, len(s.steps))},
	}
	for i := 0; i < s.connections && s.Buffer > 0; i++ {
		s.takes = append(s.takes, s.store.NewList(nil))
	}
}

// noteMessageCauses records what a step that is about to run waited for in the network.
func (s *System) noteMessageCauses(st *step, message int) {
	if st.out != nil && s.Buffer > 0 {
		takes := s.store.Items(s.takes[st.out.connection.index])
		if at := len(takes) + s.store.At(s.inFlight, st.out.connection.index) - s.Buffer; at >= 0 {
			s.store.Set(s.freer, st.number, takes[at]+1)
		}
	}
	if message == noMessage {
		return
	}
	send := s.senderOf(message)
	s.store.Set(s.sender, st.number, send.number+1)
	if s.Buffer > 0 {
		s.store.Append(s.takes[send.out.connection.index], st.number)
	}
	for at := send.number; s.Buffer == 0 && st.out == nil && at >= 0 && !s.isRepeat(message); at = s.store.At(s.sender, at) - 1 {
		s.store.Set(s.freer, at, st.number+1)
	}
}

func (w *walk) start(from int) {
	for _, v := range w.visits {
		w.reached[v.step] = 0
	}
	w.visits = w.visits[:0]
	w.next = 0
	w.add(from, ordered)
}

func (w *walk) add(step int, how reach) {
	if step >= 0 && w.reached[step]&how == 0 {
		w.reached[step] |= how
		w.visits = append(w.visits, visit{step, how})
	}
}

// reaches walks on until it has come to a step in one of some ways, or can go no further.
func (s *System) reaches(step int, ways reach) bool {
	w := &s.walk
	for ; w.reached[step]&ways == 0 && w.next < len(w.visits); w.next++ {
		if v := w.visits[w.next]; v.reach != carrier {
			s.addCauses(&s.steps[v.step], v.reach)
		}
	}
	return w.reached[step]&ways != 0
}

func (s *System) addCauses(st *step, how reach) {
	w := &s.walk
	if st.Kind == program.Enter && how == relaxed {
		w.add(st.number, ordered)
	}
	if st.Kind == program.Return && how == ordered {
		w.add(st.number, pastAReturn)
	}
	for _, ahead := range st.follows {
		w.add(ahead.number, how)
	}
	if st.issuer != nil {
		w.add(st.issuer.number, how)
		return
	}
	afterEndOf := func(step int) {
		w.add(step, how)
		if s.Buffer == 0 {
			w.add(s.store.At(s.freer, step)-1, how)
		}
	}
	if st.id.Step > 0 {
		afterEndOf(st.number - 1)
	}
	for _, on := range st.After {
		on.Step, _ = s.Program.Ranks[st.id.Rank].Threads[on.Thread].Release(on.Step)
		afterEndOf(s.stepAt(st.id.Rank, on).number)
	}
	w.add(s.store.At(s.sender, st.number)-1, how)
	if s.Buffer > 0 {
		w.add(s.store.At(s.freer, st.number)-1, how)
	}
	if st.Kind == program.Wait {
		s.addSignalsSeen(st, how)
	}
}

func (s *System) addSignalsSeen(wait *step, how reach) {
	for _, number := range slices.Backward(s.store.Items(wait.flag.log)[:s.store.At(s.logged, wait.number)]) {
		signal := &s.steps[number]
		switch {
		case signal.Kind == program.Wait:
			continue
		case how != ordered || !signal.Flag().Relaxed && !wait.Flag().Relaxed:
			s.walk.add(number, how)
		default:
			s.walk.add(number, relaxed)
			s.walk.add(number, carrier)
			if signal.isBlocking() {
				s.walk.add(signal.issuer.number, carrier)
			}
		}
		if signal.Flag().Op == program.Set {
			return
		}
	}
}

// watchOrder holds the accesses of a step that is about to run to those before it, and reports its first race.
func (s *System) watchOrder(findings *spec.Findings, st *step, message int) {
	s.noteMessageCauses(st, message)
	s.walk.start(st.number)
	raced := false
	follow := func(earlier int, ways reach, cell program.Cell, writes bool) {
		if earlier < 0 || raced || s.steps[earlier].thread == st.thread || s.reaches(earlier, ways) {
			return
		}
		raced = true
		findings.Add(s.raceOf(&s.steps[earlier], ways&pastAReturn == 0, st, writes, cell).Finding(s.Program))
	}
	read := func(cells span) {
		for cell := cells.begin; cell < cells.end; cell++ {
			follow(s.store.At(s.lastWrite, int(cell))-1, ordered|carrier, cell, false)
			s.store.Append(s.reads, st.number)
			s.store.Append(s.reads, s.store.At(s.lastRead, int(cell)))
			s.store.Set(s.lastRead, int(cell), len(s.store.Items(s.reads)))
		}
	}
	reads, writes := s.accesses(st)
	if message != noMessage && s.senderOf(message).Lend && s.Buffer != 0 {
		read(s.spanOf(s.senderOf(message), s.senderOf(message).Src))
	}
	if !st.Lend || s.Buffer == 0 {
		read(reads)
	}
	for cell := writes.begin; cell < writes.end; cell++ {
		follow(s.store.At(s.lastWrite, int(cell))-1, ordered|carrier, cell, true)
		for at := s.store.At(s.lastRead, int(cell)); at > 0; at = s.store.At(s.reads, at-1) {
			follow(s.store.At(s.reads, at-2), ordered|carrier|pastAReturn, cell, true)
		}
		s.store.Set(s.lastWrite, int(cell), st.number+1)
		s.store.Set(s.lastRead, int(cell), 0)
	}
}

// raceOf describes a race. If the later access is an effect whose step leads to the earlier, it is told first.
func (s *System) raceOf(earlier *step, earlierWrites bool, later *step, laterWrites bool, cell program.Cell) programs.Race {
	const anyWay = ordered | relaxed | pastAReturn
	race := programs.Race{
		First:   programs.Access{Step: earlier.id, Late: earlier.issuer != nil, Writes: earlierWrites},
		Second:  programs.Access{Step: later.id, Late: later.issuer != nil, Writes: laterWrites},
		Relaxed: s.reaches(earlier.number, anyWay),
	}
	race.Rank, race.Slot = s.slotOf(cell)
	race.Begun = race.Relaxed || earlier.issuer != nil && s.reaches(earlier.issuer.number, anyWay)
	if !race.Begun && later.issuer != nil {
		race.First, race.Second = race.Second, race.First
		s.walk.start(earlier.number)
		race.Begun = s.reaches(later.issuer.number, anyWay)
	}
	return race
}
