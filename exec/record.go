package exec

import (
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/tilecheck/tilecheck/model"
)

// payload is a list of items, one value, or nothing.
type payload[T any] struct {
	items    []Item[T]
	value    T
	hasValue bool
}

func one[T any](value T) payload[T] { return payload[T]{value: value, hasValue: true} }

func (p payload[T]) encode() ([]byte, error) {
	if p.hasValue {
		return json.Marshal(p.value)
	}
	if p.items == nil {
		return nil, nil
	}
	pairs := make([][2]any, len(p.items))
	for i, item := range p.items {
		pairs[i] = [2]any{item.Rank, item.Value}
	}
	return json.Marshal(pairs)
}

// begin stamps the beginning of an event, if there is a trace.
func (a *actor[T]) begin(action model.Action, round model.Round, content payload[T]) model.Event {
	if !a.Trace {
		return model.Event{}
	}
	text, err := content.encode()
	if err != nil {
		a.stop(fmt.Errorf("rank %d has a value that a trace cannot hold: %w", a.rank, err))
		runtime.Goexit()
	}
	return model.Event{Rank: a.rank, Action: action, Round: round, Value: model.Value(text), Span: a.now()}
}

// record stamps the end of an event and logs it.
func (a *actor[T]) record(event model.Event) {
	if a.Trace {
		event.End = a.clock.Add(1)
		a.log = append(a.log, event)
	}
}

func (a *actor[T]) now() model.Span {
	tick := a.clock.Add(1)
	return model.During(tick, tick)
}

// call logs a start or a finish.
func (a *actor[T]) call(action model.Action, content payload[T]) {
	a.record(a.begin(action, a.round, content))
	if a.Trace && len(a.stamps) > 0 {
		a.log[len(a.log)-1].Span, a.stamps = a.stamps[0], a.stamps[1:]
	}
	if action == model.Finish && a.round == 0 && a.suffers(FaultFinishTwice) {
		a.record(a.begin(action, a.round, content))
	}
}
