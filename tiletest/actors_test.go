package tiletest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/actors"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func workloadOn(tile, casts string, w Workload) Workload {
	w.Tile = testkit.Must(model.ParseTile(tile))
	w.Casts = strings.Fields(casts)
	return w
}

func meshWorkload(tile, casts string, w Workload) Workload {
	w.Replies = true
	return workloadOn(tile, casts, w)
}

func TestCorrectActorsHold(t *testing.T) {
	TestActors(t, relayMesh(""), meshWorkload("3", "a:all a:1,2", Workload{Crashes: 1}))
	TestActors(t, relayMesh(""), meshWorkload("2", "a:all a:1", Workload{Unordered: true, Drops: 1, Duplicates: 1}))
	TestActors(t, relayMesh(""), meshWorkload("2", "a:all b:1", Workload{EarlyTimeouts: 1}))
	TestActors(t, sequencer(""), workloadOn("3", "a:all b:1,2 2:0,1", Workload{Order: "total"}))
	TestActors(t, vectorClocks(""), workloadOn("3", "0:all 1:all 0:all", Workload{Order: "causal", Unordered: true}))
	TestActors(t, ring(""), meshWorkload("3", "a:all a:1", Workload{Order: "none", Crashes: 1, Drops: 1, EarlyTimeouts: 1}))
}

// catch wants a law broken in one way, and the log of the run to be wrong too.
func catch[State, Body any](t *testing.T, actor Actor[State, Body], w Workload, law spec.Law, kind spec.Kind) (result spec.Result) {
	t.Run(fmt.Sprint(actor), func(t *testing.T) {
		outcome := testkit.Must(checkActors(t.Context(), actor, w))
		result = outcome.Results[slices.Index(actors.Laws(), law)]
		if result.Verdict != spec.Violated || result.Findings[0].Kind != kind {
			t.Fatalf("%s is %s, want it violated as %q: %s", law, result.Verdict, kind, result.Message)
		}
		t.Log(result.Message)
		if law != spec.ConformNoCrash && kind != "unlawful-error" && delivery.Judge(t.Context(), outcome.Log).Findings.Verdict() != spec.Violated {
			t.Error("the checker of logs finds nothing wrong with the run")
		}
	})
	return result
}

func TestFaultyActorsAreCaught(t *testing.T) {
	overtaking := meshWorkload("2", "a:all a:1", Workload{})
	crash := meshWorkload("2", "a:all", Workload{Crashes: 1})
	drop := meshWorkload("2", "a:all", Workload{Drops: 1})
	duplicate := meshWorkload("2", "a:all", Workload{Duplicates: 1})
	for _, c := range []struct {
		bug      relayMesh
		workload Workload
		law      spec.Law
		kind     spec.Kind
	}{
		{"has no reorder buffer", overtaking, spec.DeliveryOrder, "skipped"},
		{"replies while it holds the cast", overtaking, spec.DeliveryReplies, "wrong-result"},
		{"replies for its subtree at once", overtaking, spec.DeliveryReplies, "wrong-result"},
		{"has one buffer for all senders", meshWorkload("2", "a:all a:1 b:1", Workload{}), spec.DeliveryOrder, "overtaken"},
		{"delivers old casts again", duplicate, spec.DeliveryAtMostOnce, "twice"},
		{"passes on a late reply", duplicate, spec.DeliveryReplies, "second-result"},
		{"panics on an old cast", duplicate, spec.ConformNoCrash, "panic"},
		{"never retries", drop, spec.DeliveryEveryone, "missed"},
		{"numbers a retry anew", meshWorkload("2", "a:all", Workload{EarlyTimeouts: 1}), spec.DeliveryAtMostOnce, "twice"},
		{"does not watch", crash, spec.DeliveryReplies, "no-result"},
		{"counts the dead as replies", crash, spec.DeliveryReplies, "wrong-result"},
		{"forgets a cast to the dead", meshWorkload("2", "a:1", Workload{Crashes: 1}), spec.DeliveryReplies, "no-result"},
	} {
		catch(t, c.bug, c.workload, c.law, c.kind)
	}
	total := workloadOn("3", "a:all b:1,2", Workload{Order: "total"})
	catch(t, sequencer("is bypassed"), total, spec.DeliveryOrder, "cycle")
	catch(t, sequencer("sends to the whole tile"), total, spec.DeliveryAddressed, "not-addressed")
	catch(t, sequencer("meets an unordered network"), workloadOn("2", "a:all a:all", Workload{Unordered: true}), spec.DeliveryOrder, "overtaken")
	catch(t, vectorClocks("looks only at the sender's count"), workloadOn("3", "0:all 1:all", Workload{Order: "causal"}),
		spec.DeliveryOrder, "overtaken")
	catch(t, ring("does not close"), meshWorkload("3", "a:all", Workload{Order: "none"}), spec.DeliveryReplies, "unlawful-error")
	forEver := catch(t, relayMesh("retries through the dead"), crash, spec.DeliveryEveryone, "missed")
	if !strings.Contains(forEver.Message, "for ever") {
		t.Errorf("the message does not say that it loops: %s", forEver.Message)
	}
}

func TestActorsStoriesAreShortest(t *testing.T) {
	w := meshWorkload("3", "a:all b:2", Workload{Drops: 1, Duplicates: 1})
	result := catch(t, relayMesh("delivers old casts again"), w, spec.DeliveryAtMostOnce, "twice")
	stored := testkit.Must(actors.ParseCounterexample(result.Counterexample))
	if got := strings.Join(stored.Workload.Flags(), " "); got != "--tile 1 --cast a:all --duplicates 1" || len(stored.Moves) != 3 {
		t.Errorf("the story has %d moves on %s", len(stored.Moves), got)
	}
}

// countdown ends a context after some steps, so that the test needs no clock.
type countdown struct {
	relayMesh
	left *int
	stop context.CancelCauseFunc
}

func (c countdown) Step(self Address, tile model.Tile, state meshState, e Event[meshBody]) Reaction[meshState, meshBody] {
	*c.left--
	if *c.left == 0 {
		c.stop(errors.New("time ran out"))
	}
	return c.relayMesh.Step(self, tile, state, e)
}

// A member that casts does not watch, so after a crash it retries, and counts, for ever.
func TestActorsThatGrowAreNamed(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	w := meshWorkload("3", "1:all", Workload{Crashes: 1})
	for _, result := range testkit.Must(checkActors(ctx, countdown{"counts its tries", new(3000), stop}, w)).Results {
		if result.Verdict != spec.Inconclusive || !strings.Contains(result.Message, "rank 1 has the most states") {
			t.Errorf("%s is %s: %s", result.Law, result.Verdict, result.Message)
		}
	}
}

func TestSamplesCatchABugOfWideTiles(t *testing.T) {
	bug := relayMesh("keeps the dead in 32 bits")
	if os.Getenv("TILECHECK_CI") == "" {
		t.Skip("it takes some seconds; set TILECHECK_CI")
	}
	w := meshWorkload("64x8", "a:all", Workload{Crashes: 2, Samples: 200})
	result := catch(t, bug, w, spec.DeliveryReplies, "wrong-result")
	if members := testkit.Must(actors.ParseCounterexample(result.Counterexample)).Workload.Tile.Len(); members <= 32 || members > 64 {
		t.Errorf("the story has %d members", members)
	}
	TestActors(t, bug, meshWorkload("4x8", "a:all", Workload{Crashes: 2, Samples: 20}))
}

type actorsRecorder struct {
	testing.TB
	errors []string
}

func (r *actorsRecorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func TestActorsFailsTheTest(t *testing.T) {
	for want, w := range map[string]Workload{
		"rank 0 crashes":   meshWorkload("2", "a:all", Workload{Crashes: 1}),
		"there is no cast": meshWorkload("2", "", Workload{}),
	} {
		recorder := &actorsRecorder{TB: t}
		TestActors(recorder, relayMesh("does not watch"), w)
		if !strings.Contains(strings.Join(recorder.errors, "\n"), want) {
			t.Errorf("the failures lack %q: %q", want, recorder.errors)
		}
	}
}
