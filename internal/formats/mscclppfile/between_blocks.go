package mscclppfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model/program"
)

// barrier is the uses of one barrier_id in a rank. Blocks meet at their n-th use.
type barrier struct {
	id       int
	meetings []meeting
	// uses counts them by block, and fewest is the least that any use counts.
	uses   map[int]int
	fewest int
}

type meeting struct {
	blocks int
	// arrivals holds the step at which each block arrives. It leaves at the next.
	arrivals []program.Place
}

func (b *block) barrier() error {
	id, blocks := b.op.BarrierID, b.op.Blocks
	if blocks < 1 {
		return errors.New(`"num_threadblocks" is missing or not above 0`)
	}
	arrival := b.join()
	if blocks == 1 {
		return nil
	}
	b.join()
	if b.rank.barriers[id] == nil {
		b.rank.barriers[id] = &barrier{id: id, uses: map[int]int{}, fewest: blocks}
	}
	shared := b.rank.barriers[id]
	use := shared.uses[b.number]
	shared.uses[b.number]++
	shared.fewest = min(shared.fewest, blocks)
	if use == len(shared.meetings) {
		shared.meetings = append(shared.meetings, meeting{blocks: blocks})
	}
	m := &shared.meetings[use]
	m.arrivals = append(m.arrivals, arrival)
	switch {
	case len(shared.uses) > shared.fewest:
		return fmt.Errorf("barrier %d is used by more thread blocks than the %d that it counts", id, shared.fewest)
	case m.blocks != blocks:
		return fmt.Errorf("barrier %d counts %d thread blocks here, but %d in an earlier block", id, blocks, m.blocks)
	}
	return nil
}

// finish has the first block of each meeting leave after all have arrived, and the others after it. Dependencies
// are used, not flags, because a fence covers only the puts that they order before it.
func (b *barrier) finish(r *rank) {
	leaving := func(arrival program.Place) program.Place {
		return program.Place{Thread: arrival.Thread, Step: arrival.Step + 1}
	}
	for use, m := range b.meetings {
		first := leaving(m.arrivals[0])
		if len(m.arrivals) == m.blocks {
			r.step(first).After = m.arrivals[1:]
			for _, arrival := range m.arrivals[1:] {
				r.step(leaving(arrival)).After = []program.Place{first}
			}
			continue
		}
		// Too few come. Count them on a flag, so that the deadlock shows who did.
		name := fmt.Sprintf("barrier %d, use %d", b.id, use)
		for _, arrival := range m.arrivals {
			arrive, leave := r.step(arrival), r.step(leaving(arrival))
			arrive.Kind = program.Signal
			arrive.To = r.index
			arrive.Detail = &program.Detail{Name: leave.Detail.Name, Flag: program.Flag{Name: name, Op: program.Add, Value: 1}}
			leave.Kind = program.Wait
			leave.Detail = &program.Detail{Name: leave.Detail.Name, Flag: program.Flag{Name: name, Op: program.AtLeast, Value: int64(m.blocks)}}
		}
	}
}

// semaphore is the uses of one semaphore of a rank.
type semaphore struct {
	acquires, releases []program.Place
	// latest says where the last acquire stands.
	latest struct{ block, lane, joins int }
}

func (b *block) useSemaphores() error {
	if len(b.op.SemaphoreIDs) == 0 {
		return errors.New(`it has no "semaphore_ids"`)
	}
	for k, id := range b.op.SemaphoreIDs {
		declared, err := entry(b.rank.Semaphores, id, "semaphore", "rank")
		if err != nil {
			return err
		}
		s := &b.rank.semaphores[id]
		name := fmt.Sprint("semaphore ", id)
		detail := &program.Detail{Name: b.name(name), Flag: program.Flag{Name: name, Op: program.Add, Value: 1}}
		if b.op.Name == "sem_release" {
			s.releases = append(s.releases, b.addToLane(k, program.Step{Kind: program.Signal, To: b.rank.index, Detail: detail}))
			continue
		}
		inOrder := len(s.acquires) == 0 || s.latest.block == b.number && (s.latest.lane == k || s.latest.joins < b.joins)
		if declared.InitValue != 0 && !inOrder {
			return fmt.Errorf(`semaphore %d has an "init_value" and is acquired in more than one order, which is not modelled`, id)
		}
		s.latest.block = b.number
		s.latest.lane = k
		s.latest.joins = b.joins
		detail.Flag.Op = program.Take
		s.acquires = append(s.acquires, b.addToLane(k, program.Step{Kind: program.Wait, Detail: detail}))
	}
	return nil
}

// finish allows for the value that a semaphore starts with. A flag starts at 0, so the n-th acquire waits until
// there have been n releases less that value.
//
// Where one thread releases and one acquires, as often in each launch, the release that lets an acquire end is
// known. A dependency on it adds no order, but lets a fence after the acquire cover a put before the release.
func (s *semaphore) finish(r *rank, initial int) {
	paired := len(s.acquires) == len(s.releases) && inOneThread(s.acquires) && inOneThread(s.releases)
	for i, at := range s.acquires {
		step := r.step(at)
		if initial != 0 {
			step.Detail.Flag.Op = program.AtLeast
			step.Detail.Flag.Value = int64(i + 1 - initial)
			step.Detail.Flag.PerRound = int64(len(s.acquires))
		}
		if paired && initial >= 0 && i >= initial {
			step.After = append(step.After, s.releases[i-initial])
		}
	}
}

func inOneThread(steps []program.Place) bool {
	return !slices.ContainsFunc(steps, func(at program.Place) bool { return at.Thread != steps[0].Thread })
}
