package mailbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// How long a late rank is kept out once all others are in the call. A barrier is given time to go wrong.
const (
	lateness        = 2 * time.Millisecond
	barrierLateness = 25 * time.Millisecond
)

// Errand is some calls for the members of one communicator.
type Errand struct {
	Calls []library.Call
	// Order gives the lines that have a member make the calls.
	Order func(member int) []byte
	Limit time.Duration
	// AfterError is how long to wait for the others once a member has had an error.
	AfterError time.Duration
}

// Run has the members make the calls. Beside what came of them it returns each member's error, or "".
func (r *Ranks) Run(ctx context.Context, e Errand) (library.Return, []string, error) {
	first := e.Calls[0]
	var members []*box
	for rank := range first.Tile.All() {
		members = append(members, r.boxes[rank])
	}
	for member, b := range members {
		if err := b.writeMemory(e.Calls, member); err != nil {
			return library.Return{}, nil, err
		}
	}
	for member, b := range members {
		b.latest = Reply{}
		if _, err := b.orders.Write(e.Order(member)); err != nil {
			return library.Return{}, nil, err
		}
	}
	var came library.Return
	replies, err := r.awaitReturn(ctx, e, members, &came)
	if err != nil && !errors.Is(err, ErrTimeout) && !errors.Is(err, ErrEnded) {
		return came, nil, err
	}
	if !All(replies, done) {
		came.Failure = new(r.whyNoReturn(replies, errors.Is(err, ErrEnded), e.Limit))
		came.Spent = !All(replies, failed)
		complaints := make([]string, len(replies))
		for _, member := range ranksAt(replies, failed) {
			complaints[member] = Tidy(replies[member].Rest)
		}
		return came, complaints, nil
	}
	came.Memories = make([][][]byte, len(e.Calls))
	for member, b := range members {
		if err := b.readMemory(e.Calls, member, came.Memories); err != nil {
			return came, nil, err
		}
	}
	return came, nil, nil
}

func (r *Ranks) awaitReturn(ctx context.Context, e Errand, members []*box, came *library.Return) (replies []Reply, err error) {
	if e.Calls[0].Late != nil {
		replies, err = r.holdBack(ctx, e, members)
		if err != nil {
			return replies, err
		}
		came.Early = ranksAt(replies, done)
	}
	replies, err = r.await(ctx, members, e.Limit, func(replies []Reply) bool {
		return All(replies, done) || len(ranksAt(replies, failed, Trouble)) > 0
	})
	if err != nil || All(replies, done) {
		return replies, err
	}
	return r.await(ctx, members, e.AfterError, func(replies []Reply) bool { return All(replies, done, failed, Trouble) })
}

// holdBack lets the late member into the call only after the others. It returns the replies from before that.
// A member that is done by then returned before the late one began: no clock is needed to know it.
func (r *Ranks) holdBack(ctx context.Context, e Errand, members []*box) ([]Reply, error) {
	first := e.Calls[0]
	replies, err := r.await(ctx, members, e.Limit, func(replies []Reply) bool {
		return len(ranksAt(replies, "")) == 0 && replies[*first.Late].Word != calling
	})
	if err != nil || replies[*first.Late].Word != held {
		return replies, err
	}
	if first.Function.Barrier() {
		time.Sleep(barrierLateness)
	} else {
		time.Sleep(lateness)
	}
	replies, err = r.await(ctx, members, 0, func([]Reply) bool { return true })
	if err == nil {
		_, err = members[*first.Late].orders.WriteString("go\n")
	}
	return replies, err
}

// The memory file is opened for each use, since closing it is what shows it to other hosts on a network file system.
func (b *box) writeMemory(calls []library.Call, member int) error {
	file, err := os.OpenFile(b.memory, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	for _, call := range calls {
		if _, err := file.Write(call.Memories[member].Bytes); err != nil {
			return errors.Join(err, file.Close())
		}
	}
	return file.Close()
}

func (b *box) readMemory(calls []library.Call, member int, memories [][][]byte) error {
	file, err := os.Open(b.memory)
	if err != nil {
		return err
	}
	defer file.Close()
	for i, call := range calls {
		after := make([]byte, len(call.Memories[member].Bytes))
		if _, err := io.ReadFull(file, after); err != nil {
			return fmt.Errorf("the memory of rank %d did not come back: %w", member, err)
		}
		memories[i] = append(memories[i], after)
	}
	return nil
}

// ranksAt lists the ranks whose latest reply starts with one of the words.
func ranksAt(replies []Reply, wanted ...string) []model.Rank {
	var ranks []model.Rank
	for rank, r := range replies {
		if slices.Contains(wanted, r.Word) {
			ranks = append(ranks, model.Rank(rank))
		}
	}
	return ranks
}

// whyNoReturn blames the collective only for what happened inside it.
func (r *Ranks) whyNoReturn(replies []Reply, ended bool, limit time.Duration) spec.Finding {
	inside, outside := ranksAt(replies, calling), ranksAt(replies, "")
	erring, troubled := ranksAt(replies, failed), ranksAt(replies, Trouble)
	limit = limit.Round(time.Millisecond)
	f := spec.Finding{Kind: library.KindSetUp, Ranks: inside}
	switch {
	case len(troubled) > 0:
		f.Ranks = troubled[:1]
		f.Message = fmt.Sprintf("the driver gave up on rank %d: %s", troubled[0], Tidy(replies[troubled[0]].Rest))
	case ended && len(inside) > 0:
		f.Kind = library.KindAbort
		f.Message = fmt.Sprintf("the job aborted (%s) with %s in the call%s",
			r.Processes.Ended(), words.Ranks(inside), r.Processes.LastWords())
	case len(erring) > 0:
		f.Kind, f.Ranks = library.KindError, erring[:1]
		f.Message = fmt.Sprintf("rank %d got the error %q", erring[0], Tidy(replies[erring[0]].Rest))
	case ended:
		f.Message = fmt.Sprintf("the job ended (%s) outside the call%s", r.Processes.Ended(), r.Processes.LastWords())
	case len(outside) > 0 || len(inside) == 0:
		f.Kind, f.Ranks = library.KindLate, ranksAt(replies, "", held)
		f.Message = fmt.Sprintf("%s had not reached the call after %v", words.Ranks(f.Ranks), limit)
	default:
		f.Kind = library.KindHang
		f.Message = fmt.Sprintf("it hangs: %s had not returned after %v", words.Ranks(inside), limit)
	}
	return f
}
