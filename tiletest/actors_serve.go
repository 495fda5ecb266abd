package tiletest

import (
	"encoding/json"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
)

// servedActor has an [Actor] speak the protocol inside this process, so that it is judged as any other handler is.
type servedActor[State, Body any] struct {
	actor   Actor[State, Body]
	order   castlog.Order
	replies bool
}

type actorRequest[State, Body any] struct {
	ID      int         `json:"id"`
	Type    string      `json:"type"`
	Rank    wireAddress `json:"rank"`
	Tile    model.Tile  `json:"tile"`
	Callers []Address   `json:"callers"`
	State   State       `json:"state"`
	Event   struct {
		Kind string       `json:"kind"`
		ID   string       `json:"id"`
		To   []model.Rank `json:"to"`
		From wireAddress  `json:"from"`
		Body Body         `json:"body"`
		Rank model.Rank   `json:"rank"`
	} `json:"event"`
}

type actorReply struct {
	ID       int           `json:"id"`
	Panic    *string       `json:"panic,omitempty"`
	Requests []string      `json:"requests,omitempty"`
	Order    castlog.Order `json:"order,omitempty"`
	Replies  bool          `json:"replies,omitempty"`
	State    any           `json:"state"`
	Watches  bool          `json:"watches,omitempty"`
	Send     [][2]any      `json:"send,omitempty"`
	Deliver  []string      `json:"deliver,omitempty"`
	Results  []wireResult  `json:"results,omitempty"`
	Timer    bool          `json:"timer,omitempty"`
}

type wireResult struct {
	ID    string       `json:"id"`
	Value []model.Rank `json:"value,omitzero"`
	Error string       `json:"error,omitempty"`
}

// A wireAddress is written as a number for a member, and as a string for a caller.
type wireAddress Address

func (a wireAddress) MarshalJSON() ([]byte, error) {
	if rank, isMember := Address(a).Rank(); isMember {
		return json.Marshal(rank)
	}
	return json.Marshal(string(a))
}

func (a *wireAddress) UnmarshalJSON(text []byte) error {
	if text[0] == '"' {
		return json.Unmarshal(text, (*string)(a))
	}
	*a = wireAddress(text)
	return nil
}

func (s servedActor[State, Body]) peer() adapter.Func {
	return func(line []byte) (reply []byte) {
		var request actorRequest[State, Body]
		defer func() {
			if problem := recover(); problem != nil {
				reply, _ = json.Marshal(actorReply{ID: request.ID, Panic: new(fmt.Sprint(problem))}) // it holds only text
			}
		}()
		if err := json.Unmarshal(line, &request); err != nil {
			panic(fmt.Errorf("a state or a body does not come back from its JSON: %w", err))
		}
		reply, err := json.Marshal(s.answer(request))
		if err != nil {
			panic(fmt.Errorf("a state or a body has no JSON: %w", err))
		}
		return reply
	}
}

func (s servedActor[State, Body]) answer(request actorRequest[State, Body]) actorReply {
	self := Address(request.Rank)
	switch request.Type {
	case "hello":
		return actorReply{ID: request.ID, Requests: []string{"start", "step"}, Order: s.order, Replies: s.replies}
	case "start":
		state, watches := s.actor.Start(self, request.Tile, request.Callers)
		return actorReply{ID: request.ID, State: state, Watches: watches}
	}
	e := request.Event
	event := Event[Body]{Kind: e.Kind, ID: e.ID, To: e.To, From: Address(e.From), Body: e.Body, Rank: e.Rank}
	reaction := s.actor.Step(self, request.Tile, request.State, event)
	reply := actorReply{ID: request.ID, State: reaction.State, Deliver: reaction.Deliver, Timer: reaction.Timer}
	for _, message := range reaction.Send {
		reply.Send = append(reply.Send, [2]any{wireAddress(message.To), message.Body})
	}
	for _, result := range reaction.Results {
		written := wireResult{ID: result.ID, Error: result.Error}
		if result.Error == "" {
			written.Value = append([]model.Rank{}, result.Ranks...)
		}
		reply.Results = append(reply.Results, written)
	}
	return reply
}
