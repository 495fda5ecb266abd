package castfile

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// addEvent adds the record that has been scanned to the log.
func (r *reader) addEvent(line int) error {
	name := eventOf(r.record)
	if !slices.Contains(eventNames, name) {
		return fmt.Errorf("the event %.40s is not %s", r.record.Raw(keyEvent), words.Choices(eventNames))
	}
	if r.record.Repeated != "" {
		return fmt.Errorf("the key %q is repeated", r.record.Repeated)
	}
	process, err := r.process(keyRank)
	switch {
	case err != nil:
		return err
	case name == "end":
		return r.log.End(process)
	case name == "crash":
		r.log.Crash(process)
		return nil
	}
	e := castlog.Event{Process: process, Line: int32(line)}
	e.Cast, err = r.id()
	if err != nil {
		return err
	}
	span, err := r.span()
	if err != nil {
		return err
	}
	if err := r.readAction(&e, name); err != nil {
		return err
	}
	if e.Action == castlog.Cast {
		return r.addCast(e, span)
	}
	return r.log.Add(e, span)
}

// readAction sets an event's action, and the value or the peer that goes with it.
func (r *reader) readAction(e *castlog.Event, name string) (err error) {
	valueKey := keyValue
	switch name {
	case "send":
		e.Action = castlog.Send
		e.Peer, err = r.process(keyPeer)
		return err
	case "receive":
		e.Action = castlog.Receive
		e.Peer, err = r.process(keyPeer)
		return err
	case "cast":
		e.Action = castlog.Cast
	case "deliver":
		e.Action = castlog.Deliver
	case "reply":
		e.Action = castlog.Reply
	default:
		e.Action = castlog.Result
		switch failed := r.record.Has(keyError); {
		case failed && r.record.Has(keyValue):
			return errors.New(`a result has "value" or "error", but this has both`)
		case failed:
			e.Action = castlog.Fail
			valueKey = keyError
		case !r.record.Has(keyValue):
			return errors.New(`a result has "value" or "error", but this has neither`)
		}
	}
	e.Value, err = r.record.Payload(valueKey)
	if (e.Action == castlog.Reply || e.Action == castlog.Result) && r.log.CombinesIntegers() {
		e.Value = jsonfile.UnquotedNumber(e.Value)
	}
	return err
}

// process reads "rank" or "peer".
func (r *reader) process(k jsonfile.Key) (castlog.Process, error) {
	if !r.record.Has(k) {
		return 0, r.record.Missing(k)
	}
	n, plain := r.record.PlainInteger(k)
	rank := model.Rank(n)
	if !plain {
		if name := r.record.Text(k); len(name) > 0 && (name[0] > '9' || !files.Decimal.Match(name)) {
			return r.log.Caller(string(name)), nil
		}
		var err error
		rank, err = jsonfile.ValueOf(r.record, k, (*jsonfile.Reader).Rank)
		if err != nil {
			return 0, err
		}
	}
	process, err := r.log.Member(rank)
	if err != nil && k == keyPeer { // hops are not judged, and may go anywhere
		return r.log.Caller(fmt.Sprint("rank ", rank)), nil
	}
	return process, err
}

func (r *reader) id() (castlog.CastID, error) {
	raw := r.record.Raw(keyID)
	switch {
	case !r.record.Has(keyID):
		return 0, r.record.Missing(keyID)
	case raw[0] == '"':
		return r.log.ID(r.record.Text(keyID)), nil
	}
	if _, plain := r.record.PlainInteger(keyID); plain {
		return r.log.ID(raw), nil
	}
	id, err := r.record.Payload(keyID)
	if err != nil || strings.Trim(string(id), "-0123456789") != "" {
		return 0, fmt.Errorf("the id %.40s is neither text nor an integer", raw)
	}
	return r.log.ID([]byte(id)), nil
}

// span reads the times only if the clock is shared, since no others are compared.
func (r *reader) span() (span model.Span, err error) {
	if !r.log.SharedClock {
		return span, nil
	}
	var endErr error
	span.Begin, span.HasBegin, err = r.record.Integer(keyBegin)
	span.End, span.HasEnd, endErr = r.record.Integer(keyEnd)
	return span, cmp.Or(err, endErr)
}

func (r *reader) addCast(e castlog.Event, span model.Span) error {
	to, err := r.destinations()
	if err != nil {
		return err
	}
	replies, err := r.record.Bool(keyReplies, false)
	if err != nil {
		return err
	}
	return r.log.AddCast(e, span, to, replies)
}

func (r *reader) destinations() (*castlog.Set, error) {
	if !r.record.Has(keyTo) {
		return nil, r.record.Missing(keyTo)
	}
	if set := r.sets[string(r.record.Raw(keyTo))]; set != nil {
		return set, nil
	}
	ranks, err := jsonfile.ValueOf(r.record, keyTo, r.ranks)
	if err != nil {
		return nil, err
	}
	set, err := r.log.NewSet(ranks)
	r.sets[string(r.record.Raw(keyTo))] = set
	return set, err
}

// ranks reads a list, rank text, "all", a tile object or one rank.
func (r *reader) ranks(in *jsonfile.Reader) (iter.Seq[model.Rank], error) {
	switch in.Peek() {
	case '{':
		tile, err := in.Tile()
		return model.Group{Members: tile}.Live(), err
	case '[':
		list, err := jsonfile.ListOf(in, in.Rank)
		return model.Ranks(list...).All(), err
	case '"':
		if words.Fold(string(r.record.Text(keyTo))) == "all" {
			return model.Group{Members: r.log.Members}.Live(), nil
		}
		set, err := jsonfile.Parsed(in, model.ParseRanks)
		return set.All(), err
	}
	rank, err := in.Rank()
	return model.Ranks(rank).All(), err
}
