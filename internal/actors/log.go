package actors

import (
	"context"
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// castLog makes a witness's run, and returns it as a cast log.
//
// The log says that it is whole only if its fault shows in no other way. A run that stops at a wrong step has
// messages on their way, and a whole log would have those reported as lost.
func (found witness) castLog(ctx context.Context) (*castlog.Log, error) {
	w := found.world
	log, err := castlog.New(castlog.Header{Members: w.Tile, Order: w.promise.Order, Combine: model.Append})
	if err != nil {
		return nil, err
	}
	file := &castlog.File{}
	log.Begin(file)
	for _, name := range w.callers() {
		log.Caller(name)
	}
	w.undo(w.origin)
	defer w.undo(w.origin)
	for _, m := range found.run {
		if err := w.logMove(log, m); err != nil {
			return nil, err
		}
		w.do(m)
	}
	file.Closed = delivery.Judge(context.WithoutCancel(ctx), log).Findings.Against(found.law).Verdict() != spec.Violated
	return log, nil
}

// logMove logs a move before it is made. A member replies with its own rank as soon as it first delivers.
func (w *world) logMove(log *castlog.Log, m move) error {
	if m.kind == crash {
		log.Crash(m.actor)
	}
	s := w.stepOfMove(m)
	if s == nil || s.failure != nil {
		return nil
	}
	var errs []error
	add := func(action castlog.Action, id string, value []byte) {
		event := castlog.Event{Process: m.actor, Action: action, Cast: log.ID([]byte(id)), Value: model.Value(value)}
		errs = append(errs, log.Add(event, model.Span{}))
	}
	if m.kind == makeCast {
		c := w.casts[w.nextCast(m.actor)]
		event := castlog.Event{Process: m.actor, Action: castlog.Cast, Cast: log.ID([]byte(c.id))}
		errs = append(errs, log.AddCast(event, model.Span{}, c.to, w.promise.Replies))
	}
	owesReply := w.addressed[m.actor] &^ w.delivered(m.actor)
	for i, number := range s.deliveries {
		add(castlog.Deliver, s.answer.Deliver[i], nil)
		if number != noCast && has(owesReply, number) {
			owesReply &^= 1 << number
			add(castlog.Reply, s.answer.Deliver[i], fmt.Appendf(nil, "[%d]", w.names.Rank(m.actor)))
		}
	}
	for _, result := range s.answer.Results {
		if result.Error != nil {
			add(castlog.Fail, result.ID, mustMarshal(*result.Error))
		} else {
			add(castlog.Result, result.ID, mustMarshal(append([]model.Rank{}, result.Value...)))
		}
	}
	return errors.Join(errs...)
}
