package cast

import (
	"github.com/tilecheck/tilecheck/internal/bitset"
	"github.com/tilecheck/tilecheck/model"
)

// Watch checks an ordered broadcast as it streams past, with two bits for each member. It says only
// whether all of [CastLaws] hold; [Cast] says why not. It can be reused without allocating.
//
// It admits a step only from a rank that has been reached to a live member that has not. If that
// uses up the live members, the steps are a spanning tree in causal order.
type Watch struct {
	members model.Members
	// With consecutive members an index is a subtraction.
	consecutive     bool
	first           model.Rank
	size            int
	reached, closed bitset.Set // by index; closed is reached or down
	missing         int        // live members that are not reached
	sender          model.Rank // a rank known to be reached, to spare its next steps the lookup
	failed          bool
}

// Start begins a new schedule.
func (w *Watch) Start(group model.Group, entries ...model.Rank) {
	w.members, w.size = group.Members, group.Members.Len()
	tile, isTile := group.Members.(model.Tile)
	w.consecutive, w.first = isTile && tile.Consecutive(), tile.Root()
	w.reached, w.closed = w.reached.Reset(w.size), w.closed.Reset(w.size)
	w.missing, w.failed = w.size, false
	for rank := range group.Down.All() {
		w.close(rank)
	}
	for _, entry := range entries {
		if index, ok := w.close(entry); ok {
			w.reached.Add(index)
			w.sender = entry
		}
	}
	w.failed = w.failed || len(entries) == 0 && w.missing > 0
}

// Step takes the next step, and reports whether the schedule can still hold.
func (w *Watch) Step(step model.Step) bool {
	if step.From != w.sender {
		from, ok := w.indexOf(step.From)
		if !ok || !w.reached.Has(from) {
			w.failed = true
		}
		w.sender = step.From
	}
	if to, ok := w.close(step.To); ok {
		w.reached.Add(to)
	}
	return !w.failed
}

// Holds reports whether the steps so far are a whole, lawful schedule.
func (w *Watch) Holds() bool { return !w.failed && w.missing == 0 }

// close accounts for a member, and fails the schedule if it is no member or is accounted for.
func (w *Watch) close(rank model.Rank) (int, bool) {
	index, ok := w.indexOf(rank)
	if !ok || w.closed.Has(index) {
		w.failed = true
		return 0, false
	}
	w.closed.Add(index)
	w.missing--
	return index, true
}

func (w *Watch) indexOf(rank model.Rank) (int, bool) {
	if w.consecutive {
		return int(rank - w.first), uint(rank-w.first) < uint(w.size)
	}
	index, ok := w.members.IndexOf(rank)
	return int(index), ok
}

// maxPasses is enough for a shuffled tree of logarithmic depth, and costs less than a diagnosis.
const maxPasses = 24

// runsInPasses is the fast path for a correct schedule. Each pass over the list takes the steps whose
// sender has been reached, so one pass is enough exactly when the list is in causal order.
func runsInPasses(s model.Schedule, passes int) bool {
	if len(s.Entries)+len(s.Steps) != s.LiveCount() {
		return false
	}
	var watch Watch
	watch.Start(s.Group, s.Entries...)
	taken, inward := bitset.Set(nil).Reset(len(s.Steps)), s.Op.Inward()
	for ; passes > 0 && !watch.failed && !watch.Holds(); passes-- {
		for i, step := range s.Steps {
			if inward {
				step = s.Steps[len(s.Steps)-1-i].Flip()
			}
			if from, ok := watch.indexOf(step.From); ok && watch.reached.Has(from) && !taken.Has(i) {
				taken.Add(i)
				watch.sender = step.From
				watch.Step(step)
			}
		}
	}
	return watch.Holds()
}
