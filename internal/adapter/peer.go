// Package adapter talks to a user's process: JSON Lines on its standard input and output, one reply to each
// request. It starts the process, greets it, restarts it when it is lost, and judges how it behaves: a crash,
// a hang or junk. What the requests mean is left to the caller.
package adapter

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/tilecheck/tilecheck/internal/child"
)

// A Peer is an implementation under test: a [Command], or a [Func] in this process.
type Peer interface {
	Connect(ctx context.Context) (Connection, error)
}

// A Connection is one life of a peer.
type Connection interface {
	// Exchange sends a line and waits for one.
	Exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error)
	// Close ends the peer, after some time to leave by itself, and returns the tail of its standard error.
	Close(grace time.Duration) string
}

// ErrTimeout is a request that got no reply in time.
var ErrTimeout = errors.New("no reply")

// Command is a program and its arguments.
type Command []string

type process struct {
	*child.Process
	stdin, stdout *os.File
	lines         chan []byte
	// readErr says why lines was closed.
	readErr error
}

// Connect starts the program.
func (c Command) Connect(ctx context.Context) (Connection, error) {
	cmd := exec.Command(c[0], c[1:]...)
	stdin, stdout, started, err := child.Pipes(cmd)
	if err != nil {
		return nil, err
	}
	running, err := child.Start(ctx, cmd)
	started()
	if err != nil {
		_, _ = stdin.Close(), stdout.Close()
		return nil, fmt.Errorf("cannot start it: %w; give the program and its arguments as separate words after --, "+
			"and a script after its interpreter", cmp.Or(errors.Unwrap(err), err))
	}
	p := &process{Process: running, stdin: stdin, stdout: stdout, lines: make(chan []byte)}
	go p.read()
	return p, nil
}

func (p *process) read() {
	defer close(p.lines)
	for in := bufio.NewReaderSize(p.stdout, 64<<10); ; {
		var line []byte
		line, p.readErr = ReadLine(in)
		if p.readErr != nil {
			return
		}
		p.lines <- line
	}
}

func (p *process) Exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error) {
	p.send(append(line, '\n'))
	return p.awaitReply(ctx, timeout)
}

// send does not wait. The write blocks if the program does not read, and fails if it has gone; its output shows either.
func (p *process) send(lines []byte) {
	go func() { _, _ = p.stdin.Write(lines) }()
}

func (p *process) awaitReply(ctx context.Context, timeout time.Duration) ([]byte, error) {
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case reply, open := <-p.lines:
		if !open {
			return nil, p.whyClosed()
		}
		return reply, nil
	case <-timer.C:
		return nil, ErrTimeout
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *process) whyClosed() error {
	if errors.Is(p.readErr, ErrLongLine) {
		return p.readErr
	}
	select {
	case <-p.Done():
		return fmt.Errorf("it exits without a reply (%w)", cmp.Or(p.Wait(), errors.New("exit status 0")))
	case <-time.After(time.Second):
		return errors.New("it closes its standard output without a reply")
	}
}

func (p *process) Close(grace time.Duration) string {
	_ = p.stdin.Close()
	select {
	case <-p.Done():
	case <-time.After(grace):
	}
	p.Stop()
	_ = p.stdout.Close()
	go func() {
		for range p.lines { //nolint:revive // Draining lets read return.
		}
	}()
	return p.Stderr()
}

// Func is a peer in this process, which answers a line with a line.
type Func func(line []byte) []byte

// Connect has nothing to start.
func (f Func) Connect(context.Context) (Connection, error) { return f, nil }

// Exchange cannot stop a function that hangs. It leaves it running, and goes on without it.
func (f Func) Exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error) {
	replies := make(chan []byte, 1)
	go func() { replies <- f(line) }()
	select {
	case reply := <-replies:
		return reply, nil
	case <-time.After(timeout):
		return nil, ErrTimeout
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close has nothing to end.
func (Func) Close(time.Duration) string { return "" }
