package adapter

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// Request is what can be asked. Its String is a JSON object with at least one key, and without an id.
type Request = fmt.Stringer

// Line returns a request as it is sent, with an id.
func Line(r Request, id int) []byte { return fmt.Appendf(nil, `{"id":%d,%s`, id, r.String()[1:]) }

// An Exchange is what came of asking once.
type Exchange[R Request] struct {
	Request R
	// Line is the reply as it was written, but with the id 1, so that it does not depend on earlier requests.
	Line []byte
	// Reply is set if Line is a JSON object.
	Reply *Reply
	// Stderr is the tail of the standard error of a process that was lost.
	Stderr   string
	Findings spec.Findings

	// Unsupported is true if the peer declined the request, and Unasked if the client had stopped.
	// Neither kind of exchange is judged.
	Unsupported, Unasked bool
	// Lost is true if the process ended, or its replies can no longer be matched to requests.
	Lost bool
}

// Answered reports whether there is a reply for the caller to judge. It may be a refusal.
func (e Exchange[R]) Answered() bool { return !e.Unasked && !e.Unsupported && len(e.Findings) == 0 }

// outOfStep reports whether a line was read that is no reply to the request.
func (e Exchange[R]) outOfStep() bool { return e.Lost && e.Line != nil }

// Received judges a line as the reply to the request with an id.
func Received[R Request](r R, id int, line []byte) Exchange[R] {
	e := Exchange[R]{Request: r, Line: line}
	reply, err := parseReply(line)
	if err != nil {
		e.Findings = spec.Found(spec.ConformWellFormed, "not JSON", "%v", err)
		e.Lost = true
		return e
	}
	e.Reply = reply
	if got := reply.Whole(reply.Get("id")); reply.Err != nil || got != id {
		e.Findings = spec.Found(spec.ConformWellFormed, "wrong id", "the reply has the wrong id, or none")
		e.Lost = true
		return e
	}
	e.Line = bytes.Replace(e.Line, fmt.Appendf(nil, `"id":%d`, id), []byte(`"id":1`), 1)
	e.Line = bytes.Replace(e.Line, fmt.Appendf(nil, `"id": %d`, id), []byte(`"id": 1`), 1)
	if panicked := reply.Get("panic"); panicked.Given() {
		e.Findings = spec.Found(spec.ConformNoCrash, "panic", "it panics: %s", Reason(panicked))
	} else {
		e.Unsupported = reply.Unsupported()
	}
	return e
}

// ShownBytes is how much of a request or a reply a report shows.
const ShownBytes = 600

// Evidence is what went to and came from the peer, as findings so that every report shows it.
func (e Exchange[R]) Evidence(law spec.Law) spec.Findings {
	lines := spec.Found(law, "request", "request: %s", words.Clip(e.Request.String(), ShownBytes))
	if e.Line != nil {
		reply := strings.ToValidUTF8(string(e.Line[:min(len(e.Line), 8*ShownBytes)]), "?")
		lines = append(lines, spec.Found(law, "reply", "reply: %s", words.Clip(reply, ShownBytes))...)
	}
	for line := range strings.Lines(e.Stderr) {
		lines = append(lines, spec.Found(law, "stderr", "stderr: %s", strings.TrimRight(line, "\n"))...)
	}
	return lines
}
