package tiletest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// relayMesh is the protocol of examples/actors/mesh.py, with the bug that it names, if any.
type relayMesh string

type meshStop struct {
	Rank   model.Rank
	Number int
}

type meshBody struct {
	ID     string
	Sender Address
	// Route is set on the way down, and Ranks on the way up.
	Route []meshStop
	Ranks []model.Rank
}

type meshJoin struct {
	Parent, Sender Address
	Number         int
	Ranks, Awaited []model.Rank
}

type meshCast struct {
	Route   []meshStop
	Replied []model.Rank
	Tries   int
}

type meshState struct {
	Counts   map[model.Rank]int
	Open     map[string]*meshCast
	Dead     []model.Rank
	Expected map[Address]int
	Held     map[string]string
	Joins    map[string]*meshJoin
}

type meshStep struct {
	Reaction[meshState, meshBody]
	bug  relayMesh
	self Address
}

func (bug relayMesh) Start(self Address, _ model.Tile, _ []Address) (meshState, bool) {
	_, isMember := self.Rank()
	return meshState{
		Counts: map[model.Rank]int{}, Open: map[string]*meshCast{}, Expected: map[Address]int{},
		Held: map[string]string{}, Joins: map[string]*meshJoin{},
	}, !isMember && bug != "does not watch"
}

func (bug relayMesh) Step(self Address, _ model.Tile, state meshState, e Event[meshBody]) Reaction[meshState, meshBody] {
	s := &meshStep{bug: bug, self: self}
	s.State = state
	switch {
	case e.Kind == "cast":
		cast := &meshCast{}
		for _, rank := range e.To {
			cast.Route = append(cast.Route, meshStop{rank, state.Counts[rank]})
			state.Counts[rank]++
		}
		state.Open[e.ID] = cast
		s.launch(e.ID)
	case e.Kind == "timeout":
		s.retry()
	case e.Kind == "down":
		s.State.Dead = union(state.Dead, []model.Rank{e.Rank})
	case e.Body.Route != nil:
		s.relay(e.From, e.Body)
		s.hold(e.Body)
	default:
		s.takeReply(e.Body)
	}
	s.answerParents()
	s.closeCasts()
	s.Timer = len(state.Open) > 0 && bug != "never retries"
	return s.Reaction
}

func union(a, b []model.Rank) []model.Rank {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

func (s *meshStep) send(to Address, body meshBody) {
	s.Send = append(s.Send, Message[meshBody]{to, body})
}

func (s *meshStep) silent(cast *meshCast) []meshStop {
	return slices.DeleteFunc(slices.Clone(cast.Route), func(stop meshStop) bool {
		return slices.Contains(cast.Replied, stop.Rank) || slices.ContainsFunc(s.State.Dead, func(dead model.Rank) bool {
			return dead == stop.Rank || s.bug == "keeps the dead in 32 bits" && dead%32 == stop.Rank%32
		})
	})
}

func (s *meshStep) launch(id string) {
	route := s.silent(s.State.Open[id])
	if s.bug == "retries through the dead" {
		route = s.State.Open[id].Route
	}
	if len(route) > 0 {
		s.send(AddressOf(route[0].Rank), meshBody{ID: id, Sender: s.self, Route: route})
	}
}

func (s *meshStep) retry() {
	for _, id := range slices.Sorted(maps.Keys(s.State.Open)) {
		switch cast := s.State.Open[id]; {
		case s.bug == "counts its tries":
			cast.Tries++
		case s.bug == "numbers a retry anew" && cast.Tries == 0:
			cast.Tries++
			for i := range cast.Route {
				cast.Route[i].Number++
			}
		}
		s.launch(id)
	}
}

func (s *meshStep) relay(parent Address, body meshBody) {
	middle := 1 + len(body.Route)/2
	parts := [][]meshStop{body.Route[1:middle], body.Route[middle:]}
	for _, part := range parts {
		if len(part) > 0 {
			s.send(AddressOf(part[0].Rank), meshBody{ID: body.ID, Sender: body.Sender, Route: part})
		}
	}
	join := &meshJoin{Parent: parent, Sender: body.Sender, Number: body.Route[0].Number}
	for _, stop := range body.Route {
		join.Ranks = append(join.Ranks, stop.Rank)
	}
	if s.bug != "replies for its subtree at once" {
		join.Awaited = slices.Clone(join.Ranks[1:])
	}
	s.State.Joins[body.ID] = join
}

func (s *meshStep) hold(body meshBody) {
	expected := s.State.Expected
	number := body.Route[0].Number
	key := func(number int) string {
		if s.bug == "has one buffer for all senders" {
			return fmt.Sprint(number)
		}
		return fmt.Sprint(body.Sender, " ", number)
	}
	switch {
	case s.bug == "has no reorder buffer" && number >= expected[body.Sender],
		s.bug == "delivers old casts again" && number < expected[body.Sender]:
		s.Deliver = append(s.Deliver, body.ID)
		expected[body.Sender] = max(expected[body.Sender], number+1)
	case s.bug == "panics on an old cast" && number < expected[body.Sender]:
		panic("an old cast")
	case number >= expected[body.Sender]:
		s.State.Held[key(number)] = body.ID
	}
	for s.State.Held[key(expected[body.Sender])] != "" {
		s.Deliver = append(s.Deliver, s.State.Held[key(expected[body.Sender])])
		delete(s.State.Held, key(expected[body.Sender]))
		expected[body.Sender]++
	}
}

func (s *meshStep) takeReply(body meshBody) {
	if join := s.State.Joins[body.ID]; join != nil {
		join.Awaited = slices.DeleteFunc(join.Awaited, func(rank model.Rank) bool { return slices.Contains(body.Ranks, rank) })
	}
	_, isMember := s.self.Rank()
	switch cast := s.State.Open[body.ID]; {
	case cast != nil:
		cast.Replied = union(cast.Replied, body.Ranks)
	case s.bug == "passes on a late reply" && !isMember:
		s.Results = append(s.Results, CastResult{ID: body.ID, Ranks: body.Ranks})
	}
}

func (s *meshStep) answerParents() {
	for _, id := range slices.Sorted(maps.Keys(s.State.Joins)) {
		join := s.State.Joins[id]
		delivered := join.Number < s.State.Expected[join.Sender] || s.bug == "replies while it holds the cast"
		if delivered && len(join.Awaited) == 0 {
			delete(s.State.Joins, id)
			s.send(join.Parent, meshBody{ID: id, Ranks: join.Ranks})
		}
	}
}

func (s *meshStep) closeCasts() {
	for _, id := range slices.Sorted(maps.Keys(s.State.Open)) {
		cast := s.State.Open[id]
		if len(s.silent(cast)) > 0 {
			continue
		}
		delete(s.State.Open, id)
		if s.bug == "counts the dead as replies" {
			cast.Replied = union(cast.Replied, s.State.Dead)
		}
		if s.bug != "forgets a cast to the dead" || len(cast.Replied) > 0 {
			s.Results = append(s.Results, CastResult{ID: id, Ranks: cast.Replied})
		}
	}
}

// sequencer has the first member put all casts in one order. It needs links that keep their order.
type sequencer string

type sequenced struct {
	ID string
	// To is set on the way to the first member.
	To []model.Rank
}

func (sequencer) Start(Address, model.Tile, []Address) (struct{}, bool) { return struct{}{}, false }

func (bug sequencer) Step(_ Address, tile model.Tile, _ struct{}, e Event[sequenced]) (r Reaction[struct{}, sequenced]) {
	to := e.Body.To
	switch {
	case e.Kind == "cast" && bug == "is bypassed":
		to = e.To
		e.Body.ID = e.ID
	case e.Kind == "cast":
		r.Send = []Message[sequenced]{{AddressOf(tile.Root()), sequenced{e.ID, e.To}}}
	case to == nil:
		r.Deliver = []string{e.Body.ID}
	case bug == "sends to the whole tile":
		to = slices.Collect(tile.All())
	}
	for _, rank := range to {
		r.Send = append(r.Send, Message[sequenced]{AddressOf(rank), sequenced{ID: e.Body.ID}})
	}
	return r
}

// vectorClocks is causal broadcast among members.
type vectorClocks string

type stamped struct {
	ID    string
	From  model.Rank
	Clock []int
}

type clockState struct {
	Clock []int
	Held  map[string]stamped
}

func (vectorClocks) Start(_ Address, tile model.Tile, _ []Address) (clockState, bool) {
	return clockState{make([]int, tile.Len()), map[string]stamped{}}, false
}

func (bug vectorClocks) Step(self Address, _ model.Tile, state clockState, e Event[stamped]) (r Reaction[clockState, stamped]) {
	me, _ := self.Rank()
	if e.Kind == "cast" {
		e.Body = stamped{e.ID, me, slices.Clone(state.Clock)}
		for _, rank := range slices.DeleteFunc(e.To, func(rank model.Rank) bool { return rank == me }) {
			r.Send = append(r.Send, Message[stamped]{AddressOf(rank), e.Body})
		}
	}
	state.Held[e.Body.ID] = e.Body
	for range len(state.Held) {
		for _, id := range slices.Sorted(maps.Keys(state.Held)) {
			held := state.Held[id]
			ready := held.Clock[held.From] == state.Clock[held.From]
			for rank, count := range held.Clock {
				ready = ready && (count <= state.Clock[rank] || bug == "looks only at the sender's count")
			}
			if ready {
				r.Deliver = append(r.Deliver, id)
				state.Clock[held.From]++
				delete(state.Held, id)
			}
		}
	}
	r.State = state
	return r
}

// ring passes each cast round all members, and the sender reports an error if it does not come back.
type ring string

type token struct {
	ID     string
	Sender Address
	To     []model.Rank
}

// ringState is the casts that a member has seen, or that a sender waits for.
type ringState map[string]bool

func (ring) Start(Address, model.Tile, []Address) (ringState, bool) { return ringState{}, false }

func (bug ring) Step(self Address, tile model.Tile, state ringState, e Event[token]) (r Reaction[ringState, token]) {
	me, isMember := self.Rank()
	switch {
	case e.Kind == "cast":
		state[e.ID] = true
		r.Send = []Message[token]{{"0", token{e.ID, self, e.To}}}
	case e.Kind == "timeout":
		for _, id := range slices.Sorted(maps.Keys(state)) {
			r.Results = append(r.Results, CastResult{ID: id, Error: "it did not come back"})
		}
		clear(state)
	case !isMember && state[e.Body.ID]:
		delete(state, e.Body.ID)
		r.Results = []CastResult{{ID: e.Body.ID, Ranks: e.Body.To}}
	case isMember && !state[e.Body.ID]:
		state[e.Body.ID] = true
		if slices.Contains(e.Body.To, me) {
			r.Deliver = []string{e.Body.ID}
		}
		next := AddressOf(me + 1)
		if int(me)+1 == tile.Len() && bug != "does not close" {
			next = e.Body.Sender
		} else if int(me)+1 == tile.Len() {
			next = "0"
		}
		r.Send = []Message[token]{{next, e.Body}}
	}
	r.State = state
	r.Timer = !isMember && len(state) > 0
	return r
}
