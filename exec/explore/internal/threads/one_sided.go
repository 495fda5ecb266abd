package threads

import (
	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// The effect of a put, a get or a held signal is a thread of its own, with one step. These come after the threads
// of all ranks, and are not among those of any. A crash does not stop them.

// oneSidedStep is the part of a step that only one-sided programs use.
type oneSidedStep struct {
	// effect is set for a step that takes effect later, and issuer for that effect.
	effect, issuer *step
	// follows lists the effects that must come first, and followers the effects that list this one.
	follows, followers []*step
	// flag is the one that the step changes or waits for.
	flag *flag
}

// flag is an integer of one rank.
type flag struct {
	index                            int
	rank                             model.Index
	adders, setters, waiters, takers []use
	// log has the numbers of the steps that have used it, in order.
	log search.List
}

// flagState is the part of a state that flags make.
type flagState struct {
	flagValues search.List
	// showing stands, by flag, for the signals whose effect shows: the last set, and each add since.
	showing search.List
	// saw is, by wait, what was showing when it ended.
	saw search.List
	// logged is, by step, how long its flag's log was when it ran. It is hidden: all that is read from it is in saw.
	logged search.List
}

// addEffects adds a thread for each late effect. The list of steps must have room for theirs.
func (s *System) addEffects(late []*transfers.Rank) {
	own := s.steps
	for i := range own {
		if issuer := &own[i]; late[issuer.id.Rank].IsLate(issuer.id.Place) {
			number := len(s.steps)
			s.steps = append(s.steps, step{Step: issuer.Step, id: issuer.id, number: number, thread: threadID(len(s.threads))})
			s.threads = append(s.threads, thread{issuer.id.Rank, number, number + 1})
			issuer.effect = &s.steps[number]
			issuer.effect.issuer = issuer
		}
	}
	for i := range own {
		st := &own[i]
		waiter := st
		if st.effect != nil {
			waiter = st.effect
		}
		for _, place := range late[st.id.Rank].Follows(st.id.Place) {
			ahead := s.stepAt(st.id.Rank, place).effect
			waiter.follows = append(waiter.follows, ahead)
			ahead.followers = append(ahead.followers, waiter)
		}
		if st.isBlocking() {
			st.payload = s.payloadChunks
			s.payloadChunks += st.Len()
		}
	}
}

func (st *step) isBlocking() bool { return st.Detail != nil && st.Detail.Blocking }

func (s *System) stepAt(rank model.Index, place program.Place) *step {
	return &s.steps[s.threads[s.firstThread[rank]+threadID(place.Thread)].first+int(place.Step)]
}

func (s *System) hasRun(st *step) bool { return s.threads[st.thread].first+s.at(st.thread) > st.number }

func (s *System) findFlags() {
	type name struct {
		rank model.Index
		text string
	}
	flags := map[name]*flag{}
	for i := range s.steps {
		st := &s.steps[i]
		if st.Flag() == nil || st.effect != nil {
			continue
		}
		key := name{st.To, st.Flag().Name}
		if st.Kind == program.Wait {
			key.rank = st.id.Rank
		}
		if flags[key] == nil {
			flags[key] = &flag{index: len(flags), rank: key.rank, log: s.store.NewHiddenList(nil)}
		}
		f := flags[key]
		st.flag = f
		switch st.Flag().Op {
		case program.Set:
			f.setters = noteUse(f.setters, st)
		case program.Add:
			f.adders = noteUse(f.adders, st)
		case program.Take:
			f.takers = noteUse(f.takers, st)
		default:
			f.waiters = noteUse(f.waiters, st)
		}
	}
	s.flagState = flagState{
		flagValues: s.store.NewList(make([]int, len(flags))),
		showing:    s.store.NewList(make([]int, len(flags))),
		saw:        s.store.NewList(make([]int, len(s.steps))),
		logged:     s.store.NewHiddenList(make([]int, len(s.steps))),
	}
}

// awaitedStep returns a step or an effect that must run before this one can, apart from its dependencies.
func (s *System) awaitedStep(st *step) *step {
	if st.issuer != nil && !s.hasRun(st.issuer) {
		return st.issuer
	}
	for _, ahead := range st.follows {
		if !s.hasRun(ahead) {
			return ahead
		}
	}
	return nil
}

func (s *System) awaitsFlag(st *step) bool {
	return st.Kind == program.Wait && !transfers.Admits(st.Flag(), int64(s.store.At(s.flagValues, st.flag.index)))
}

// doOneSided makes the move of a one-sided step, or of its effect.
func (s *System) doOneSided(st *step) {
	switch {
	case st.effect != nil:
		for i := 0; i < st.Len() && st.isBlocking(); i++ {
			s.store.Set(s.payloads, st.payload+i, s.machine.Get(st.id.Rank, st.Src.Plus(i)))
		}
		s.wakeThread(st.effect.thread)
	case st.isBlocking():
		s.machine.Do(st.id.Rank, st.Step, s.store.Items(s.payloads)[st.issuer.payload:][:st.Len()])
		for i := range st.Len() {
			s.store.Set(s.payloads, st.issuer.payload+i, 0)
		}
	default:
		s.machine.Do(st.id.Rank, st.Step, nil)
	}
	for _, follower := range st.followers {
		s.wakeThread(follower.thread)
	}
	if st.flag != nil {
		s.useFlag(st)
	}
}

func (s *System) useFlag(st *step) {
	f := st.flag
	s.store.Set(s.flagValues, f.index, int(transfers.Apply(st.Flag(), int64(s.store.At(s.flagValues, f.index)))))
	s.store.Set(s.logged, st.number, len(s.store.Items(f.log)))
	s.store.Append(f.log, st.number)
	switch st.Flag().Op {
	case program.Set:
		s.store.Set(s.showing, f.index, search.Token(st.number))
	case program.Add:
		s.store.Add(s.showing, f.index, search.Token(st.number))
	default:
		s.store.Set(s.saw, st.number, s.store.At(s.showing, f.index))
	}
	s.wake(f.rank)
}

// includeFlagRivals includes the threads with a use of a step's flag that might not commute with it. Two adds do,
// and so do two waits that take nothing. A signal and a wait never do: the wait is ordered by what it sees.
func (s *System) includeFlagRivals(st *step) {
	f, op := st.flag, st.Flag().Op
	s.includeUsers(f.setters)
	s.includeUsers(f.takers)
	if op != program.Add {
		s.includeUsers(f.adders)
	}
	if op != program.Equals && op != program.AtLeast {
		s.includeUsers(f.waiters)
	}
}

// signallers returns the threads of ranks that have yet to run a step that signals a flag.
func (s *System) signallers(f *flag) (uses []use) {
	for _, list := range [][]use{f.setters, f.adders} {
		for _, u := range list {
			if issuer := s.steps[s.threads[u.thread].first+u.last].issuer; issuer != nil {
				u = use{issuer.thread, int(issuer.id.Step)}
			}
			uses = append(uses, u)
		}
	}
	return uses
}

func (s *System) usesOf(f *flag) (uses []program.StepID) {
	for _, number := range s.store.Items(f.log) {
		uses = append(uses, s.steps[number].id)
	}
	return uses
}
