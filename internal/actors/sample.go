package actors

import (
	"cmp"
	"context"
	"errors"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/tilecheck/tilecheck/spec"
)

const (
	// A run is cut off after cutOffFactor times the moves of a run without faults, and cutOffSlack more.
	cutOffFactor = 20
	cutOffSlack  = 2000
	// movesPerDelivery bounds the run that is made to learn that length, for each cast and member.
	movesPerDelivery = 50
	// loopChecks is how often one run may ask whether it is in a dead end that loops.
	loopChecks = 4
)

// A sampler makes random runs. A run depends on its seed alone, and not on what the table has learnt before.
type sampler struct {
	*world
	laws []spec.Law
	// length is the number of moves in one run without faults, until it first has nothing left but timers.
	length int
}

// A sampledRun is what one run showed.
type sampledRun struct {
	witnesses []witness
	// cutOff is true if it reached neither a dead end nor a failure of the handler.
	cutOff bool
}

func newSampler(ctx context.Context, w *world, laws []spec.Law) (*sampler, error) {
	s := &sampler{world: w, laws: laws}
	defer w.undo(w.origin)
	var moves []move
	for ; s.length < movesPerDelivery*len(w.casts)*w.actors() && ctx.Err() == nil; s.length++ {
		moves = slices.DeleteFunc(w.ordinaryMoves(moves[:0]), func(m move) bool { return m.kind == timeOut })
		if len(moves) == 0 {
			break
		}
		m := uniform(0).pick(w, moves, s.length)
		if err := s.prepareWith(m, moves); err != nil {
			return nil, err
		}
		if !w.do(m) {
			break
		}
	}
	return s, context.Cause(ctx)
}

// prepareWith prepares a move. If that takes a question, the same batch has one for each other actor that can move.
func (s *sampler) prepareWith(m move, others []move) error {
	if !m.kind.isStep() || s.stepOfMove(m) != nil {
		return nil
	}
	batch := []move{m}
	asked := map[actor]bool{m.actor: true}
	for _, other := range others {
		// An actor with several moves takes only one of them from its present state.
		if !asked[other.actor] && other.kind.isStep() {
			asked[other.actor] = true
			batch = append(batch, other)
		}
	}
	return s.prepare(batch...)
}

// A schedule picks among moves. Each link has a speed for the whole run, and each move some luck at each turn.
// Runs in which speed counts for much have links that lag far behind, which luck alone would hardly ever give.
type schedule struct {
	seed uint64
	// speedShift and luckShift scale the two down.
	speedShift, luckShift uint
}

// uniform returns a schedule in which speed counts for nothing, so that every move is as likely.
func uniform(seed uint64) schedule { return schedule{seed: seed, speedShift: 63, luckShift: 1} }

func newSchedule(random *rand.Rand) schedule {
	shifts := [][2]uint{{63, 1}, {1, 1}, {1, 4}, {1, 20}}[random.IntN(4)]
	return schedule{seed: random.Uint64(), speedShift: shifts[0], luckShift: shifts[1]}
}

// pick does not depend on the order of the moves or on the table's numbers.
func (s schedule) pick(w *world, moves []move, turn int) (picked move) {
	var highest uint64
	for i, m := range moves {
		ends := uint64(m.actor) // and, in the high half, the sender on its link
		if m.kind.usesLink() {
			ends |= uint64(w.links[m.link].from+2) << 32
		}
		speed := scramble(s.seed + scramble(ends))
		luck := scramble(speed + scramble(uint64(turn)<<8|uint64(m.kind)) + w.events[m.event].digest)
		if score := speed>>s.speedShift + luck>>s.luckShift; i == 0 || score > highest {
			picked = m
			highest = score
		}
	}
	return picked
}

// A plannedFault strikes at the first turn, from its own on, at which it can.
type plannedFault struct {
	turn int
	kind moveKind
}

// planFaults uses a kind's whole budget in half of the runs. A quarter of the faults come soon after the start,
// and a quarter soon after the fault before, while the actors are still recovering from it.
func (s *sampler) planFaults(random *rand.Rand) (plan []plannedFault) {
	for _, kind := range faultKinds {
		count := *s.budgetOf(kind)
		if random.IntN(2) == 0 {
			count = random.IntN(count + 1)
		}
		for range count {
			turn := random.IntN(s.length + 1)
			soon := random.IntN(s.length>>random.IntN(bits.Len(uint(s.length))+1) + 1)
			switch aim := random.IntN(4); {
			case aim == 0:
				turn = soon
			case aim == 1 && len(plan) > 0:
				turn = plan[len(plan)-1].turn + soon
			}
			plan = append(plan, plannedFault{turn, kind})
		}
	}
	return plan
}

// strike takes a fault that is due out of the plan, and returns the moves that it may be. A fault that is still
// planned when nothing else can happen is due.
func (s *sampler) strike(plan *[]plannedFault, random *rand.Rand, turn int, ordinary []move) []move {
	for i, fault := range *plan {
		if fault.turn > turn && len(ordinary) > 0 {
			continue
		}
		moves := s.faultMoves(nil, ordinary, fault.kind)
		if len(moves) == 0 {
			continue
		}
		*plan = slices.Delete(*plan, i, i+1)
		if fault.kind == crash {
			moves = s.busyVictims(moves, random, ordinary)
		}
		return moves
	}
	return nil
}

// busyVictims narrows most crashes to members with messages on their way, in or out: on a large tile most are idle.
// It lists a member once for each such link, and picks one, so that relays are struck more often than leaves.
func (s *sampler) busyVictims(crashes []move, random *rand.Rand, ordinary []move) []move {
	aim := random.IntN(3)
	var victims []actor
	for _, m := range ordinary {
		if m.kind != receive || aim == 0 {
			continue
		}
		victim := m.actor
		if aim == 1 {
			victim = s.links[m.link].from
		}
		if s.names.IsMember(victim) && s.isLive(victim) {
			victims = append(victims, victim)
		}
	}
	if len(victims) == 0 {
		return crashes
	}
	slices.Sort(victims)
	return []move{{kind: crash, actor: victims[random.IntN(len(victims))]}}
}

// sample makes one run, and leaves the world in its first state.
func (s *sampler) sample(ctx context.Context, seed uint64) (made sampledRun, err error) {
	defer s.undo(s.origin)
	random := rand.New(rand.NewPCG(seed, 0))
	order := newSchedule(random)
	plan := s.planFaults(random)
	visits := map[fingerprint]int{}
	var run, ordinary []move
	for checks := 0; len(run) < cutOffFactor*s.length+cutOffSlack; {
		ordinary = s.ordinaryMoves(ordinary[:0])
		visits[s.fingerprint]++
		deadEnd := len(ordinary) == 0
		if !deadEnd && visits[s.fingerprint] == 2<<checks && checks < loopChecks {
			checks++
			deadEnd, err = s.inDeadEnd(ctx, loopWork)
			if err != nil && !errors.Is(err, errWork) {
				return made, err
			}
		}
		if deadEnd {
			s.judgeDeadEnd()
			s.keep(&made, witness{run: run, deadEnd: true, loops: len(ordinary) > 0})
		}
		choices := s.strike(&plan, random, len(run), ordinary)
		var m move
		switch {
		case choices != nil:
			m = uniform(random.Uint64()).pick(s.world, choices, len(run))
		case deadEnd:
			return made, nil
		default:
			m = order.pick(s.world, ordinary, len(run))
		}
		if err := cmp.Or(context.Cause(ctx), s.prepareWith(m, ordinary)); err != nil {
			return made, err
		}
		run = append(run, m)
		goesOn := s.do(m)
		s.keep(&made, witness{run: run})
		if !goesOn {
			return made, nil
		}
	}
	made.cutOff = true
	return made, nil
}

// keep adds a copy of a witness for each law that the world's violations are the first to break.
func (s *sampler) keep(made *sampledRun, found witness) {
	for _, v := range s.violations {
		known := slices.ContainsFunc(made.witnesses, func(kept witness) bool { return kept.law == v.law() })
		if !known && slices.Contains(s.laws, v.law()) {
			found.world = s.world
			found.law = v.law()
			found.run = slices.Clone(found.run)
			made.witnesses = append(made.witnesses, found)
		}
	}
}
