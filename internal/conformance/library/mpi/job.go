package mpi

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/child"
	"github.com/tilecheck/tilecheck/internal/words"
)

const pollInterval = 200 * time.Microsecond

var (
	errTimeout = errors.New("no reply")
	errEnded   = errors.New("the launcher ended")
)

func start(ctx context.Context, command []string, more ...string) (*child.Process, error) {
	return child.Start(ctx, exec.Command(command[0], slices.Concat(command[1:], more)...))
}

// lastWords is a program's standard error in one line, without stack frames or ruled lines.
func lastWords(process *child.Process) string {
	var said []string
	for line := range strings.Lines(process.Stderr()) {
		if strings.Trim(line, "-=* \r\n") != "" && !strings.Contains(line, "[0x") {
			said = append(said, strings.Fields(line)...)
		}
	}
	if len(said) == 0 {
		return ""
	}
	return "; it said: " + words.Clip(strings.Join(said, " "), 600)
}

// job is one launch of the driver.
type job struct {
	process *child.Process
	ranks   []*mailbox
	library string
}

// launch starts size ranks and waits until each has shown that it is one of them.
func launch(ctx context.Context, launcher []string, driver string, size int, limit time.Duration) (_ *job, err error) {
	j := &job{}
	defer func() {
		if err != nil {
			j.Kill()
		}
	}()
	for rank := range size {
		box, err := openMailbox(filepath.Dir(driver), rank)
		j.ranks = append(j.ranks, box)
		if err != nil {
			return nil, err
		}
	}
	j.process, err = start(ctx, launcher, "-n", strconv.Itoa(size), driver)
	if err != nil {
		return nil, err
	}
	isOne := func(r reply) bool { return strings.HasPrefix(r.rest, fmt.Sprint(size, " ")) }
	isStray := func(r reply) bool { return r.word == ready && !isOne(r) }
	replies, err := await(ctx, j, j.ranks, limit, func(replies []reply) bool {
		return slices.ContainsFunc(replies, isStray) || all(replies, ready)
	})
	const hint = "the launcher and --mpicc must belong to the same MPI"
	command := words.Command(slices.Concat(launcher, []string{"-n", strconv.Itoa(size)})...)
	if stray := slices.IndexFunc(replies, isStray); stray >= 0 {
		believed, library, _ := strings.Cut(replies[stray].rest, " ")
		return nil, fmt.Errorf("%s started a driver, built with %s, that is rank %d of %s: %s, "+
			"and the launcher's flags must not set the number of ranks", command, tidy(library), stray, believed, hint)
	}
	switch {
	case errors.Is(err, errTimeout):
		return nil, fmt.Errorf("%s did not start its ranks within %v (%s, and every host must see TMPDIR)%s",
			command, limit, hint, lastWords(j.process))
	case errors.Is(err, errEnded):
		return nil, fmt.Errorf("%s ended (%s) before its ranks had started (check its flags; also, %s)%s",
			command, j.ending(), hint, lastWords(j.process))
	case err != nil:
		return nil, err
	}
	_, library, _ := strings.Cut(replies[0].rest, " ")
	j.library = tidy(library)
	return j, nil
}

func tidy(text string) string { return words.Clip(strings.Join(strings.Fields(text), " "), 400) }

func all(replies []reply, word string) bool {
	return !slices.ContainsFunc(replies, func(r reply) bool { return r.word != word })
}

// await reads replies until they are enough, the launcher ends or the time is up. It returns the
// latest from each rank.
func await(ctx context.Context, j *job, ranks []*mailbox, limit time.Duration, enough func([]reply) bool) ([]reply, error) {
	replies := make([]reply, len(ranks))
	for began := time.Now(); ; time.Sleep(pollInterval) {
		// Decide first and read second, so that a reply that came in time is never missed.
		var stop error
		select {
		case <-j.process.Done():
			stop = errEnded
		default:
			if time.Since(began) > limit {
				stop = errTimeout
			}
		}
		for i, rank := range ranks {
			if err := rank.update(&replies[i]); err != nil {
				return replies, err
			}
		}
		if enough(replies) {
			return replies, nil
		}
		if err := cmp.Or(ctx.Err(), stop); err != nil {
			return replies, err
		}
	}
}

// ending says how the launcher ended.
func (j *job) ending() string {
	if err := j.process.Wait(); err != nil {
		return err.Error()
	}
	return "exit status 0"
}

// Finish lets the ranks call MPI_Finalize, and returns an error if that does not go well.
func (j *job) Finish(limit time.Duration) error {
	for _, rank := range j.ranks {
		if _, err := rank.orders.WriteString("stop\n"); err != nil {
			return err
		}
	}
	select {
	case <-time.After(limit):
		return fmt.Errorf("the launcher had not ended %v after the last call", limit)
	case <-j.process.Done():
	}
	if err := j.process.Wait(); err != nil {
		return fmt.Errorf("after the last call the launcher ended with %w%s", err, lastWords(j.process))
	}
	return nil
}

// Kill ends the job at once. Removing the orders also ends idle ranks on hosts that the launcher forgets.
func (j *job) Kill() {
	if j.process != nil {
		j.process.Stop()
	}
	for _, rank := range j.ranks {
		if rank.orders != nil {
			_ = os.Remove(rank.orders.Name())
		}
		_, _ = rank.orders.Close(), rank.replies.Close()
	}
}

// Library is what MPI_Get_library_version says.
func (j *job) Library() string { return j.library }
