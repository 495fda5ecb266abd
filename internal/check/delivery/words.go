package delivery

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	namesShown  = 6
	placesShown = 12
	eventsDrawn = 40
)

func show(value model.Value) string { return words.Clip(string(value), 60) }

func (x *index) castName(id castlog.CastID) string { return words.Clip(x.Casts[id].Name, 60) }

// castAt names the cast that an event is about.
func (x *index) castAt(ref castlog.Ref) string { return x.castName(x.Events[ref].Cast) }

// actor names the process that did an event.
func (x *index) actor(ref castlog.Ref) string { return x.Name(x.Events[ref].Process) }

// at is " (line 3)" for an event that is in a file.
func (x *index) at(ref castlog.Ref) string {
	if where := x.Where(ref); where != "" {
		return " (" + where + ")"
	}
	return ""
}

// names writes "ranks 5 and 6", or "client and rank 5".
func (x *index) names(processes []castlog.Process) string {
	shown := processes[:min(len(processes), namesShown)]
	allMembers := !slices.ContainsFunc(shown, func(p castlog.Process) bool { return !x.IsMember(p) })
	var names []string
	if allMembers && len(shown) > 1 {
		for _, p := range shown {
			names = append(names, fmt.Sprint(x.Rank(p)))
		}
		return "ranks " + words.List(names, len(processes))
	}
	for _, p := range shown {
		names = append(names, x.Name(p))
	}
	return words.List(names, len(processes))
}

// subject is [index.names] with the form of a verb that fits.
func (x *index) subject(processes []castlog.Process, singular, plural string) string {
	if len(processes) == 1 {
		return x.names(processes) + " " + singular
	}
	return x.names(processes) + " " + plural
}

func (x *index) destinations(id castlog.CastID) string {
	switch members := x.Casts[id].To.Members; {
	case len(members) == 0:
		return "nobody"
	case len(members) == x.Members.Len() && len(members) > 1:
		return "all"
	default:
		return x.names(members)
	}
}

// tell puts an event in words.
func (x *index) tell(ref castlog.Ref) string {
	e := x.Events[ref]
	who := x.actor(ref)
	cast := x.castAt(ref)
	switch e.Action {
	case castlog.Cast:
		return fmt.Sprintf("%s casts %s to %s", who, cast, x.destinations(e.Cast))
	case castlog.Deliver:
		return fmt.Sprintf("%s delivers %s", who, cast)
	case castlog.Reply:
		return fmt.Sprintf("%s replies %s to %s", who, show(e.Value), cast)
	case castlog.Result:
		return fmt.Sprintf("%s has the result %s for %s", who, show(e.Value), cast)
	case castlog.Fail:
		return fmt.Sprintf("%s learns that %s failed: %s", who, cast, show(e.Value))
	case castlog.Send:
		return fmt.Sprintf("%s sends %s to %s", who, cast, x.Name(e.Peer))
	default:
		return fmt.Sprintf("%s receives %s from %s", who, cast, x.Name(e.Peer))
	}
}

// tellAt is [index.tell] with the event's place.
func (x *index) tellAt(ref castlog.Ref) string { return x.tell(ref) + x.at(ref) }

// firstDistinct returns the first few events that exist, each once.
func firstDistinct(refs []castlog.Ref, limit int) (kept []castlog.Ref) {
	for _, ref := range refs {
		if ref != castlog.NoEvent && len(kept) < limit && !slices.Contains(kept, ref) {
			kept = append(kept, ref)
		}
	}
	return kept
}

func (x *index) places(refs []castlog.Ref) (places []spec.Place) {
	for _, ref := range firstDistinct(refs, placesShown) {
		e := x.Events[ref]
		place := spec.Place{Rank: x.Rank(e.Process), Event: new(int(ref)), Line: int(e.Line)}
		if len(x.Files) > 1 {
			place.File = x.Processes[e.Process].File.Name
		}
		places = append(places, place)
	}
	return places
}

// causesFirst orders a few events for a figure. Unlike the laws, it takes hops into account.
func (c *checker) causesFirst(refs []castlog.Ref) (ordered []castlog.Ref) {
	slices.SortFunc(refs, func(a, b castlog.Ref) int {
		return cmp.Or(cmp.Compare(c.position[a], c.position[b]), cmp.Compare(a, b))
	})
	isFree := func(effect castlog.Ref) bool {
		return !slices.ContainsFunc(refs, func(cause castlog.Ref) bool { return c.precedes(cause, effect) })
	}
	for len(refs) > 0 {
		next := max(slices.IndexFunc(refs, isFree), 0) // in a cycle none is free
		ordered = append(ordered, refs[next])
		refs = slices.Delete(refs, next, next+1)
	}
	return ordered
}

func (x *index) precedes(cause, effect castlog.Ref) bool {
	first, second := x.Events[cause], x.Events[effect]
	switch {
	case first.Process == second.Process:
		return cause < effect
	case first.Cast != second.Cast:
		return false
	case first.Action == castlog.Send:
		return first.Peer == second.Process
	case first.Action == castlog.Reply:
		return second.Action == castlog.Result
	}
	return first.Action == castlog.Cast
}

// figure draws the events of some accounts, causes first.
func (c *checker) figure(accounts []account) *spec.Figure {
	var faults, causes []castlog.Ref
	for _, told := range accounts {
		faults = append(faults, told.faults...)
		causes = append(causes, told.causes...)
	}
	refs := firstDistinct(slices.Concat(faults, causes), eventsDrawn)
	figure := spec.Figure{OmittedMoments: len(c.Events) - len(refs)}
	for _, ref := range c.causesFirst(refs) {
		e := c.Events[ref]
		moment := spec.Moment{Rank: c.Rank(e.Process), Label: c.tellAt(ref), Fault: slices.Contains(faults, ref), Line: int(e.Line)}
		moment.Caller = words.Clip(c.CallerName(e.Process), 20)
		if len(c.Spans) > 0 {
			moment.Begin, moment.End = ledger.Ends(c.Spans[ref])
		}
		if e.Action == castlog.Send {
			moment.To = new(c.Rank(e.Peer))
			moment.ToCaller = words.Clip(c.CallerName(e.Peer), 20)
		}
		figure.Sequence = append(figure.Sequence, moment)
	}
	if history := accounts[0].history; history != nil {
		figure.History = history()
	}
	return &figure
}
