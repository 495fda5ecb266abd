package mpi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Call has the job's ranks make one call.
func (j *job) Call(ctx context.Context, c library.Case, memories []library.Memory, limit time.Duration) (library.Return, error) {
	members := make([]*mailbox, len(memories))
	for rank, m := range memories {
		members[rank] = j.ranks[c.Tile.RankAt(model.Index(rank))]
		if _, err := members[rank].orders.Write(orderOf(c, m)); err != nil {
			return library.Return{}, err
		}
	}
	replies, err := await(ctx, j, members, limit, func(replies []reply) bool {
		return all(replies, saw) || len(ranksAt(replies, failed, trouble)) > 0
	})
	if err != nil && !errors.Is(err, errTimeout) && !errors.Is(err, errEnded) {
		return library.Return{}, err
	}
	if !all(replies, saw) {
		return library.Return{Failure: new(j.whyNoReturn(replies, errors.Is(err, errEnded), limit))}, nil
	}
	var returned library.Return
	for rank, m := range memories {
		sightings, err := parseSightings(replies[rank].rest, m)
		if err != nil {
			return library.Return{}, fmt.Errorf("%v: %w", c, err)
		}
		returned.Sightings = append(returned.Sightings, sightings)
	}
	return returned, nil
}

// ranksAt lists the ranks whose latest reply starts with one of the words.
func ranksAt(replies []reply, wanted ...string) []model.Rank {
	var ranks []model.Rank
	for rank, r := range replies {
		if slices.Contains(wanted, r.word) {
			ranks = append(ranks, model.Rank(rank))
		}
	}
	return ranks
}

// whyNoReturn blames the collective only for what happened inside it.
func (j *job) whyNoReturn(replies []reply, ended bool, limit time.Duration) spec.Finding {
	inside, outside := ranksAt(replies, calling), ranksAt(replies, "")
	refused, troubled := ranksAt(replies, failed), ranksAt(replies, trouble)
	f := spec.Finding{Kind: library.KindSetUp, Ranks: inside}
	switch {
	case len(refused) > 0:
		f.Kind, f.Ranks = library.KindError, refused[:1]
		f.Message = fmt.Sprintf("rank %d got the error %q", refused[0], tidy(replies[refused[0]].rest))
	case len(troubled) > 0:
		f.Ranks = troubled[:1]
		f.Message = fmt.Sprintf("the driver gave up on rank %d: %s", troubled[0], tidy(replies[troubled[0]].rest))
	case ended && len(inside) > 0:
		f.Kind = library.KindAbort
		f.Message = fmt.Sprintf("the job aborted (%s) with %s in the call%s",
			j.ending(), rankList(inside), lastWords(j.process))
	case ended:
		f.Message = fmt.Sprintf("the job ended (%s) outside the call%s", j.ending(), lastWords(j.process))
	case len(outside) > 0:
		f.Kind, f.Ranks = library.KindLate, outside
		f.Message = fmt.Sprintf("%s had not reached the call after %v", rankList(outside), limit.Round(time.Millisecond))
	default:
		f.Kind = library.KindHang
		f.Message = fmt.Sprintf("it hangs: %s had not returned after %v", rankList(inside), limit.Round(time.Millisecond))
	}
	return f
}

func rankList(ranks []model.Rank) string {
	if len(ranks) == 1 {
		return fmt.Sprint("rank ", ranks[0])
	}
	return "ranks " + words.List(ranks[:min(len(ranks), 8)], len(ranks))
}
