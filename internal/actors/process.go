package actors

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/spec"
)

// A Process is a [Handler] that speaks the protocol.
type Process struct {
	client  *adapter.Client[Question]
	promise Promise
	name    string
}

// Start starts a peer and greets it. The peer ends with ctx, or with [Process.Close].
func Start(ctx context.Context, peer adapter.Peer, timeout time.Duration) (*Process, error) {
	p := &Process{}
	p.client = adapter.NewClient[Question](ctx, peer, timeout, p.readHello)
	return p, p.client.Start()
}

func (p *Process) readHello(r *adapter.Reply) (err error) {
	requests := adapter.ListOf(r, r.Get("requests"), r.Text)
	if r.Err == nil && (!slices.Contains(requests, "start") || !slices.Contains(requests, "step")) {
		return errors.New(`its "requests" must list "start" and "step"`)
	}
	promise := Promise{Order: castlog.FIFO, Replies: r.Flag(r.Get("replies"))}
	if order := r.Get("order"); order.Given() {
		promise.Order, err = castlog.ParseOrder(r.Text(order))
	}
	if name := r.Get("name"); name.Given() {
		p.name = r.Text(name)
	}
	switch {
	case r.Err != nil:
		return r.Err
	case err != nil:
		return err
	case p.promise != Promise{} && p.promise != promise:
		return errors.New(`its "order" or "replies" is not what it was the first time`)
	}
	p.promise = promise
	return nil
}

// Name is what the handler calls itself, if anything.
func (p *Process) Name() string { return p.name }

// Promise is what the reply to hello said.
func (p *Process) Promise() Promise { return p.promise }

// Restart has the next question go to a fresh process.
func (p *Process) Restart() { p.Close() }

// Close ends the process.
func (p *Process) Close() { p.client.HangUp(100 * time.Millisecond) }

// Ask sends the questions as one batch.
func (p *Process) Ask(questions []Question) ([]Answer, error) {
	answers := make([]Answer, len(questions))
	for i, exchange := range p.client.AskAll(questions) {
		if exchange.Unasked {
			return nil, p.client.Stopped()
		}
		failure := exchange.Findings
		if len(failure) == 0 {
			var err error
			answers[i], err = readAnswer(exchange.Reply, questions[i])
			if err != nil {
				failure = spec.Found(spec.ConformWellFormed, "malformed", "%v", err)
			}
		}
		if len(failure) > 0 {
			answers[i] = Answer{Failure: append(failure, exchange.Evidence(failure[0].Law)...)}
		}
	}
	return answers, nil
}

func readAnswer(r *adapter.Reply, q Question) (Answer, error) {
	if why, refused := r.Refusal(); refused {
		return Answer{}, fmt.Errorf("it refuses the request: %s", why)
	}
	state := r.Get("state")
	if state.Text == nil {
		return Answer{}, errors.New(`"state" is missing`)
	}
	answer := Answer{State: canonical(state.Text)}
	if q.Event == "" {
		answer.Watches = r.Flag(r.Get("watches"))
		if len(readList(r, "send", readMessage))+len(readList(r, "deliver", (*adapter.Reply).Text)) > 0 || r.Flag(r.Get("timer")) {
			return Answer{}, errors.New("an actor cannot send, deliver or set a timer at the start, only in a step")
		}
		if len(readList(r, "results", readResult)) > 0 {
			return Answer{}, errors.New("an actor cannot give a result at the start, only in a step")
		}
		return answer, r.Err
	}
	answer.Timer = r.Flag(r.Get("timer"))
	answer.Send = readList(r, "send", readMessage)
	answer.Deliver = readList(r, "deliver", (*adapter.Reply).Text)
	answer.Results = readList(r, "results", readResult)
	return answer, r.Err
}

// readList returns nil for a list that is empty, null or left out.
func readList[T any](r *adapter.Reply, key string, item func(*adapter.Reply, adapter.Value) T) []T {
	v := r.Get(key)
	if !v.Given() {
		return nil
	}
	return append([]T(nil), adapter.ListOf(r, v, func(v adapter.Value) T { return item(r, v) })...)
}

func readMessage(r *adapter.Reply, v adapter.Value) Message {
	to, body := r.Pair(v, "a pair [to, body]")
	if to.Text.Kind() == '"' {
		return Message{To: canonical(to.Text), Body: canonical(body.Text)}
	}
	return Message{To: strconv.Itoa(r.Whole(to)), Body: canonical(body.Text)}
}

func readResult(r *adapter.Reply, v adapter.Value) Result {
	var keys map[string]jsontext.Value
	r.Decode(v, &keys, "an object")
	get := func(key string) adapter.Value {
		return adapter.Value{Name: fmt.Sprintf("a result's %q", key), Text: keys[key]}
	}
	result := Result{ID: r.Text(get("id"))}
	switch value, why := get("value"), get("error"); {
	case value.Given() == why.Given():
		r.Complain(v, `a result with either "value" or "error"`)
	case why.Given():
		result.Error = new(adapter.Reason(why))
	default:
		result.Value = adapter.ListOf(r, value, r.Rank)
	}
	return result
}
