package adapter

import (
	"errors"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// timeToExit is how long a process has to end by itself once its input is closed.
const timeToExit = 3 * time.Second

// An Ending is what a process did after its last reply.
type Ending struct {
	// Findings are a further reply, and death by a signal.
	Findings spec.Findings
	// Notes tell of anything else that is unusual.
	Notes []string
	// Stderr is the tail of its standard error.
	Stderr string

	// notedJunk is true once Notes has a line that is no reply.
	notedJunk bool
}

// Running reports whether the peer has been started, and not lost since.
func (c *Client[R]) Running() bool { return c.link != nil }

// Finish closes the peer's input, and judges what it does then. It reports false if there was nothing to watch:
// the peer is no running process, or it was this program that ended it.
func (c *Client[R]) Finish() (ending Ending, watched bool) {
	p, isProcess := c.link.(*process)
	if !isProcess {
		return Ending{}, false
	}
	ending = p.watchEnding()
	ending.Stderr = c.HangUp(0)
	if c.life.Err() != nil {
		return Ending{}, false
	}
	return ending, true
}

func (p *process) watchEnding() Ending {
	_ = p.stdin.Close()
	var ending Ending
	deadline := time.After(timeToExit)
	lines := p.lines
	done := p.Done()
	for lines != nil || done != nil {
		select {
		case line, open := <-lines:
			if open {
				ending.addLine(line)
			} else {
				lines = nil
			}
		case <-done:
			done = nil
			ending.addExit(p.Wait())
		case <-deadline:
			if done != nil {
				ending.Notes = append(ending.Notes, fmt.Sprintf("it was still running %v after its input closed", timeToExit))
			}
			return ending
		}
	}
	return ending
}

// addLine keeps the first line that is a reply, and the first that is not.
func (e *Ending) addLine(line []byte) {
	shown := words.Clip(fmt.Sprintf("%q", line[:min(len(line), ShownBytes)]), 120)
	reply, err := parseReply(line)
	isReply := err == nil && reply.Get("id").Text != nil
	switch {
	case isReply && e.Findings.Against(spec.ConformWellFormed) == nil:
		e.Findings = append(e.Findings, spec.Found(spec.ConformWellFormed, "further reply",
			"after its last reply it writes another, to no request: %s", words.Clip(string(line), ShownBytes))...)
	case !isReply && !e.notedJunk:
		e.notedJunk = true
		e.Notes = append(e.Notes, "after its last reply it wrote "+shown)
	}
}

func (e *Ending) addExit(err error) {
	if err == nil {
		return
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
			e.Findings = append(e.Findings, spec.Found(spec.ConformNoCrash, "signal", "after its last reply it dies (%v)", err)...)
			return
		}
	}
	e.Notes = append(e.Notes, fmt.Sprintf("after its last reply it ended with %v", err))
}
