package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/memory"
)

var errInterrupted = errors.New("the run was interrupted")

// onInterrupt, if set, asks the command to stop and report.
var onInterrupt atomic.Pointer[context.CancelCauseFunc]

// interruptible returns a context that the first Ctrl-C ends, so that a command can report what it
// knows. A second one ends the program.
func interruptible(parent context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(parent)
	onInterrupt.Store(&cancel)
	handleSignals()
	return ctx
}

// untilHangUp returns a context that ends when the terminal closes, for a command that must then end the user's
// processes too.
func untilHangUp(parent context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(parent, syscall.SIGHUP)
}

// echoTime is how soon after a signal a worker takes another for the same one, passed on by its supervisor.
const echoTime = 200 * time.Millisecond

// handleSignals sees to it that Ctrl-C leaves no half-written file.
var handleSignals = sync.OnceFunc(func() {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		first := <-signals
		code := 128 + int(first.(syscall.Signal))
		if cancel := onInterrupt.Load(); cancel != nil {
			(*cancel)(errInterrupted)
			heard := time.Now()
			<-signals
			if memory.Supervised() && time.Since(heard) < echoTime {
				<-signals
			}
			code = int(exitCannotTell)
		}
		files.AbandonWrites()
		os.Exit(code)
	}()
})
