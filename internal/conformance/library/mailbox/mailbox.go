// Package mailbox reaches the ranks of a job through files in one folder. Rank R follows orders.R, appends to
// replies.R, and reads and rewrites memory.R. Files, rather than the library or the launcher's pipes, carry
// them so that an idle rank can sleep, a rank stuck in the library silences no other, and nothing that a
// library prints is ever taken for a reply.
package mailbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/words"
)

// Each reply is one line that starts with one of these words.
const (
	Ready   = "ready"   // then what the driver has to say of the library
	Trouble = "trouble" // then why the driver itself cannot go on
	calling = "calling" // the communicator exists, and the collective is about to be called
	held    = "held"    // the rank is the late one, and waits for the order "go"
	done    = "done"    // the memory is back in its file
	failed  = "error"   // then the library's words for the error
)

const pollInterval = 200 * time.Microsecond

// Why a wait ends without the replies that it wanted.
var (
	ErrTimeout = errors.New("no reply")
	ErrEnded   = errors.New("the job ended")
)

// Reply is a line from a rank.
type Reply struct{ Word, Rest string }

// Processes is what runs the ranks.
type Processes interface {
	// Ended says how the job ended, or returns "" while it runs.
	Ended() string
	// LastWords is what the job printed last, as the end of a sentence.
	LastWords() string
}

// Ranks is the mailboxes of one job.
type Ranks struct {
	// Processes must be set before any wait.
	Processes Processes
	boxes     []*box
}

type box struct {
	orders, replies *os.File
	memory          string
	unread          []byte
	latest          Reply
}

// Open makes the files of so many ranks. Close them after use, even if there is an error.
func Open(folder string, size int) (*Ranks, error) {
	r := &Ranks{}
	for rank := range size {
		create := func(name string) (*os.File, error) {
			path := filepath.Join(folder, fmt.Sprint(name, ".", rank))
			_ = os.Remove(path) // an earlier launch's
			return os.Create(path)
		}
		orders, ordersErr := create("orders")
		replies, repliesErr := create("replies")
		r.boxes = append(r.boxes, &box{orders: orders, replies: replies})
		memory, memoryErr := create("memory")
		if err := cmp.Or(ordersErr, repliesErr, memoryErr); err != nil {
			return r, err
		}
		r.boxes[rank].memory = memory.Name()
		_ = memory.Close() // it is empty
	}
	return r, nil
}

// Close removes the orders, which ends idle ranks even on hosts that a launcher forgets.
func (r *Ranks) Close() {
	for _, b := range r.boxes {
		if b.orders != nil {
			_ = os.Remove(b.orders.Name())
		}
		_, _ = b.orders.Close(), b.replies.Close()
	}
}

// TellAll gives every rank an order that gets no reply.
func (r *Ranks) TellAll(line string) error {
	for _, b := range r.boxes {
		if _, err := b.orders.WriteString(line + "\n"); err != nil {
			return err
		}
	}
	return nil
}

// Await reads replies until they are enough, the job ends or the time is up. It returns the latest from each rank.
func (r *Ranks) Await(ctx context.Context, limit time.Duration, enough func([]Reply) bool) ([]Reply, error) {
	return r.await(ctx, r.boxes, limit, enough)
}

func (r *Ranks) await(ctx context.Context, boxes []*box, limit time.Duration, enough func([]Reply) bool) ([]Reply, error) {
	replies := make([]Reply, len(boxes))
	for began := time.Now(); ; time.Sleep(pollInterval + min(time.Since(began)/16, 20*time.Millisecond)) {
		// Decide first and read second, so that a reply that came in time is never missed.
		var stop error
		if r.Processes.Ended() != "" {
			stop = ErrEnded
		} else if time.Since(began) > limit {
			stop = ErrTimeout
		}
		for i, b := range boxes {
			if err := b.update(); err != nil {
				return replies, err
			}
			replies[i] = b.latest
		}
		if enough(replies) {
			return replies, nil
		}
		if err := cmp.Or(ctx.Err(), stop); err != nil {
			return replies, err
		}
	}
}

// update keeps the last whole line that has come.
func (b *box) update() error {
	more, err := io.ReadAll(b.replies)
	b.unread = append(b.unread, more...)
	for {
		line, rest, whole := bytes.Cut(b.unread, []byte("\n"))
		if !whole {
			return err
		}
		b.unread = rest
		b.latest.Word, b.latest.Rest, _ = strings.Cut(string(line), " ")
	}
}

// All reports whether every reply starts with one of some words.
func All(replies []Reply, wanted ...string) bool {
	return !slices.ContainsFunc(replies, func(r Reply) bool { return !slices.Contains(wanted, r.Word) })
}

// Tidy makes one short line of a library's text.
func Tidy(text string) string { return words.Clip(strings.Join(strings.Fields(text), " "), 400) }

// LastWords is a program's output in one line, without stack frames or ruled lines, as the end of a sentence.
func LastWords(output string) string {
	var said []string
	for line := range strings.Lines(output) {
		if strings.Trim(line, "-=* \r\n") != "" && !strings.Contains(line, "[0x") {
			said = append(said, strings.Fields(line)...)
		}
	}
	if len(said) == 0 {
		return ""
	}
	return "; it said: " + words.Clip(strings.Join(said, " "), 600)
}
