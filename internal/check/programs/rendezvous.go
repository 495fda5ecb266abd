package programs

import "slices"

// rendezvous is attempt for a step that communicates while connections hold nothing. A send, the steps
// that receive and send as one, and the receive at the end of that chain all run together. Readiness
// spreads backwards from that receive, and the plain send at the start sets the chain off.
func (r *programRun) rendezvous(s *strand) bool {
	if s.step().Kind.Receives() {
		r.listen(s)
		return false
	}
	var room [4]*strand
	chain := room[:0]
	for next := s.out.listener(s); next != nil; next = next.onward {
		if !next.listening || len(chain) > 0 && next.since > chain[len(chain)-1].since {
			break // a rival took the receiver that the chain counted on
		}
		chain = append(chain, next)
	}
	if len(chain) == 0 || chain[len(chain)-1].onward != nil {
		r.hangUp(chain)
		r.cramp(s)
		return len(chain) > 0 // there may be another listener
	}
	r.hangUp(chain)
	message := r.execute(s, parcel{sender: noStep})
	for _, next := range chain {
		message = r.execute(next, message)
	}
	return true
}

// hangUp ends the listening of some threads, and gives each another turn.
func (r *programRun) hangUp(chain []*strand) {
	for _, s := range chain {
		s.in.listeners = slices.DeleteFunc(s.in.listeners, func(other *strand) bool { return other == s })
		s.listening, r.ready = false, append(r.ready, s)
	}
}

func (r *programRun) listen(s *strand) {
	if s.listening {
		return
	}
	if s.onward = nil; s.step().Kind.Sends() {
		if s.onward = s.out.listener(s); s.onward == nil {
			r.park(s, &s.out.waiting)
			return
		}
	}
	r.listens++
	s.since = r.listens
	s.listening, s.in.listeners = true, append(s.in.listeners, s)
	r.wake(&s.in.waiting)
	for _, feed := range s.in.feeds {
		r.wake(&feed.waiting)
	}
}

// listener returns a thread that is ready to take what sender's next step sends.
func (w *wire) listener(sender *strand) *strand {
	for _, listeners := range [][]*strand{w.listeners, w.any.listeners} {
		for _, s := range listeners {
			if s.step().Tag == sender.step().Tag {
				return s
			}
		}
	}
	return nil
}
