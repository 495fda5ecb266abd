package conformance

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

// A Peer is an implementation under test: a [Command], or a [Handler] in this process.
type Peer interface {
	connect(ctx context.Context) (connection, error)
}

// A connection is one life of a peer.
type connection interface {
	// exchange sends a line and waits for one.
	exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error)
	// close ends the peer, after some time to leave by itself, and returns the tail of its standard error.
	close(patience time.Duration) string
}

var errTimeout = errors.New("no reply")

// Command is a program and its arguments.
type Command []string

type process struct {
	*child.Process
	stdin, stdout *os.File
	lines         chan []byte
	// readErr says why lines was closed.
	readErr error
}

func (c Command) connect(ctx context.Context) (connection, error) {
	cmd := exec.Command(c[0], c[1:]...)
	stdin, stdout, started, err := child.Pipes(cmd)
	if err != nil {
		return nil, err
	}
	running, err := child.Start(ctx, cmd)
	if started(); err != nil {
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
		if line, p.readErr = readLine(in); p.readErr != nil {
			return
		}
		p.lines <- line
	}
}

func (p *process) exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error) {
	// The write blocks if the program does not read, and fails if it has gone. Its output shows either.
	go func() { _, _ = p.stdin.Write(append(line, '\n')) }()
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case reply, open := <-p.lines:
		if !open {
			return nil, p.whyClosed()
		}
		return reply, nil
	case <-timer.C:
		return nil, errTimeout
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *process) whyClosed() error {
	if errors.Is(p.readErr, errLongLine) {
		return p.readErr
	}
	select {
	case <-p.Done():
		return fmt.Errorf("it exits without a reply (%w)", cmp.Or(p.Wait(), errors.New("exit status 0")))
	case <-time.After(time.Second):
		return errors.New("it closes its standard output without a reply")
	}
}

func (p *process) close(patience time.Duration) string {
	_ = p.stdin.Close()
	select {
	case <-p.Done():
	case <-time.After(patience):
	}
	p.Stop()
	_ = p.stdout.Close()
	go func() {
		for range p.lines { //nolint:revive // Draining lets read return.
		}
	}()
	return p.Stderr()
}

func (h Handler) connect(context.Context) (connection, error) { return h, nil }

// exchange cannot stop a handler that hangs. It leaves it running, and goes on without it.
func (h Handler) exchange(ctx context.Context, line []byte, timeout time.Duration) ([]byte, error) {
	replies := make(chan []byte, 1)
	go func() { replies <- h.reply(line) }()
	select {
	case reply := <-replies:
		return reply, nil
	case <-time.After(timeout):
		return nil, errTimeout
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (Handler) close(time.Duration) string { return "" }
