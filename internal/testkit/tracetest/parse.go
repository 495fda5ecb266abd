// Package tracetest is what the tests of traces share: a short notation for them, a generator of small
// ones, and the linearizability models written plainly, for the fast ones to be compared with.
package tracetest

import (
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

// Of returns a closed trace over ranks from 0, with rank 0 as its root and sum as its operator. Events
// are separated by ";" and written as: RANK ACTION [PEER] [rROUND] [=VALUE] [@BEGIN..END]. Each event's
// line is its number, from 1.
func Of(op model.Op, ranks int, rounds model.Round, events string) model.Trace {
	t := model.Trace{
		Group: model.Group{Members: testkit.Must(model.RowMajor(ranks))},
		Op:    op, Rounds: rounds, Combine: model.Sum, Closed: true,
	}
	for text := range strings.SplitSeq(events, ";") {
		if fields := strings.Fields(text); len(fields) > 0 {
			t.Events = append(t.Events, parseEvent(fields, len(t.Events)+1))
		}
	}
	return t
}

func number(text string) int64 { return testkit.Must(strconv.ParseInt(text, 10, 64)) }

func parseEvent(fields []string, line int) model.Event {
	e := model.Event{Rank: model.Rank(number(fields[0])), Line: line}
	for e.Action.String() != fields[1] {
		e.Action++
	}
	for _, field := range fields[2:] {
		switch field[0] {
		case 'r':
			e.Round = model.Round(number(field[1:]))
		case '=':
			e.Value = model.Value(field[1:])
		case '@':
			begin, end, _ := strings.Cut(field[1:], "..")
			e.HasBegin = begin != ""
			if e.HasBegin {
				e.Begin = number(begin)
			}
			e.HasEnd = end != ""
			if e.HasEnd {
				e.End = number(end)
			}
		default:
			e.Peer = model.Rank(number(field))
		}
	}
	return e
}
