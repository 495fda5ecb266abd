package conformance

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
)

// A Handler answers requests within this process. An error is a refusal.
type Handler func(Request) (Answer, error)

// Model is the reference implementation.
func Model(r Request) (Answer, error) {
	if r.Type == "hello" {
		var names []string
		for _, t := range topics() {
			names = append(names, t.name)
		}
		answer := Answer{
			"name": "tilecheck", "requests": names, "tilings": []string{"block", "bisection", "fanout"},
			"down": true, "fold": "preorder",
		}
		maps.Copy(answer, standardHello())
		return answer, nil
	}
	t := topicOf(r.Type)
	switch {
	case t == nil:
		return Answer{"unsupported": true}, nil
	case r.Tile == nil && r.needsTile():
		return nil, errors.New(`"tile" is missing`)
	}
	return t.answer(r)
}

// Connect makes a handler a peer.
func (h Handler) Connect(ctx context.Context) (adapter.Connection, error) {
	return adapter.Func(h.reply).Connect(ctx)
}

// Serve answers requests until in ends.
func (h Handler) Serve(in io.Reader, out io.Writer) error {
	lines := bufio.NewReaderSize(in, 64<<10)
	for {
		line, err := adapter.ReadLine(lines)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading a request: %w", err)
		}
		if _, err := out.Write(append(h.reply(line), '\n')); err != nil {
			return err
		}
	}
}

func (h Handler) reply(line []byte) []byte {
	var envelope struct {
		ID json.RawMessage `json:"id"`
		Request
	}
	var answer Answer
	err := json.Unmarshal(line, &envelope)
	if err == nil {
		answer, err = h.guarded(envelope.Request)
	} else {
		var bare struct{ ID json.RawMessage }
		_ = json.Unmarshal(line, &bare) // the id may come after what was refused, or not at all
		envelope.ID = bare.ID
	}
	if err != nil {
		answer = Answer{"error": err.Error()}
	}
	answer["id"] = envelope.ID
	return check.JSON(answer)
}

func (h Handler) guarded(r Request) (answer Answer, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			answer, err = Answer{"panic": fmt.Sprint(cause)}, nil
		}
	}()
	return h(r)
}
