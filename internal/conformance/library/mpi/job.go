package mpi

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/child"
	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mailbox"
	"github.com/tilecheck/tilecheck/internal/words"
)

func start(ctx context.Context, command []string, more ...string) (*child.Process, error) {
	return child.Start(ctx, exec.Command(command[0], slices.Concat(command[1:], more)...))
}

// job is one launch of the driver.
type job struct {
	process       *child.Process
	ranks         *mailbox.Ranks
	library       library.Library
	communicators map[string]int
	// offers is the words of the driver's greeting.
	offers []string
	// forced is the algorithm that the job was launched with, if any, and relaunch starts a like job with more arguments.
	forced   string
	relaunch func(ctx context.Context, arguments ...string) (*job, error)
}

// launch starts size ranks of a program, given with its arguments, and waits until each has shown that it is one of them.
func launch(ctx context.Context, launcher, program []string, size int, limit time.Duration) (_ *job, err error) {
	j := &job{communicators: map[string]int{}}
	j.relaunch = func(ctx context.Context, arguments ...string) (*job, error) {
		return launch(ctx, launcher, slices.Concat(program, arguments), size, limit)
	}
	defer func() {
		if err != nil {
			j.Kill()
		}
	}()
	j.ranks, err = mailbox.Open(filepath.Dir(program[0]), size)
	if err != nil {
		return nil, err
	}
	j.ranks.Processes = j
	sized := slices.Concat(launcher, []string{"-n", strconv.Itoa(size)})
	j.process, err = start(ctx, sized, program...)
	if err != nil {
		return nil, err
	}
	isStray := func(r mailbox.Reply) bool {
		return r.Word == mailbox.Ready && !strings.HasPrefix(r.Rest, fmt.Sprint(size, " "))
	}
	replies, err := j.ranks.Await(ctx, limit, func(replies []mailbox.Reply) bool {
		return slices.ContainsFunc(replies, isStray) || mailbox.All(replies, mailbox.Ready)
	})
	const hint = "the launcher and --mpicc must belong to the same MPI"
	command := words.Command(sized...)
	if stray := slices.IndexFunc(replies, isStray); stray >= 0 {
		believed, _, _ := strings.Cut(replies[stray].Rest, " ")
		return nil, fmt.Errorf("%s started a driver, built with %s, that is rank %d of %s: %s, "+
			"and the launcher's flags must not set the number of ranks",
			command, readGreeting(replies[stray].Rest).Name, stray, believed, hint)
	}
	switch {
	case errors.Is(err, mailbox.ErrTimeout):
		return nil, fmt.Errorf("%s did not start its ranks within %v (%s, and every host must see TMPDIR)%s",
			command, limit, hint, j.LastWords())
	case errors.Is(err, mailbox.ErrEnded):
		return nil, fmt.Errorf("%s ended (%s) before its ranks had started (check its flags; also, %s)%s",
			command, j.Ended(), hint, j.LastWords())
	case err != nil:
		return nil, err
	}
	j.library = readGreeting(replies[0].Rest)
	j.offers = strings.Fields(strings.Replace(replies[0].Rest, ";", " ", 1))
	return j, nil
}

// readGreeting reads "SIZE [persistent] [large] [VARIABLE=VALUE | fixed:VARIABLE]...; NAME".
func readGreeting(text string) library.Library {
	offers, name, _ := strings.Cut(text, ";")
	has := strings.Fields(offers)
	l := library.Library{Name: mailbox.Tidy(name), Algorithms: algorithmsAmong(has)}
	for _, f := range functions {
		if f.Mode == library.Persistent && !slices.Contains(has, "persistent") || isLarge(f) && !slices.Contains(has, "large") {
			l.Lacks = append(l.Lacks, f)
		}
	}
	return l
}

// Call has the job's ranks make some calls. MPI has no refusals: every call that is made is lawful.
func (j *job) Call(ctx context.Context, calls []library.Call, limit time.Duration) (library.Return, error) {
	if err := j.prepareFor(ctx, calls[0].Algorithm); err != nil {
		return library.Return{}, err
	}
	came, _, err := j.ranks.Run(ctx, mailbox.Errand{Calls: calls, Limit: limit, Order: func(member int) (lines []byte) {
		for _, call := range calls {
			lines = append(lines, j.order(call, member)...)
		}
		return lines
	}})
	return came, err
}

// prepareFor launches the ranks again if an algorithm can be chosen only at launch, or if the last one was such.
func (j *job) prepareFor(ctx context.Context, algorithm string) error {
	variable, value, _ := strings.Cut(algorithm, "=")
	arguments := []string{variable, value}
	if !slices.Contains(j.offers, "fixed:"+variable) {
		algorithm, arguments = "", nil
	}
	if algorithm == j.forced {
		return nil
	}
	j.Kill()
	next, err := j.relaunch(ctx, arguments...)
	if err != nil {
		return err
	}
	j.process, j.ranks, j.communicators = next.process, next.ranks, next.communicators
	j.forced = algorithm
	return nil
}

// Ended says how the launcher ended, if it has.
func (j *job) Ended() string { return j.process.Ended() }

// LastWords is the end of the launcher's standard error.
func (j *job) LastWords() string { return mailbox.LastWords(j.process.Stderr()) }

// Finish lets the ranks call MPI_Finalize, and returns an error if that does not go well.
func (j *job) Finish(limit time.Duration) error {
	if err := j.ranks.TellAll("stop"); err != nil {
		return err
	}
	select {
	case <-time.After(limit):
		return fmt.Errorf("the launcher had not ended %v after the last call", limit)
	case <-j.process.Done():
	}
	if err := j.process.Wait(); err != nil {
		return fmt.Errorf("after the last call the launcher ended with %w%s", err, j.LastWords())
	}
	return nil
}

// Kill ends the job at once.
func (j *job) Kill() {
	j.ranks.Close()
	if j.process != nil {
		j.process.Stop()
	}
}

// Library has what MPI_Get_library_version says.
func (j *job) Library() library.Library { return j.library }
