package programs

import (
	"math"

	"github.com/tilecheck/tilecheck/internal/transfers"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// runFlag is an integer of one rank, and what the run has done with it.
type runFlag struct {
	rank  model.Index
	name  string
	value int64
	// taken is what waits have subtracted.
	taken   int64
	signals []flagSignal
	waits   []flagWait
	// waiting holds the threads to wake once the value is at least wanted.
	waiting waitList
	wanted  int64
}

type flagSignal struct {
	step stepNo
	use  *program.Flag
	// since is the position of the last set up to this signal, or 0.
	since int32
	// total is the value that it leaves, had no wait taken any.
	total int64
}

type flagWait struct {
	step stepNo
	use  *program.Flag
	// seen counts the signals that came before it in this run.
	seen int32
}

// flagTable is the flags of one run. Each is made when a step first names it.
type flagTable struct {
	flags []*runFlag
	// flagAt holds, by step, the position in flags of the one that it used.
	flagAt []int32
	// names numbers the names of flags, and positions is by rank and that number.
	names     map[string]int32
	positions map[[2]int32]int32
	// lastName and lastNumber remember an entry of names, since a barrier uses one name at every rank.
	lastName   string
	lastNumber int32
	// anyRelaxed is true once a relaxed signal or wait has run.
	anyRelaxed bool
}

func newFlagTable(steps int) flagTable {
	return flagTable{flagAt: make([]int32, steps), names: map[string]int32{"": 0}, positions: map[[2]int32]int32{}}
}

// flagOwner returns the rank whose flag a step of a rank uses.
func flagOwner(rank model.Index, step *program.Step) model.Index {
	if step.Kind == program.Wait {
		return rank
	}
	return step.To
}

func (f *flagTable) position(rank model.Index, name string) int32 {
	if name != f.lastName {
		number, known := f.names[name]
		if !known {
			number = int32(len(f.names))
			f.names[name] = number
		}
		f.lastName = name
		f.lastNumber = number
	}
	key := [2]int32{int32(rank), f.lastNumber}
	position, known := f.positions[key]
	if !known {
		position = int32(len(f.flags))
		f.positions[key] = position
		f.flags = append(f.flags, &runFlag{rank: rank, name: name, wanted: math.MaxInt64})
	}
	return position
}

// attemptOneSided is attempt for a one-sided step. Every put, get and held signal takes effect at its step,
// which is one legal timing. The race check (one_sided_order.go) allows for all the others.
func (r *scheduler) attemptOneSided(t *thread, step *program.Step) bool {
	if !r.oneSided {
		r.oneSided = true
		r.flagTable = newFlagTable(len(r.owner))
	}
	if use := step.Flag(); use != nil {
		r.flagAt[t.at()] = r.position(flagOwner(t.rank, step), use.Name)
		f := r.flags[r.flagAt[t.at()]]
		if step.Kind == program.Wait && !transfers.Admits(use, f.value) {
			f.wanted = min(f.wanted, use.Value)
			f.waiting.add(t)
			return false
		}
		r.anyRelaxed = r.anyRelaxed || use.Relaxed
		f.record(t.at(), use)
		if f.value >= f.wanted {
			f.wanted = math.MaxInt64
			r.wake(&f.waiting)
		}
	}
	r.execute(t, noMessage)
	return true
}

func (f *runFlag) record(n stepNo, use *program.Flag) {
	f.value = transfers.Apply(use, f.value)
	switch use.Op {
	case program.Set:
		f.signals = append(f.signals, flagSignal{n, use, int32(len(f.signals)), f.value + f.taken})
	case program.Add:
		f.signals = append(f.signals, flagSignal{n, use, f.since(int32(len(f.signals))), f.value + f.taken})
	case program.Take:
		f.taken += use.Value
		fallthrough
	default:
		f.waits = append(f.waits, flagWait{n, use, int32(len(f.signals))})
	}
}

// since returns where the signals begin whose effect shows after the first count of them.
func (f *runFlag) since(count int32) int32 {
	if count == 0 {
		return 0
	}
	return f.signals[count-1].since
}
