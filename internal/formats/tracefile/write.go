package tracefile

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/ledger"
	"github.com/tilecheck/tilecheck/model"
)

// HeaderLine returns the first line of a trace's file.
func HeaderLine(t model.Trace) ([]byte, error) {
	header := struct {
		Format  string        `json:"format"`
		Op      model.Op      `json:"op"`
		Combine model.Combine `json:"combine,omitempty"`
		Tile    *model.Tile   `json:"tile,omitempty"`
		Ranks   []model.Rank  `json:"ranks,omitempty"`
		Down    any           `json:"down"`
		Root    model.Rank    `json:"root"`
		Rounds  model.Round   `json:"rounds"`
		Order   string        `json:"order,omitempty"`
		Links   string        `json:"links,omitempty"`
		Wrap    int           `json:"wrap,omitempty"`
	}{Format: traceFormat, Op: t.Op, Combine: t.Combine, Down: t.Down, Root: t.Root, Rounds: t.Rounds, Wrap: t.Wrap}
	if tile, ok := t.Members.(model.Tile); ok {
		header.Tile = &tile
	} else {
		header.Ranks = slices.Collect(model.Group{Members: t.Members}.Live())
	}
	const longestList = 1 << 16
	if t.Down.Len() > longestList {
		header.Down = t.Down.String()
	}
	if t.InRankOrder {
		header.Order = "rank"
	}
	if t.UnorderedLinks {
		header.Links = "unordered"
	} else if t.FIFOLinks {
		header.Links = "fifo"
	}
	return json.Marshal(header)
}

// Write writes a trace, with its first event on line 2, to a writer from [Buffered].
func Write(w io.Writer, t model.Trace) error {
	line, err := HeaderLine(t)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "%s\n", line)
	for i := range t.Events {
		line = appendEvent(line[:0], &t.Events[i])
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	if t.Closed {
		_, err = io.WriteString(w, "{\"event\":\"end\"}\n")
	}
	return err
}

func appendEvent(line []byte, e *model.Event) []byte {
	number := func(key string, n int64) { line = strconv.AppendInt(append(line, key...), n, 10) }
	number(`{"rank":`, int64(e.Rank))
	line = append(append(append(line, `,"event":"`...), e.Action.String()...), '"')
	if ledger.IsMessage(e) {
		number(`,"peer":`, int64(e.Peer))
	}
	number(`,"round":`, int64(e.Round))
	if e.Value != "" {
		line = append(append(line, `,"value":`...), e.Value...)
	}
	if e.HasBegin {
		number(`,"begin":`, e.Begin)
	}
	if e.HasEnd {
		number(`,"end":`, e.End)
	}
	return append(line, "}\n"...)
}
