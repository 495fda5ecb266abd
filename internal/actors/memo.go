package actors

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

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
