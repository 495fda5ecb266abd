package ledger

import (
	"iter"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// Link is everything that one rank sent to another, and that the other received from it, each in
// that rank's own order.
type Link struct {
	model.Step
	Sends, Receives []Ref
}

func (l *Ledger) addMessage(links map[model.Step]*Link, ref Ref) {
	e := l.At(ref)
	step := model.Step{From: e.Rank, To: e.Peer}
	if e.Action == model.Receive {
		step = step.Flip()
	}
	link := links[step]
	if link == nil {
		link = &Link{Step: step}
		links[step], l.Links = link, append(l.Links, link)
	}
	if e.Action == model.Send {
		link.Sends = append(link.Sends, ref)
	} else {
		link.Receives = append(link.Receives, ref)
	}
}

// Fits reports whether a receive could be of a send. An end that logs no value fits any.
func (l *Ledger) Fits(send, receive Ref) bool {
	s, r := l.At(send), l.At(receive)
	return s.Round == r.Round && (s.Value == r.Value || s.Value == "" || r.Value == "")
}

// pair matches as many of a link's receives as can be, each with the earliest send that is left.
func (l *Ledger) pair(link *Link) {
	if slices.EqualFunc(link.Sends, link.Receives, l.Fits) {
		for i, send := range link.Sends {
			l.join(send, link.Receives[i])
		}
		return
	}
	valued := func(e *model.Event) (model.Value, bool) { return e.Value, e.Value != "" }
	bare := func(e *model.Event) (model.Value, bool) { return "", e.Value == "" }
	anyValue := func(e *model.Event) (model.Value, bool) { return "", e.Value != "" }
	l.pairBy(link, valued, valued)
	l.pairBy(link, anyValue, bare)
	l.pairBy(link, bare, anyValue)
	l.pairBy(link, bare, bare)
}

// pairBy matches, round by round, the unmatched ends that are picked and have equal keys.
func (l *Ledger) pairBy(link *Link, ofSend, ofReceive func(*model.Event) (key model.Value, picked bool)) {
	type content struct {
		round model.Round
		key   model.Value
	}
	waiting := map[content][]Ref{}
	for _, send := range link.Sends {
		if key, picked := ofSend(l.At(send)); picked && l.Partner[send] == None {
			c := content{l.At(send).Round, key}
			waiting[c] = append(waiting[c], send)
		}
	}
	for _, receive := range link.Receives {
		key, picked := ofReceive(l.At(receive))
		if c := (content{l.At(receive).Round, key}); picked && l.Partner[receive] == None && len(waiting[c]) > 0 {
			l.join(waiting[c][0], receive)
			waiting[c] = waiting[c][1:]
		}
	}
}

func (l *Ledger) join(send, receive Ref) { l.Partner[send], l.Partner[receive] = receive, send }

// Changed yields each send and receive that are unmatched and in the same place on a link. On an ordered link
// they are one message, whose content has changed.
func (l *Ledger) Changed(link *Link) iter.Seq2[Ref, Ref] {
	return func(yield func(send, receive Ref) bool) {
		for i := range min(len(link.Sends), len(link.Receives)) {
			send, receive := link.Sends[i], link.Receives[i]
			if l.Unmatched(send) && l.Unmatched(receive) && !yield(send, receive) {
				return
			}
		}
	}
}

// Unmatched reports whether a send or a receive has no other end.
func (l *Ledger) Unmatched(ref Ref) bool { return l.Partner[ref] == None }

// Causality runs the logs side by side, holding each receive until its send. It returns the length
// of the longest chain of events that ends at each, and the receives of a cycle if there is one.
func (l *Ledger) Causality() (depths []int, cycle []Ref) {
	depths = make([]int, len(l.Events))
	reached := make(map[*Log]int, len(l.Logs))
	held := make([]bool, len(l.Events))
	for ready := slices.Clone(l.Logs); len(ready) > 0; {
		log := ready[len(ready)-1]
		ready = ready[:len(ready)-1]
		i := reached[log]
		for ; i < len(log.Events); i++ {
			ref, depth := log.Events[i], 0
			if i > 0 {
				depth = depths[log.Events[i-1]]
			}
			if partner := l.Partner[ref]; partner != None && l.At(ref).Action == model.Receive {
				held[ref] = depths[partner] == 0
				if held[ref] {
					break
				}
				depth = max(depth, depths[partner])
			} else if partner != None && held[partner] {
				ready = append(ready, l.logs[l.At(partner).Rank])
			}
			depths[ref] = depth + 1
		}
		reached[log] = i
	}
	for _, log := range l.Logs {
		if reached[log] < len(log.Events) {
			return depths, l.cycleFrom(log, reached)
		}
	}
	return depths, nil
}

// cycleFrom follows each held receive to the rank that has yet to send, until a rank comes up again.
func (l *Ledger) cycleFrom(log *Log, reached map[*Log]int) []Ref {
	var path []Ref
	for seen := map[*Log]int{}; ; log = l.logs[l.At(path[len(path)-1]).Peer] {
		if at, again := seen[log]; again {
			return path[at:]
		}
		seen[log], path = len(path), append(path, log.Events[reached[log]])
	}
}
