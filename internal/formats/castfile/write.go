package castfile

import (
	"encoding/json"
	"io"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
)

// HeaderLine is a header as it is written.
type HeaderLine struct {
	Format  string        `json:"format"`
	Tile    *model.Tile   `json:"tile,omitempty"`
	Ranks   []model.Rank  `json:"ranks,omitempty"`
	Order   castlog.Order `json:"order"`
	Combine model.Combine `json:"combine,omitempty"`
	Wrap    int           `json:"wrap,omitempty"`
	Clock   string        `json:"clock,omitempty"`
}

// NewHeaderLine spells a valid header.
func NewHeaderLine(h castlog.Header) HeaderLine {
	line := HeaderLine{Format: Version, Order: h.Order, Combine: h.Combine, Wrap: h.Wrap}
	if tile, ok := h.Members.(model.Tile); ok {
		line.Tile = &tile
	} else {
		line.Ranks = slices.Collect(model.Group{Members: h.Members}.Live())
	}
	if h.SharedClock {
		line.Clock = "shared"
	}
	return line
}

// EventLine is an event as it is written. Rank and Peer are each a [model.Rank] or a caller's name.
type EventLine struct {
	Rank    any             `json:"rank,omitempty"`
	Event   string          `json:"event"`
	ID      *string         `json:"id,omitempty"`
	To      *string         `json:"to,omitempty"`
	Replies bool            `json:"replies,omitempty"`
	Peer    any             `json:"peer,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
	Begin   *int64          `json:"begin,omitempty"`
	End     *int64          `json:"end,omitempty"`
}

var actionNames = map[castlog.Action]string{
	castlog.Cast: "cast", castlog.Deliver: "deliver", castlog.Reply: "reply", castlog.Result: "result",
	castlog.Fail: "result", castlog.Send: "send", castlog.Receive: "receive",
}

// Write writes a log as one file, with its first event on line 2. Crashes and ends come last.
func Write(w io.Writer, log *castlog.Log) error {
	encoder := json.NewEncoder(w)
	if err := encoder.Encode(NewHeaderLine(log.Header)); err != nil {
		return err
	}
	for ref := range castlog.Ref(len(log.Events)) {
		if err := encoder.Encode(eventLine(log, ref)); err != nil {
			return err
		}
	}
	var closing []EventLine
	for i, fate := range log.Processes {
		p := castlog.Process(i)
		if fate.Crashed {
			closing = append(closing, EventLine{Rank: processName(log, p), Event: "crash"})
		}
		if fate.Ended && !log.Damaged(p) {
			closing = append(closing, EventLine{Rank: processName(log, p), Event: "end"})
		}
	}
	if log.AllWhole() {
		closing = append(closing, EventLine{Event: "end"})
	}
	for _, line := range closing {
		if err := encoder.Encode(line); err != nil {
			return err
		}
	}
	return nil
}

func processName(log *castlog.Log, p castlog.Process) any {
	if log.IsMember(p) {
		return log.Rank(p)
	}
	return log.CallerName(p)
}

func eventLine(log *castlog.Log, ref castlog.Ref) EventLine {
	e := log.Events[ref]
	cast := &log.Casts[e.Cast]
	line := EventLine{Rank: processName(log, e.Process), Event: actionNames[e.Action], ID: &cast.Name, Value: []byte(e.Value)}
	switch e.Action {
	case castlog.Cast:
		var to model.RankSet
		for _, p := range cast.To.Members {
			to.Add(log.Rank(p))
		}
		line.To = new(to.String())
		line.Replies = cast.Replies
	case castlog.Fail:
		line.Error = line.Value
		line.Value = nil
	case castlog.Send, castlog.Receive:
		line.Peer = processName(log, e.Peer)
	}
	if log.SharedClock && log.Spans[ref].HasBegin {
		line.Begin = &log.Spans[ref].Begin
	}
	if log.SharedClock && log.Spans[ref].HasEnd {
		line.End = &log.Spans[ref].End
	}
	return line
}
