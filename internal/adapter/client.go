package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// Hello is the first request of each life of a peer.
const Hello = `{"id":1,"type":"hello","protocol":1}`

const (
	// DefaultTimeout bounds each request.
	DefaultTimeout = 5 * time.Second
	// leastStartUp is allowed for the handshake however short the timeout, since it includes starting the program.
	leastStartUp = 3 * time.Second
	maxStalls    = 10
	maxRestarts  = 2000
)

// A Client asks one peer, and restarts it when it is lost. It is not safe for concurrent use.
type Client[R Request] struct {
	// Asking ends the asking. It starts as the context that ends the peer, and may be set to a shorter one.
	Asking context.Context
	// Wary asks everything twice, so that a line too many is charged to the request that caused it.
	Wary bool
	// Stalls counts timeouts, and oversized lines, which are as slow. Restarts counts lives after the first.
	Stalls, Restarts int

	peer    Peer
	timeout time.Duration
	life    context.Context
	// readHello takes in the reply to each handshake, or refuses it.
	readHello func(*Reply) error

	// link is nil while the peer is not running.
	link Connection
	id   int
	// previous is the last request that this life of the peer answered.
	previous *R
	stopped  error
}

// NewClient makes a client whose peer ends with ctx. A timeout of 0 is [DefaultTimeout].
// ReadHello is given the reply to each handshake, and returns an error if that will not do.
func NewClient[R Request](ctx context.Context, peer Peer, timeout time.Duration, readHello func(*Reply) error) *Client[R] {
	return &Client[R]{Asking: ctx, peer: peer, timeout: cmp.Or(timeout, DefaultTimeout), life: ctx, readHello: readHello}
}

// Start starts the peer and greets it.
func (c *Client[R]) Start() error {
	link, err := c.peer.Connect(c.life)
	if err != nil {
		return err
	}
	c.link = link
	c.id = 1
	c.previous = nil
	err = c.greet()
	if err == nil {
		return nil
	}
	if stderr := c.HangUp(0); stderr != "" {
		lines := strings.Split(stderr, "\n")
		last := strings.Join(lines[max(0, len(lines)-3):], " | ")
		err = fmt.Errorf("%w; its standard error ends: %s", err, words.Clip(last, 400))
	}
	return fmt.Errorf("the handshake failed: %w", err)
}

func (c *Client[R]) greet() error {
	wait := max(c.timeout, leastStartUp)
	line, err := c.link.Exchange(c.Asking, []byte(Hello), wait)
	if errors.Is(err, ErrTimeout) {
		return fmt.Errorf("no reply in %v; the usual cause is output that is not flushed after each line, "+
			"and a slow start needs a longer --timeout", wait)
	}
	if err != nil {
		return err
	}
	reply, err := ParseHello(line)
	if err == nil {
		err = c.readHello(reply)
	}
	if err != nil {
		return fmt.Errorf("%w; it wrote: %s", err, words.Clip(string(line), 120))
	}
	return nil
}

// ParseHello reads a line as the reply to [Hello], and refuses one that is an error or has another id.
func ParseHello(line []byte) (*Reply, error) {
	r, err := parseReply(line)
	if err != nil {
		return nil, err
	}
	for _, key := range []string{"error", "panic"} {
		if v := r.Get(key); v.Given() {
			return nil, fmt.Errorf("it answers with %s: %s", v.Name, Reason(v))
		}
	}
	if id := r.Whole(r.Get("id")); r.Err == nil && id != 1 {
		return nil, fmt.Errorf("the reply has the id %d, not 1", id)
	}
	return r, r.Err
}

// HangUp ends the peer, after some time to leave by itself, and returns the tail of its standard error.
// The next request goes to a fresh one.
func (c *Client[R]) HangUp(grace time.Duration) (stderr string) {
	if c.link == nil {
		return ""
	}
	link := c.link
	c.link = nil
	return link.Close(grace)
}

// Stopped returns why nothing more is asked, or nil.
func (c *Client[R]) Stopped() error { return c.stopped }

// Stop leaves every later request unasked. The first reason is the one that is kept.
func (c *Client[R]) Stop(why error) { c.stopped = cmp.Or(c.stopped, why) }

// ready restarts the peer if need be, and reports whether the asking may go on.
func (c *Client[R]) ready() bool {
	for c.stopped == nil {
		switch {
		case c.Asking.Err() != nil:
			c.Stop(context.Cause(c.Asking))
		case c.Stalls >= maxStalls:
			c.Stop(errors.New("the run stopped after ten timeouts or oversized lines"))
		case c.link != nil:
			return true
		case c.Restarts >= maxRestarts:
			c.Stop(fmt.Errorf("the run stopped after %s", words.Count(maxRestarts, "restart")))
		default:
			c.restart()
		}
	}
	return false
}

func (c *Client[R]) restart() {
	c.Restarts++
	if err := c.Start(); err != nil && c.Asking.Err() == nil {
		c.Stop(fmt.Errorf("the run stopped because, on a restart, %w", err))
	}
}

// Ask makes one request.
//
// A line too many after a reply shows only as the next reply being out of step. So the first time that
// happens, the request before is asked again, warily. If it is at fault, it is returned as earlier, and the
// client stays wary.
func (c *Client[R]) Ask(r R) (exchange Exchange[R], earlier *Exchange[R]) {
	if c.Wary {
		return c.askTwice(r), nil
	}
	previous := c.previous
	exchange = c.askOnce(r)
	if !exchange.outOfStep() || previous == nil {
		return exchange, nil
	}
	suspect := c.askTwice(*previous)
	if !suspect.outOfStep() {
		return exchange, nil
	}
	c.Wary = true
	return c.askTwice(r), &suspect
}

func (c *Client[R]) askTwice(r R) Exchange[R] {
	first := c.askOnce(r)
	if first.Lost || first.Unasked {
		return first
	}
	second := c.askOnce(r)
	if second.outOfStep() {
		second.Findings = spec.Found(spec.ConformWellFormed, "extra line", "another line follows the reply")
	}
	if second.Lost {
		return second
	}
	return first
}

func (c *Client[R]) askOnce(r R) Exchange[R] {
	if !c.ready() {
		return Exchange[R]{Request: r, Unasked: true}
	}
	c.id++
	line, err := c.link.Exchange(c.Asking, Line(r, c.id), c.timeout)
	e := Exchange[R]{Request: r, Lost: true}
	switch {
	case err == nil:
		e = Received(r, c.id, line)
	case c.Asking.Err() != nil:
		e.Unasked = !c.ready()
	case errors.Is(err, ErrTimeout):
		c.Stalls++
		e.Findings = spec.Found(spec.ConformTimely, "timeout", "there is no reply in %v", c.timeout)
	case errors.Is(err, ErrLongLine):
		c.Stalls++
		e.Findings = spec.Found(spec.ConformWellFormed, "oversized line", "the reply is %v", err)
	default:
		e.Findings = spec.Found(spec.ConformNoCrash, "exit", "%v", err)
	}
	c.previous = &r
	if e.Lost {
		e.Stderr = c.HangUp(0)
		c.previous = nil
	}
	return e
}
