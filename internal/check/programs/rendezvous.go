package programs

import "slices"

// rendezvous is attempt for a step that communicates while connections hold nothing. A send, the steps
// that receive and send as one, and the receive at the end of that chain all run together. Readiness
// spreads backwards from that receive, and the plain send at the start sets the chain off.
func (r *scheduler) rendezvous(s *thread) bool {
	if s.step().Kind.Receives() {
		r.listen(s)
		return false
	}
	var room [4]*thread
	chain := room[:0]
	for next := s.out.listener(s); next != nil; next = next.onward {
		if !next.listening || len(chain) > 0 && next.since > chain[len(chain)-1].since {
			break // a rival took the receiver that the chain counted on
		}
		chain = append(chain, next)
	}
	if len(chain) == 0 || chain[len(chain)-1].onward != nil {
		r.hangUp(chain)
		r.blockSender(s)
		return len(chain) > 0 // there may be another listener
	}
	r.hangUp(chain)
	passed := r.execute(s, noMessage)
	for _, next := range chain {
		passed = r.execute(next, passed)
	}
	return true
}

// hangUp ends the listening of some threads, and gives each another turn.
func (r *scheduler) hangUp(chain []*thread) {
	for _, s := range chain {
		s.in.listeners = slices.DeleteFunc(s.in.listeners, func(other *thread) bool { return other == s })
		s.listening, r.ready = false, append(r.ready, s)
	}
}

func (r *scheduler) listen(s *thread) {
	if s.listening {
		return
	}
	s.onward = nil
	if s.step().Kind.Sends() {
		s.onward = s.out.listener(s)
		if s.onward == nil {
			s.out.await(s)
			return
		}
	}
	r.listens++
	s.since = r.listens
	s.listening, s.in.listeners = true, append(s.in.listeners, s)
	r.wake(&s.in.waiting)
	slices.SortFunc(s.in.awaitedSources, func(a, b *connection) int { return a.position - b.position })
	for _, feed := range s.in.awaitedSources {
		r.wake(&feed.waiting)
		feed.awaited = false
	}
	s.in.awaitedSources = s.in.awaitedSources[:0]
}

// listener returns a thread that is ready to take what sender's next step sends.
func (w *connection) listener(sender *thread) *thread {
	for _, listeners := range [][]*thread{w.listeners, w.any.listeners} {
		for _, s := range listeners {
			if s.step().Tag == sender.step().Tag {
				return s
			}
		}
	}
	return nil
}
