package model

import "math"

// Round numbers the collectives that one group runs back to back, from 0.
type Round int64

// Value is a payload as compact JSON, or empty where there is none. Values are compared as text,
// so one trace must spell equal values alike.
type Value string

// Combine names the operator of a reduction.
type Combine string

// The operators whose results a trace's checker can work out.
const (
	Sum    Combine = "sum" // on integers of any size, as are Min and Max
	Min    Combine = "min"
	Max    Combine = "max"
	Append Combine = "append" // on lists
)

// Action is what a rank does in an [Event].
type Action uint8

// The actions. Start carries a rank's input, if it has one, and Finish its result, if it gets one.
const (
	Start Action = iota
	Send
	Receive
	Finish
)

func (a Action) String() string { return [...]string{"start", "send", "receive", "finish"}[a] }

// Span is when an event happened, on the clock that all ranks share. Both ends are included, and
// either may be unknown. The zero value is an event without times.
type Span struct {
	Begin, End       int64
	HasBegin, HasEnd bool
}

// During returns the span with both ends known.
func During(begin, end int64) Span { return Span{begin, end, true, true} }

// Earliest returns the first instant at which the event may have taken effect.
func (s Span) Earliest() int64 {
	if s.HasBegin {
		return s.Begin
	}
	return math.MinInt64
}

// Latest returns the last instant at which the event may have taken effect.
func (s Span) Latest() int64 {
	if s.HasEnd {
		return s.End
	}
	return math.MaxInt64
}

// Event is one thing that a rank did.
type Event struct {
	Rank   Rank
	Action Action
	// Peer is the other end of a Send or a Receive.
	Peer  Rank
	Round Round
	Value Value
	Span
	// Line is where a file has the event, or 0.
	Line int
}

// Trace is what the members of a group did in some rounds of one collective.
type Trace struct {
	Group
	Op Op
	// Root plays no part in a collective that has none.
	Root    Rank
	Rounds  Round
	Combine Combine
	// Wrap, if above 0, is the width in bits at which a sum wraps around.
	Wrap int
	// InRankOrder demands that Append and Gather keep ascending rank order.
	InRankOrder bool
	// UnorderedLinks lets one message overtake another between the same two ranks.
	UnorderedLinks bool
	// FIFOLinks says outright that none does, so that overtaking is judged even without times.
	FIFOLinks bool
	// Events has each rank's events in its own order. Those of different ranks are mixed in any way.
	Events []Event
	// Closed says that no event is missing from the end.
	Closed bool
}
