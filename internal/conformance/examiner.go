package conformance

import (
	"cmp"
	"context"

	"github.com/tilecheck/tilecheck/internal/adapter"
)

// An outcome is what came of asking once, with the findings against the reply.
type outcome = adapter.Exchange[Request]

// An examiner asks a peer and judges its replies.
type examiner struct {
	*adapter.Client[Request]
	judge
	// aside is the last failure that was met on the way to another answer, until the run takes it up.
	aside *outcome
	// lastAnswered is the last request that did not lose the process. It is nil if every one did.
	lastAnswered *Request
}

func newExaminer(ctx context.Context, peer adapter.Peer, options Options) *examiner {
	e := &examiner{}
	e.judge = judge{ctx: ctx, level: cmp.Or(options.Level, Contract), ask: e.lawfulReply}
	e.Client = adapter.NewClient[Request](ctx, peer, options.Timeout, func(reply *adapter.Reply) error {
		declared, err := readHello(reply)
		if e.Restarts == 0 { // the cases were chosen by the first handshake
			e.hello = declared
		}
		return err
	})
	return e
}

// try asks for one answer and judges it.
func (e *examiner) try(r Request) outcome {
	o, earlier := e.Ask(r)
	if earlier != nil {
		e.aside = earlier
	}
	if !o.Lost && !o.Unasked {
		e.lastAnswered = &r
	}
	if o.Answered() {
		o.Findings = e.judgeReply(r, o.Reply)
	}
	return o
}

// lawfulReply is the judge's way to ask a further question.
func (e *examiner) lawfulReply(r Request) *adapter.Reply {
	if !e.allows(r) {
		return nil
	}
	o := e.try(r)
	if len(o.Findings) > 0 {
		e.aside = &o
	}
	if !o.Answered() {
		return nil
	}
	return o.Reply
}

// takeAside returns the failure that was set aside, if there is one, and forgets it.
func (e *examiner) takeAside() *outcome {
	aside := e.aside
	e.aside = nil
	return aside
}
