package tracefile

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// traceReader reads a header, events and a closing line, or several such logs of one run.
type traceReader struct {
	*jsonfile.Reader
	trace model.Trace
	first traceHeader
	// ended says that the last record was a closing line, and unclosed that some earlier log had none.
	ended, unclosed bool
	// line is where the record that is being read begins.
	line int
}

// Read reads a trace. If its last line is cut off, or ctx ends, it returns the events before that
// as a trace that is not closed.
func Read(ctx context.Context, source files.Source, flags files.Header) (model.Trace, error) {
	unwrap(source)
	r := traceReader{Reader: jsonfile.NewReader(source)}
	var err error
	r.first, err = readHeader(r.Reader)
	if err != nil {
		return model.Trace{}, err
	}
	r.trace, err = r.first.trace(flags)
	if err != nil {
		return model.Trace{}, source.Errorf(source.LineAt(r.Start), "%w", err)
	}
	const shortestEvent = len(`{"rank":0,"event":"start"}`)
	r.trace.Events = make([]model.Event, 0, min(bytes.Count(source.Text, []byte("\n")), len(source.Text)/shortestEvent))
	for r.More() && (len(r.trace.Events)%4096 != 0 || ctx.Err() == nil) {
		begin := r.NextOffset()
		r.line = r.NextLine()
		if err := r.record(begin); err != nil && !r.ended && isCutOff(source.Text[begin:]) {
			break
		} else if err != nil {
			return model.Trace{}, err
		}
	}
	r.trace.Closed = r.ended && !r.unclosed && !r.More()
	if r.first.rounds == 0 {
		for _, e := range r.trace.Events {
			r.trace.Rounds = max(r.trace.Rounds, e.Round+1)
		}
	}
	return r.trace, nil
}

// isCutOff reports whether the rest of a file is the beginning of one record, and nothing else.
func isCutOff(rest []byte) bool {
	rest = bytes.TrimRight(rest, " \t\r\n\x00")
	_, err := jsontext.NewDecoder(bytes.NewBuffer(rest)).ReadValue()
	return errors.Is(err, io.ErrUnexpectedEOF) && rest[0] == '{' && !bytes.Contains(rest, []byte("\n{"))
}

// eventRecord is one line as it was written.
type eventRecord struct {
	model.Event
	name                     string
	hasRank, hasPeer, header bool
}

var eventKeys = []string{"rank", "event", "round", "value", "begin", "end", "peer", "format"}

func (r *traceReader) record(begin int) error {
	var e eventRecord
	field := func(key string) error { return r.eventKey(&e, key) }
	isEvent := func() bool { return e.name != "end" && (e.name != "" || !e.header) }
	if err := r.NotingObjectIf(eventKeys, field, isEvent); err != nil {
		return err
	}
	switch {
	case e.name == "" && e.header:
		return r.repeatedHeader(begin)
	case e.name == "":
		return r.Missing(begin, "event")
	case e.name == "end":
		r.ended = true
		return nil
	case r.ended:
		return r.Source.Errorf(r.line, `an event follows the closing line; join logs with one {"event": "end"} `+
			`after them all, or with the header above each`)
	case !e.hasRank:
		return r.Missing(begin, "rank")
	case !e.hasPeer && ledger.IsMessage(&e.Event):
		return r.Missing(begin, "peer")
	case e.Earliest() > e.Latest():
		return r.Source.Errorf(r.line, "the event ends at %d, before it begins at %d", e.End, e.Begin)
	}
	if !ledger.IsMessage(&e.Event) {
		e.Peer = 0
	}
	if r.trace.Op.Combines() && r.trace.Combine != model.Append {
		e.Value = jsonfile.UnquotedNumber(e.Value)
	}
	if e.Action == model.Start {
		if err := ledger.CheckInput(&r.trace, e.Rank, e.Value); err != nil {
			return r.Source.Errorf(r.line, "rank %d's input: %w", e.Rank, err)
		}
	}
	e.Line = r.line
	r.trace.Events = append(r.trace.Events, e.Event)
	return nil
}

var actionNames = map[string]model.Action{
	"start": model.Start, "send": model.Send, "receive": model.Receive, "recv": model.Receive, "finish": model.Finish,
}

func (r *traceReader) eventKey(e *eventRecord, key string) (err error) {
	if key != "value" && r.Null() {
		return nil
	}
	switch key {
	case "rank":
		e.hasRank = true
		e.Rank, err = r.Rank()
	case "peer":
		e.hasPeer = true
		e.Peer, err = r.Rank()
	case "round":
		e.Round, err = readRound(r.Reader, 0)
	case "begin":
		e.HasBegin = true
		e.Begin, err = r.Integer()
	case "end":
		e.HasEnd = true
		e.End, err = r.Integer()
	case "value":
		e.Value, err = r.Payload()
	case "event":
		e.name, err = r.OneOf("start", "send", "receive", "finish", "end", "recv")
		e.Action = actionNames[e.name]
	default:
		e.header = true
		_, err = r.Raw()
	}
	return err
}

// readRound reads the number of a round, or a count of them.
func readRound(r *jsonfile.Reader, least int64) (model.Round, error) {
	n, err := r.Integer()
	if err == nil && (n < least || n >= model.RankLimit) {
		err = r.Errorf("%d is below %d, or is not below the limit of %s on rounds", n, least, words.Limit(model.RankLimit))
	}
	return model.Round(n), err
}

// repeatedHeader starts another log of the same run.
func (r *traceReader) repeatedHeader(begin int) error {
	header, err := readHeader(jsonfile.NewReaderAt(r.Source, begin))
	if err != nil {
		return err
	}
	if !header.equal(r.first) {
		return r.Source.Errorf(r.line, "this header differs from the first; a file holds one run")
	}
	r.unclosed, r.ended = r.unclosed || !r.ended, false
	return nil
}
