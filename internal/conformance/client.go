package conformance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

const (
	// DefaultTimeout bounds each request.
	DefaultTimeout = 5 * time.Second
	// leastStartUp is allowed for the handshake however short the timeout, since it includes starting the program.
	leastStartUp = 3 * time.Second
	maxTimeouts  = 10
	maxRestarts  = 2000
)

// A client asks one peer, and restarts it when it is lost.
type client struct {
	judge
	peer    Peer
	timeout time.Duration
	// life ends the peer. ctx ends the asking, and may be over sooner.
	life, ctx context.Context
	link      connection
	id        int
	// stalls counts timeouts, and oversized lines, which are as slow.
	stalls, restarts int
	// aside is the last of the judge's own questions that failed, until the run takes it up.
	aside *outcome
	// previous is the last request that this life of the peer answered.
	previous *Request
	// wary asks everything twice, so that a line too many is charged to the request that caused it.
	wary bool
	// stopped is why nothing more is asked.
	stopped error
}

// greet starts the peer and returns what it declares.
func (c *client) greet() (hello, error) {
	link, err := c.peer.connect(c.life)
	if err != nil {
		return hello{}, err
	}
	c.link, c.id, c.previous = link, 1, nil
	wait := max(c.timeout, leastStartUp)
	line, err := link.exchange(c.ctx, []byte(helloLine), wait)
	var h hello
	if errors.Is(err, errTimeout) {
		err = fmt.Errorf("no reply in %v; the usual cause is output that is not flushed after each line, "+
			"and a slow start needs a longer --timeout", wait)
	} else if err == nil {
		if h, err = parseHello(line); err != nil {
			err = fmt.Errorf("%w; it wrote: %s", err, words.Clip(string(line), 120))
		}
	}
	if err == nil {
		return h, nil
	}
	if stderr := c.hangUp(0); stderr != "" {
		lines := strings.Split(stderr, "\n")
		last := strings.Join(lines[max(0, len(lines)-3):], " | ")
		err = fmt.Errorf("%w; its standard error ends: %s", err, words.Clip(last, 400))
	}
	return h, fmt.Errorf("the handshake failed: %w", err)
}

func (c *client) hangUp(patience time.Duration) (stderr string) {
	if c.link != nil {
		stderr, c.link = c.link.close(patience), nil
	}
	return stderr
}

// ready restarts the peer if need be, and reports whether the run may go on.
func (c *client) ready() bool {
	switch {
	case c.stopped != nil:
	case c.ctx.Err() != nil:
		c.stopped = context.Cause(c.ctx)
	case c.stalls >= maxTimeouts:
		c.stopped = errors.New("the run stopped after ten timeouts or oversized lines")
	case c.link == nil && c.restarts >= maxRestarts:
		c.stopped = fmt.Errorf("the run stopped after %s", words.Count(maxRestarts, "restart"))
	case c.link == nil:
		c.restarts++
		if _, err := c.greet(); err != nil && c.ctx.Err() == nil {
			c.stopped = fmt.Errorf("the run stopped because, on a restart, %w", err)
		}
		return c.ready()
	}
	return c.stopped == nil
}

// try asks for one answer. A line too many after a reply shows only as the next reply being out of
// step, so the first time that happens both requests are asked again, warily.
func (c *client) try(r Request) outcome {
	previous := c.previous
	o := c.askOnce(r)
	switch {
	case c.wary && !o.lost && !o.unasked:
		if again := c.askOnce(r); again.outOfStep() {
			again.findings = spec.Found(spec.ConformWellFormed, "extra line", "another line follows the reply")
			return again
		} else if again.lost {
			return again
		}
	case !c.wary && o.outOfStep() && previous != nil:
		c.wary = true
		if before := c.try(*previous); before.outOfStep() {
			c.aside = &before
			return c.try(r)
		}
		c.wary = false
	}
	return o
}

// outOfStep reports whether the line that was read is no reply to the request.
func (o outcome) outOfStep() bool {
	return o.lost && o.line != nil
}

func (c *client) askOnce(r Request) outcome {
	if !c.ready() {
		return outcome{request: r, unasked: true}
	}
	c.id++
	line, err := c.link.exchange(c.ctx, r.line(c.id), c.timeout)
	o := outcome{request: r, lost: true}
	switch {
	case err == nil:
		o = c.read(r, c.id, line)
	case c.ctx.Err() != nil:
		o.unasked = !c.ready()
	case errors.Is(err, errTimeout):
		c.stalls++
		o.findings = spec.Found(spec.ConformTimely, "timeout", "there is no reply in %v", c.timeout)
	case errors.Is(err, errLongLine):
		c.stalls++
		o.findings = spec.Found(spec.ConformWellFormed, "oversized line", "the reply is %v", err)
	default:
		o.findings = spec.Found(spec.ConformNoCrash, "exit", "%v", err)
	}
	if c.previous = &r; o.lost {
		o.stderr, c.previous = c.hangUp(0), nil
	}
	return o
}

// lawfulReply is the judge's way to ask a further question.
func (c *client) lawfulReply(r Request) *reader {
	if !c.allows(r) {
		return nil
	}
	o := c.try(r)
	if len(o.findings) > 0 {
		c.aside = &o
	}
	if o.unasked || o.unsupported || len(o.findings) > 0 {
		return nil
	}
	return o.reply
}
