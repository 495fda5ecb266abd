// Package child runs other people's programs: an implementation under test, a compiler, a launcher.
// Whatever such a program starts is ended with it, and the end of its standard error is kept
// for the report, however much it writes.
package child

import (
	"context"
	"os"
	"os/exec"
	"time"
)

const (
	// grace is how long a program has to end by itself when asked. A launcher uses it to stop its ranks.
	grace = time.Second
	// drainLimit is how long a stray process may keep the program's output open after the program has ended.
	drainLimit = 500 * time.Millisecond
)

// A Process is a running program and everything that it starts.
type Process struct {
	stderr *tail
	stop   context.CancelFunc
	done   chan struct{}
	err    error
}

// Start starts cmd, which must come from [exec.Command] and have no Stderr of its own.
// The program and its descendants are ended when ctx is done, when Stop is called and when the program exits.
//
// The program does not get the terminal's Ctrl-C, so ctx should be one that Ctrl-C cancels,
// and the caller must call Stop or Wait before it exits.
func Start(ctx context.Context, cmd *exec.Cmd) (*Process, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	p := &Process{stderr: &tail{}, done: make(chan struct{})}
	cmd.Stderr = p.stderr
	cmd.WaitDelay = drainLimit
	members, err := startFamily(cmd)
	if err != nil {
		return nil, err
	}
	ctx, p.stop = context.WithCancel(ctx)
	go p.supervise(ctx, cmd, members)
	return p, nil
}

func (p *Process) supervise(ctx context.Context, cmd *exec.Cmd, members *family) {
	defer close(p.done)
	defer p.stop()
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		p.err = cmd.Wait()
		if p.err == exec.ErrWaitDelay { //nolint:errorlint // Wait returns this very value.
			p.err = nil
		}
	}()
	select {
	case <-exited:
	case <-ctx.Done():
		members.askToEnd()
		select {
		case <-exited:
		case <-time.After(grace):
		}
	}
	members.kill()
	<-exited
}

// Done is closed once the program has exited and its descendants have been killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for Done and says how the program ended, as [exec.Cmd.Wait] does.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Ended says how the program ended, as in "exit status 0". It is empty while the program runs.
func (p *Process) Ended() string {
	select {
	case <-p.done:
	default:
		return ""
	}
	if p.err != nil {
		return p.err.Error()
	}
	return "exit status 0"
}

// Stop ends the program and its descendants, and waits for that. It may be called more than once.
func (p *Process) Stop() {
	p.stop()
	<-p.done
}

// Stderr returns the last few lines that the program has written to standard error.
// They are as it wrote them, control characters included.
func (p *Process) Stderr() string { return p.stderr.String() }

// Pipes connects cmd's standard input and output to the caller. Unlike those of [exec.Cmd.StdoutPipe],
// the output can be read to its end after the program has exited.
// Call started once Start has returned, whether or not it succeeded, and close both ends when done.
func Pipes(cmd *exec.Cmd) (stdin, stdout *os.File, started func(), err error) {
	theirInput, stdin, err := os.Pipe()
	if err != nil {
		return nil, nil, nil, err
	}
	stdout, theirOutput, err := os.Pipe()
	if err != nil {
		_, _ = theirInput.Close(), stdin.Close()
		return nil, nil, nil, err
	}
	cmd.Stdin, cmd.Stdout = theirInput, theirOutput
	return stdin, stdout, func() { _, _ = theirInput.Close(), theirOutput.Close() }, nil
}
