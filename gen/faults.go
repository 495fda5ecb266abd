package gen

import (
	"slices"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Fault is a way to break a correct schedule, and the law that must catch it.
//
// Deprecated: it only serves to test tilecheck's own checkers, and was not meant for other programs.
type Fault struct {
	Name string
	Law  spec.Law
	// plant changes a copy of the schedule at or near step i, and reports whether it could.
	plant func(s *model.Schedule, i int) bool
}

// Plant returns a broken copy of a correct, ordered broadcast schedule. Any number will do for
// place. It returns false if the schedule is too small to hold the fault.
func (f Fault) Plant(s model.Schedule, place uint) (model.Schedule, bool) {
	if len(s.Steps) == 0 {
		return s, false
	}
	s.Steps, s.Down = slices.Clone(s.Steps), s.Down.Clone()
	ok := f.plant(&s, int(place%uint(len(s.Steps))))
	return s, ok
}

// Faults returns every planted fault of a schedule.
//
// Deprecated: it only serves to test tilecheck's own checkers, and was not meant for other programs.
func Faults() []Fault {
	return []Fault{
		{"no ingress", spec.CastIngress, always(func(s *model.Schedule, _ int) { s.Entries = nil })},
		{"dead ingress", spec.CastIngress, always(func(s *model.Schedule, _ int) { s.Down.Add(s.Entries[0]) })},
		{"foreign ingress", spec.CastIngress, always(func(s *model.Schedule, _ int) {
			s.Entries = []model.Rank{stranger(*s)}
		})},
		{"foreign receiver", spec.CastMembersOnly, always(func(s *model.Schedule, i int) {
			s.Steps = append(s.Steps, model.Step{From: s.Steps[i].To, To: stranger(*s)})
		})},
		{"foreign sender", spec.CastMembersOnly, always(func(s *model.Schedule, i int) { s.Steps[i].From = stranger(*s) })},
		{"dead receiver", spec.CastLiveOnly, always(func(s *model.Schedule, i int) { s.Down.Add(s.Steps[i].To) })},
		{"dead relay", spec.CastLiveOnly, atRelay(func(s *model.Schedule, in, _ int) { s.Down.Add(s.Steps[in].To) })},
		{"lost step", spec.CastExactlyOnce, always(dropStep)},
		{"repeated step", spec.CastExactlyOnce, always(repeatStep)},
		{"echo to the ingress", spec.CastExactlyOnce, always(func(s *model.Schedule, i int) {
			s.Steps = append(s.Steps, model.Step{From: s.Steps[i].To, To: s.Entries[0]})
		})},
		{"one twice, one never", spec.CastExactlyOnce, func(s *model.Schedule, i int) bool {
			s.Steps[i].To = s.Steps[(i+1)%len(s.Steps)].To
			return len(s.Steps) > 1
		}},
		{"send to self", spec.CastReachable, always(func(s *model.Schedule, i int) { s.Steps[i].From = s.Steps[i].To })},
		{"detached cycle", spec.CastReachable, atRelay(func(s *model.Schedule, in, out int) {
			s.Steps[in].From = s.Steps[out].To
		})},
		{"early send", spec.CastCausal, atRelay(func(s *model.Schedule, in, out int) {
			s.Steps[in], s.Steps[out] = s.Steps[out], s.Steps[in]
		})},
		{"reduce not flipped", spec.CastConverge, always(func(s *model.Schedule, _ int) { s.Op = model.Reduce })},
		{"lost contribution", spec.CastConverge, always(reversed(dropStep))},
		{"doubled contribution", spec.CastConverge, always(reversed(repeatStep))},
	}
}

func dropStep(s *model.Schedule, i int)   { s.Steps = slices.Delete(s.Steps, i, i+1) }
func repeatStep(s *model.Schedule, i int) { s.Steps = append(s.Steps, s.Steps[i]) }

func always(change func(*model.Schedule, int)) func(*model.Schedule, int) bool {
	return func(s *model.Schedule, i int) bool {
		change(s, i)
		return true
	}
}

func reversed(change func(*model.Schedule, int)) func(*model.Schedule, int) {
	return func(s *model.Schedule, i int) {
		*s = s.Reverse()
		change(s, i)
	}
}

// atRelay finds a rank that receives in step in and passes the value on in step out.
func atRelay(change func(s *model.Schedule, in, out int)) func(*model.Schedule, int) bool {
	return func(s *model.Schedule, i int) bool {
		for offset := range s.Steps {
			out := (i + offset) % len(s.Steps)
			if relay := s.Steps[out].From; relay != s.Entries[0] {
				change(s, slices.IndexFunc(s.Steps, func(step model.Step) bool { return step.To == relay }), out)
				return true
			}
		}
		return false
	}
}

// stranger returns a rank just beside the members, which is where an off-by-one lands.
func stranger(s model.Schedule) model.Rank {
	rank := s.Entries[0]
	for s.Has(rank) {
		rank++
	}
	return rank
}
