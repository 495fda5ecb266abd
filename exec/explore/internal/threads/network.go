package threads

import (
	"slices"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
)

// A message in a queue is twice the number of the step that sent it, plus 1 if the network duplicated
// it. No step runs twice, so that names it.

func (s *System) senderOf(message int) *step { return &s.steps[message/2] }

func isDuplicated(message int) bool { return message%2 == 1 }

// noMessage is what a step that does not receive takes.
const noMessage = -1

// offers returns the messages that a step could take, until the next call. It has noMessage alone for
// a step that does not receive.
func (s *System) offers(st *step) []int {
	offers := s.scratch.offers[:0]
	switch {
	case st.in == nil:
		offers = append(offers, noMessage)
	case st.from != nil:
		queue := s.store.Items(st.from.queue)
		if s.Network != search.Unordered {
			queue = queue[:min(1, len(queue))]
		}
		offers = append(offers, queue...)
	case s.Network == search.Mailbox:
		arrivals := s.store.Items(st.in.arrivals)
		offers = append(offers, arrivals[:min(1, len(arrivals))]...)
	default:
		for _, message := range s.store.Items(st.in.arrivals) {
			if s.Network == search.Unordered || s.store.At(s.senderOf(message).out.queue, 0) == message {
				offers = append(offers, message)
			}
		}
	}
	s.scratch.offers = offers
	return slices.Compact(offers) // the copies of a duplicate are side by side
}

// firstOffer is a quick way to the first of offers, for a step that has one.
func (s *System) firstOffer(st *step) int {
	switch {
	case st.in == nil:
		return noMessage
	case st.from != nil:
		return s.store.At(st.from.queue, 0)
	}
	return s.store.At(st.in.arrivals, 0)
}

// hasOffer is a quick test for offers being non-empty.
func (s *System) hasOffer(st *step) bool {
	switch {
	case st.in == nil:
		return true
	case st.from != nil:
		return len(s.store.Items(st.from.queue)) > 0
	}
	return len(s.store.Items(st.in.arrivals)) > 0
}

func (s *System) hasRoom(st *step) bool {
	return st.out == nil || s.Buffer <= 0 || s.store.At(s.inFlight, st.out.connection.index) < s.Buffer
}

// transmit puts the copies of a step's message in flight.
func (s *System) transmit(st *step, chunks []int, copies int) {
	message := 2*st.number + copies/2
	for range copies {
		s.store.Append(st.out.queue, message)
		if st.out.open {
			s.store.Append(st.out.arrivals, message)
		}
	}
	for i := 0; i < len(chunks) && copies > 0; i++ {
		s.store.Set(s.payloads, st.payload+i, chunks[i])
	}
	s.store.Add(s.inFlight, st.out.connection.index, copies)
	s.wake(st.To)
}

// isRepeat reports whether the other copy of a message in flight has been taken.
func (s *System) isRepeat(message int) bool {
	queue := s.store.Items(s.senderOf(message).out.queue)
	at := slices.Index(queue, message)
	return isDuplicated(message) && !slices.Contains(queue[at+1:], message)
}

// chunksOf returns what a message in flight holds, until the next call.
func (s *System) chunksOf(message int) []int {
	sender := s.senderOf(message)
	chunks := s.store.Items(s.payloads)[sender.payload:][:sender.Len()]
	if sender.Lend {
		chunks = s.machine.Do(sender.id.Rank, sender.Step, nil)
	}
	s.scratch.message = append(s.scratch.message[:0], chunks...)
	return s.scratch.message
}

// take removes one copy of a message from the network.
func (s *System) take(message int) {
	sender := s.senderOf(message)
	stream := sender.out
	if !isDuplicated(message) || s.isRepeat(message) {
		for i := range sender.Len() {
			s.store.Set(s.payloads, sender.payload+i, 0)
		}
	}
	s.store.Remove(stream.queue, slices.Index(s.store.Items(stream.queue), message))
	if stream.open {
		s.store.Remove(stream.arrivals, slices.Index(s.store.Items(stream.arrivals), message))
	}
	s.store.Add(s.inFlight, stream.connection.index, -1)
	s.store.Add(s.untaken, stream.index, -1)
	s.wake(stream.from)
}

// flying returns the message of a step that sends, if it is in flight.
func (s *System) flying(st *step) (message int, ok bool) {
	for _, message := range s.store.Items(st.out.queue) {
		if message/2 == st.number {
			return message, true
		}
	}
	return 0, false
}
