package delivery

import (
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
)

// An act is an event with the process that did it, which loops over a cast's events would otherwise look up.
type act struct {
	process castlog.Process
	event   castlog.Ref
}

// byCast is some events grouped by their cast, each group in the log's order.
type byCast struct {
	acts  []act
	start []int32 // a cast's group is acts[start[id]:start[id+1]]
}

func (g byCast) of(id castlog.CastID) []act { return g.acts[g.start[id]:g.start[id+1]] }

func groupByCast(log *castlog.Log, actions ...castlog.Action) byCast {
	var wanted [castlog.Receive + 1]bool
	for _, action := range actions {
		wanted[action] = true
	}
	start := make([]int32, len(log.Casts)+1)
	for i := range log.Events {
		if e := &log.Events[i]; wanted[e.Action] {
			start[e.Cast+1]++
		}
	}
	for id := range log.Casts {
		start[id+1] += start[id]
	}
	acts := make([]act, start[len(log.Casts)])
	next := slices.Clone(start)
	for i := 0; i < len(log.Events) && len(acts) > 0; i++ {
		if e := &log.Events[i]; wanted[e.Action] {
			acts[next[e.Cast]] = act{e.Process, castlog.Ref(i)}
			next[e.Cast]++
		}
	}
	return byCast{acts, start}
}

// A repeat is an event that a process has done before for the same cast.
type repeat struct{ first, again castlog.Ref }

// withoutRepeats keeps each process's first event for each cast. It reuses g's storage.
func (g byCast) withoutRepeats(first *lookup) (byCast, []repeat) {
	var repeats []repeat
	kept := byCast{acts: g.acts[:0], start: make([]int32, len(g.start))}
	for id := range castlog.CastID(len(g.start) - 1) {
		first.clear()
		for _, a := range g.of(id) {
			if earlier := first.get(a.process); earlier != castlog.NoEvent {
				repeats = append(repeats, repeat{earlier, a.event})
				continue
			}
			first.set(a)
			kept.acts = append(kept.acts, a)
		}
		kept.start[id+1] = int32(len(kept.acts))
	}
	return kept, repeats
}

// A lookup maps processes to events. Clearing it takes constant time.
type lookup struct {
	entries    []lookupEntry
	generation int
}

type lookupEntry struct {
	generation int
	event      castlog.Ref
}

func newLookup(log *castlog.Log) *lookup {
	return &lookup{entries: make([]lookupEntry, len(log.Processes)), generation: 1}
}

func (l *lookup) clear() { l.generation++ }

func (l *lookup) set(a act) { l.entries[a.process] = lookupEntry{l.generation, a.event} }

func (l *lookup) get(p castlog.Process) castlog.Ref {
	if entry := l.entries[p]; entry.generation == l.generation {
		return entry.event
	}
	return castlog.NoEvent
}

// load replaces what the lookup holds.
func (l *lookup) load(acts []act) {
	l.clear()
	for _, a := range acts {
		l.set(a)
	}
}

// index is a log arranged for the laws.
type index struct {
	*castlog.Log
	// deliveries and replies have only each process's first for a cast.
	deliveries, replies, results byCast
	redeliveries, secondReplies  []repeat
	// castsOf has each process's casts in its own order.
	castsOf         [][]castlog.CastID
	whole, survived []bool
	allWhole        bool
	censuses        map[*castlog.Set]census
}

func newIndex(log *castlog.Log) *index {
	x := &index{
		Log: log, allWhole: log.AllWhole(), censuses: map[*castlog.Set]census{},
		results:  groupByCast(log, castlog.Result, castlog.Fail),
		castsOf:  make([][]castlog.CastID, len(log.Processes)),
		whole:    make([]bool, len(log.Processes)),
		survived: make([]bool, len(log.Processes)),
	}
	scratch := newLookup(log)
	x.deliveries, x.redeliveries = groupByCast(log, castlog.Deliver).withoutRepeats(scratch)
	x.replies, x.secondReplies = groupByCast(log, castlog.Reply).withoutRepeats(scratch)
	for i := range log.Events {
		if e := &log.Events[i]; e.Action == castlog.Cast {
			x.castsOf[e.Process] = append(x.castsOf[e.Process], e.Cast)
		}
	}
	for p, fate := range log.Processes {
		x.whole[p] = x.allWhole || fate.Ended && !log.Damaged(castlog.Process(p))
		x.survived[p] = x.whole[p] && !fate.Crashed
	}
	return x
}

// known reports whether some log has the cast itself.
func (x *index) known(id castlog.CastID) bool { return x.Casts[id].Event != castlog.NoEvent }

// sender is that of a known cast.
func (x *index) sender(id castlog.CastID) castlog.Process { return x.Events[x.Casts[id].Event].Process }

// outcome returns the sender's first Result or first Fail of a cast, or NoEvent.
func (x *index) outcome(id castlog.CastID, action castlog.Action) castlog.Ref {
	for _, a := range x.results.of(id) {
		if x.known(id) && a.process == x.sender(id) && x.Events[a.event].Action == action {
			return a.event
		}
	}
	return castlog.NoEvent
}

func (x *index) failed(id castlog.CastID) bool { return x.outcome(id, castlog.Fail) != castlog.NoEvent }

// owes reports whether a process is a surviving destination of a known cast.
func (x *index) owes(p castlog.Process, id castlog.CastID) bool {
	return x.survived[p] && x.Casts[id].To.Has(p)
}

// A census counts the destinations that survived, and those whose logs are not whole.
type census struct{ survivors, open int }

func (x *index) census(set *castlog.Set) census {
	counts, cached := x.censuses[set]
	if cached {
		return counts
	}
	for _, p := range set.Members {
		if x.survived[p] {
			counts.survivors++
		}
		if !x.whole[p] {
			counts.open++
		}
	}
	x.censuses[set] = counts
	return counts
}

// allSurvivorsAmong reports whether each surviving destination of a cast did one of some acts, none of them twice.
func (x *index) allSurvivorsAmong(id castlog.CastID, acts []act) bool {
	count := 0
	for _, a := range acts {
		if x.owes(a.process, id) {
			count++
		}
	}
	return count == x.census(x.Casts[id].To).survivors
}

// absent lists the destinations of a cast that did none of some acts, among those that pass a test.
func (x *index) absent(id castlog.CastID, acts []act, test func(castlog.Process) bool) []castlog.Process {
	did := newLookup(x.Log)
	did.load(acts)
	return slices.DeleteFunc(slices.Clone(x.Casts[id].To.Members), func(p castlog.Process) bool {
		return did.get(p) != castlog.NoEvent || !test(p)
	})
}

func (x *index) isSurvivor(p castlog.Process) bool { return x.survived[p] }

// eventOf returns a process's event among some, or NoEvent.
func eventOf(p castlog.Process, acts []act) castlog.Ref {
	if i := slices.IndexFunc(acts, func(a act) bool { return a.process == p }); i >= 0 {
		return acts[i].event
	}
	return castlog.NoEvent
}
