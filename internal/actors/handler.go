package actors

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A Handler is the user's code.
type Handler interface {
	Promise() Promise
	// Ask answers each question. An error means that no more can be asked.
	Ask(questions []Question) ([]Answer, error)
	// Restart makes it forget whatever it remembers.
	Restart()
}

// Promise is what a protocol says of itself.
type Promise struct {
	Order castlog.Order
	// Replies is true if every cast gets a result.
	Replies bool
}

// A Question is a start request, which has Callers, or a step request, which has State and Event. Each field is JSON.
type Question struct{ Rank, Tile, Callers, State, Event string }

// String is the request. It is joined from parts that are JSON already, since most of a search's time can go here.
func (q Question) String() string {
	if q.Event == "" {
		return `{"type":"start","rank":` + q.Rank + `,"tile":` + q.Tile + `,"callers":` + q.Callers + `}`
	}
	return `{"type":"step","rank":` + q.Rank + `,"tile":` + q.Tile + `,"state":` + q.State + `,"event":` + q.Event + `}`
}

// An Answer is what an actor does. JSON in it is canonical, so equal values are equal strings.
type Answer struct {
	State          string
	Watches, Timer bool
	Send           []Message
	Deliver        []string
	Results        []Result
	// Failure, if set, is a panic, a hang or junk, and then its evidence. The rest is then empty.
	Failure spec.Findings
}

// A Message is a body, and the rank or the name that it is sent to. Both are JSON.
type Message struct{ To, Body string }

// A Result is the outcome of a cast at its sender.
type Result struct {
	ID    string
	Value []model.Rank
	// Error, if set, is why the cast failed.
	Error *string
}

// canonical drops the spacing of valid JSON and sorts its keys. Numbers keep their digits.
func canonical(text jsontext.Value) string {
	text = text.Clone()
	_ = text.Format(jsontext.ReorderRawObjects(true)) // it has been parsed before
	return string(text)
}

func (r Result) told() string {
	if r.Error != nil {
		return fmt.Sprintf("reports that %s failed (%s)", words.Clip(r.ID, 60), words.Clip(*r.Error, 60))
	}
	return fmt.Sprintf("gives %s the result %s", words.Clip(r.ID, 60), words.Clip(string(mustMarshal(r.Value)), 60))
}
