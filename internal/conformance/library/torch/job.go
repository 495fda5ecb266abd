package torch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mailbox"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/words"
)

const (
	// refusalGrace is how long the others get to refuse too, once a rank has refused a tensor that is not contiguous.
	refusalGrace = 500 * time.Millisecond
	// killLimit is how long the worker gets to end a job's ranks.
	killLimit = 5 * time.Second
	// shownOutput is how much of the end of a rank's output is read.
	shownOutput = 500
)

// job is one fork of the ranks. Beside their mailboxes, its folder has "settings", which starts it, and
// "ended", in which the worker says how it ended.
type job struct {
	driver *Driver
	folder string
	size   int
	ranks  *mailbox.Ranks
	name   string
	// groups lists those that the ranks have been told to make.
	groups [][]int
}

func (j *job) start(ctx context.Context, settings []byte, limit time.Duration) (err error) {
	if err := os.Mkdir(j.folder, 0o700); err != nil {
		return err
	}
	j.ranks, err = mailbox.Open(j.folder, j.size)
	j.ranks.Processes = j
	if err != nil {
		return err
	}
	if err := files.WriteFile(filepath.Join(j.folder, "settings"), func(w io.Writer) error {
		_, err := w.Write(settings)
		return err
	}); err != nil {
		return err
	}
	inTrouble := func(r mailbox.Reply) bool { return r.Word == mailbox.Trouble }
	replies, err := j.ranks.Await(ctx, limit, func(replies []mailbox.Reply) bool {
		return slices.ContainsFunc(replies, inTrouble) || mailbox.All(replies, mailbox.Ready)
	})
	command := words.Command(j.driver.Interpreter...)
	switch troubled := slices.IndexFunc(replies, inTrouble); {
	case troubled >= 0:
		return fmt.Errorf("rank %d could not start: %s", troubled, mailbox.Tidy(replies[troubled].Rest))
	case errors.Is(err, mailbox.ErrTimeout):
		return fmt.Errorf("%s did not start its ranks within %v%s", command, limit, j.LastWords())
	case errors.Is(err, mailbox.ErrEnded):
		return fmt.Errorf("%s ended (%s) before its ranks had started; it must be a Python that has PyTorch%s",
			command, j.Ended(), j.LastWords())
	case err != nil:
		return err
	}
	j.name = fmt.Sprintf("PyTorch %s, %s on %s", mailbox.Tidy(replies[0].Rest), j.driver.Backend, j.driver.Device)
	if len(j.driver.Imports) > 0 {
		j.name += ", with " + words.List(j.driver.Imports, 0)
	}
	return nil
}

// order is one line for a rank. One without calls makes a group, which takes every rank of the world.
type order struct {
	Members []int       `json:"members"`
	Late    bool        `json:"late"`
	Calls   []callOrder `json:"calls,omitempty"`
}

type callOrder struct {
	Python  string   `json:"python"`
	Dtype   string   `json:"dtype"`
	Bytes   int      `json:"bytes"`
	Send    []tensor `json:"send"`
	Receive []tensor `json:"receive"`
}

func (o order) line() []byte {
	text, _ := json.Marshal(o) // it is all text and numbers
	return text
}

// Call has the job's ranks make some calls.
func (j *job) Call(ctx context.Context, calls []library.Call, limit time.Duration) (library.Return, error) {
	first := calls[0]
	members := first.Members()
	if len(members) < j.size && !slices.ContainsFunc(j.groups, func(group []int) bool { return slices.Equal(group, members) }) {
		j.groups = append(j.groups, members)
		if err := j.ranks.TellAll(string(order{Members: members}.line())); err != nil {
			return library.Return{}, err
		}
	}
	errand := mailbox.Errand{Calls: calls, Limit: limit, AfterError: limit, Order: func(member int) []byte {
		o := order{Members: members, Late: first.Late != nil && *first.Late == member}
		for _, call := range calls {
			c, m := call.Case, call.Memories[member]
			o.Calls = append(o.Calls, callOrder{
				Python: statements(c, m, member), Dtype: dtypeOf(c), Bytes: len(m.Bytes),
				Send: tensorsOf(c, m, library.SendSide), Receive: tensorsOf(c, m, library.ReceiveSide),
			})
		}
		return append(o.line(), '\n')
	}}
	for member := range members {
		if hasGaps(calls, member) {
			errand.AfterError = min(limit, refusalGrace)
		}
	}
	came, complaints, err := j.ranks.Run(ctx, errand)
	if err == nil && came.Failure != nil && came.Failure.Kind == library.KindError {
		judgeErrors(calls, complaints, &came)
	}
	return came, err
}

// judgeErrors tells a refusal from a fault. An error on every rank is a refusal. So is one on only those ranks
// whose tensors are not contiguous, since PyTorch does not promise to take them and the others cannot know.
func judgeErrors(calls []library.Call, complaints []string, came *library.Return) {
	reason := complaints[came.Failure.Ranks[0]]
	if slices.Contains(complaints, "") {
		for member, complaint := range complaints {
			lostPeer := strings.Contains(strings.ToLower(complaint), "connection") // that peer has crashed
			if complaint != "" && (lostPeer || !hasGaps(calls, member)) {
				came.Failure.Message += ", but not every rank got an error"
				return
			}
		}
	}
	came.Failure = nil
	came.Refusal = reason
	// Part of a batch may have been posted before the rest was refused.
	came.Spent = came.Spent || len(calls) > 1 || calls[0].Function.NoSelf && calls[0].Type.Name == ""
}

func hasGaps(calls []library.Call, member int) bool {
	return slices.ContainsFunc(calls, func(c library.Call) bool {
		return !c.ViewOf(library.SendSide, member).Dense() || !c.ViewOf(library.ReceiveSide, member).Dense()
	})
}

// Ended says how the job ended, if it has.
func (j *job) Ended() string {
	if how := j.driver.server.Ended(); how != "" {
		return how
	}
	how, _ := os.ReadFile(filepath.Join(j.folder, "ended")) // it is missing while the job runs
	return string(how)
}

// LastWords is the end of the output of the rank that ended the job, or else of the worker's.
func (j *job) LastWords() string {
	var rank int
	if _, err := fmt.Sscanf(j.Ended(), "rank %d", &rank); err != nil {
		lines := strings.Split(strings.TrimSpace(j.driver.server.Stderr()), "\n")
		return mailbox.LastWords(lines[len(lines)-1])
	}
	output, err := os.Open(filepath.Join(j.folder, fmt.Sprint("output.", rank)))
	if err != nil {
		return ""
	}
	defer output.Close()
	_, _ = output.Seek(-shownOutput, io.SeekEnd) // a shorter file is read from its start
	tail, _ := io.ReadAll(output)
	return mailbox.LastWords(string(tail))
}

// Finish lets the ranks destroy their groups, and returns an error if that does not go well.
func (j *job) Finish(limit time.Duration) error {
	if err := j.ranks.TellAll("stop"); err != nil {
		return err
	}
	switch how := j.awaitEnd(limit); how {
	case "exit status 0":
		return nil
	case "":
		return fmt.Errorf("the ranks had not ended %v after the last call", limit)
	default:
		return fmt.Errorf("after the last call the job ended (%s)%s", how, j.LastWords())
	}
}

func (j *job) awaitEnd(limit time.Duration) string {
	for began := time.Now(); j.Ended() == "" && time.Since(began) < limit; {
		time.Sleep(5 * time.Millisecond)
	}
	return j.Ended()
}

// Kill removes the orders, at which the worker ends the job's ranks.
func (j *job) Kill() {
	if j.ranks != nil {
		j.ranks.Close()
		if j.name != "" {
			j.awaitEnd(killLimit)
		}
		j.ranks = nil
	}
	for rank := range j.size {
		_ = os.Remove(filepath.Join(j.folder, fmt.Sprint("memory.", rank))) // these are large, and Close removes the rest
	}
}

// Library has PyTorch's version, the backend and the device.
func (j *job) Library() library.Library { return library.Library{Name: j.name} }
