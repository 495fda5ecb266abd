package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/memory"
)

// searchBudget is the most that explore takes unasked, since a search may fill any machine.
var searchBudget = memory.Budget{Bytes: 4 << 30, Source: "the default of --memory"}

// askedMemory is the value of --memory, or 0.
var askedMemory int64

func init() {
	root.PersistentFlags().Var(flagOf(&askedMemory, "SIZE", "", memory.ParseSize), "memory",
		"stop at this much memory (default what ulimit, the cgroup and the machine allow; for explore, at most 4GiB)")
	root.PersistentPreRunE = guard
}

// guard runs before every command. It protects the user's files and holds the command to its memory.
func guard(cmd *cobra.Command, args []string) error {
	inputs, outputs := pathsOf(cmd, args)
	budget := memory.Default()
	switch {
	case askedMemory > 0:
		budget = budget.AtMost(memory.Budget{Bytes: askedMemory, Source: "--memory"})
	case cmd.Name() == "explore":
		budget = budget.AtMost(searchBudget)
	}
	if worker, ran := memory.Supervise(); ran {
		for _, out := range outputs {
			files.RemoveLeftovers(out.path, worker.PID)
		}
		if worker.OutOfMemory {
			giveUp(budget.Exhausted())
		}
		return exitCode(worker.ExitCode)
	}
	if len(outputs) > 0 {
		handleSignals()
	}
	cmd.SetContext(memory.Watch(cmd.Context(), budget, giveUp))
	return guardOutputs(cmd, inputs, outputs)
}

// giveUp ends the program at once with "cannot tell".
func giveUp(cause error) {
	files.AbandonWrites()
	fmt.Fprintf(os.Stderr, "tilecheck: cannot tell: %v; allow more, or try a smaller case\n", cause)
	os.Exit(int(exitCannotTell))
}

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
