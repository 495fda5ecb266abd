package adapter

import (
	"context"
	"time"
)

// AskAll makes some requests, in order. It writes them to a process all at once, so that they cost one round trip.
// When the process is lost, the requests after the one at fault go to a fresh one.
func (c *Client[R]) AskAll(requests []R) []Exchange[R] {
	exchanges := make([]Exchange[R], 0, len(requests))
	for len(exchanges) < len(requests) {
		exchanges = append(exchanges, c.askUntilLost(requests[len(exchanges):])...)
	}
	return exchanges
}

func (c *Client[R]) askUntilLost(requests []R) (exchanges []Exchange[R]) {
	c.ready()
	running, isProcess := c.link.(*process)
	if !isProcess || c.stopped != nil {
		return []Exchange[R]{c.askOnce(requests[0])}
	}
	var lines []byte
	for i, r := range requests {
		lines = append(lines, Line(r, c.id+1+i)...)
		lines = append(lines, '\n')
	}
	running.send(lines)
	c.link = alreadyAsked{running}
	for _, r := range requests {
		exchange := c.askOnce(r)
		exchanges = append(exchanges, exchange)
		if exchange.Lost {
			return exchanges
		}
	}
	c.link = running
	return exchanges
}

// alreadyAsked is a process whose next requests have been written, so an exchange only waits for the reply.
type alreadyAsked struct{ *process }

func (a alreadyAsked) Exchange(ctx context.Context, _ []byte, timeout time.Duration) ([]byte, error) {
	return a.awaitReply(ctx, timeout)
}
