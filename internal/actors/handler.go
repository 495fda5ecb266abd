package actors

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tilecheck/tilecheck/internal/adapter"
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

// batchSize bounds the questions that are on their way at once.
const batchSize = 256

// A memo asks a handler each distinct question once.
type memo struct {
	Handler
	answers map[Question]*Answer
	// asked is the keys of answers, oldest first.
	asked []Question
}

func newMemo(handler Handler) *memo { return &memo{Handler: handler, answers: map[Question]*Answer{}} }

// learn sees to it that answers has each of some questions.
func (m *memo) learn(questions []Question) error {
	var fresh []Question
	for _, q := range questions {
		if m.answers[q] == nil {
			fresh = append(fresh, q)
		}
	}
	for batch := range slices.Chunk(fresh, batchSize) {
		answers, err := m.Ask(batch)
		if err != nil {
			return err
		}
		for i, q := range batch {
			if m.answers[q] == nil {
				m.answers[q] = &answers[i]
				m.asked = append(m.asked, q)
			}
		}
	}
	return nil
}

// recheck puts each question again, last first, to a handler that has been restarted. It returns the first change.
func (m *memo) recheck() (spec.Findings, error) {
	m.Restart()
	// Junk may come from the request before, and a hang would cost its timeout again. Each is a violation already.
	questions := slices.DeleteFunc(slices.Clone(m.asked), func(q Question) bool { return m.answers[q].outOfStep() })
	slices.Reverse(questions)
	for batch := range slices.Chunk(questions, batchSize) {
		answers, err := m.Ask(batch)
		if err != nil {
			return nil, err
		}
		for i, again := range answers {
			first := m.answers[batch[i]]
			if again.outOfStep() {
				return again.Failure, nil
			}
			if !first.same(again) {
				return changed(batch[i], *first, again), nil
			}
		}
	}
	return nil, nil
}

// outOfStep reports whether no line came that was a reply to the request.
func (a Answer) outOfStep() bool {
	return a.Failure != nil && slices.Contains([]spec.Kind{"timeout", "oversized line", "not JSON", "wrong id"}, a.Failure[0].Kind)
}

// same ignores the words of a failure, which may hold an address or a time.
func (a Answer) same(other Answer) bool {
	if a.Failure != nil && other.Failure != nil {
		return a.Failure[0].Kind == other.Failure[0].Kind
	}
	return reflect.DeepEqual(a, other)
}

func changed(q Question, first, again Answer) spec.Findings {
	law := spec.ConformRepeatable
	return slices.Concat(
		spec.Found(law, "changed", "a fresh process gives another answer to the same request, so the handler depends on "+
			"more than its state and the event: a global, a clock, chance or the order of a hash table"),
		spec.Found(law, "request", "request: %s", words.Clip(q.String(), adapter.ShownBytes)),
		spec.Found(law, "reply", "first: %s", first.summary()),
		spec.Found(law, "reply", "then: %s", again.summary()),
	)
}

func (a Answer) summary() string {
	if a.Failure != nil {
		return a.Failure[0].Message
	}
	text := "state " + a.State
	for _, message := range a.Send {
		text += fmt.Sprintf(", sends %s to %s", message.Body, message.To)
	}
	for _, id := range a.Deliver {
		text += ", delivers " + id
	}
	for _, result := range a.Results {
		text += ", " + result.told()
	}
	if a.Timer {
		text += ", runs a timer"
	}
	if a.Watches {
		text += ", watches"
	}
	return words.Clip(text, adapter.ShownBytes)
}

func (r Result) told() string {
	if r.Error != nil {
		return fmt.Sprintf("reports that %s failed (%s)", words.Clip(r.ID, 60), words.Clip(*r.Error, 60))
	}
	return fmt.Sprintf("gives %s the result %s", words.Clip(r.ID, 60), words.Clip(string(mustMarshal(r.Value)), 60))
}
