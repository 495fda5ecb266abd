package castrun

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/check/delivery"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

// TestMeshStateMachine mixes casts, slices and crashes. No prefix of the log may be faulted, and the whole must
// hold. A cast that is made and settled with no crash in between must have a value.
func TestMeshStateMachine(t *testing.T) {
	testkit.Check(t, func(rt *rapid.T) {
		const size = 9
		mesh := testkit.Must(New(testkit.Must(model.RowMajor(size)), gen.Tilings().Draw(rt, "tiling"),
			rapid.Uint64().Draw(rt, "seed"), ""))
		const immortal = size - 1
		request := func() castlog.Request {
			ranks := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, immortal), func(n int) model.Rank { return model.Rank(n) }), 1, size)
			return castlog.Request{
				Sender: rapid.SampledFrom([]string{"a", "b", "0", "4"}).Draw(rt, "sender"),
				To:     new(model.Ranks(ranks.Draw(rt, "to")...)),
			}
		}
		must := func(err error) {
			if err != nil {
				rt.Fatal(err)
			}
		}
		rt.Repeat(map[string]func(*rapid.T){
			"cast":        func(*rapid.T) { must(mesh.Cast(request())) },
			"cast to all": func(*rapid.T) { must(mesh.Cast(castlog.Request{Sender: "a"})) },
			"tick":        func(*rapid.T) { mesh.Tick() },
			"settle":      func(*rapid.T) { mesh.Settle(t.Context()) },
			"crash":       func(rt *rapid.T) { must(mesh.Crash(model.Rank(rapid.IntRange(0, immortal-1).Draw(rt, "rank")))) },
			"": func(rt *rapid.T) {
				if findings := delivery.Judge(t.Context(), mesh.Log()).Findings; findings.Verdict() == spec.Violated {
					rt.Fatal(findings)
				}
			},
		})
		mesh.Settle(t.Context())
		must(mesh.Cast(castlog.Request{Sender: "a"}))
		log := testkit.Must(mesh.Close(t.Context()))
		if last := log.Events[len(log.Events)-1]; last.Action != castlog.Result {
			rt.Fatalf("the mesh does not recover: its last event is %+v", last)
		}
		// A sender that dies leaves casts without results, which is lawful, since all logs are whole.
		if findings := delivery.Judge(t.Context(), log).Findings; len(findings) > 0 {
			rt.Fatal(findings)
		}
	})
}

func TestEveryFaultIsCaught(t *testing.T) {
	catchers := map[Fault]spec.Law{
		Duplicate: spec.DeliveryAtMostOnce, NoRelay: spec.DeliveryEveryone, NoBuffer: spec.DeliveryOrder,
		StreamPerSlice: spec.DeliveryOrder, DrainOne: spec.DeliveryEveryone, EarlyFlush: spec.DeliveryReplies,
	}
	for _, fault := range faults() {
		mesh := testkit.Must(New(testkit.Must(model.RowMajor(8)), tiling.Bisection{}, 1, fault))
		for _, text := range []string{"a:all", "a:all", "a:all", "a:6-7", "3:2-5"} {
			if err := mesh.Cast(testkit.Must(castlog.ParseRequest(text))); err != nil {
				t.Fatal(err)
			}
		}
		findings := delivery.Judge(t.Context(), testkit.Must(mesh.Close(t.Context()))).Findings
		for _, finding := range findings {
			if finding.Law != catchers[fault] {
				t.Errorf("%s is also blamed on %s: %s", fault, finding.Law, finding)
			}
		}
		if findings.Verdict() != spec.Violated {
			t.Errorf("%s is not caught", fault)
		}
	}
}

func TestCastsAreNumberedBySender(t *testing.T) {
	mesh := testkit.Must(New(testkit.Must(model.RowMajor(2)), tiling.Bisection{}, 1, ""))
	for _, sender := range []string{"a", "b", "a"} {
		if err := mesh.Cast(castlog.Request{Sender: sender}); err != nil {
			t.Fatal(err)
		}
	}
	log := testkit.Must(mesh.Close(t.Context()))
	for want, name := range []string{"a/0", "b/0", "a/1"} {
		if got := log.ID([]byte(name)); got != castlog.CastID(want) {
			t.Errorf("%s is cast %d, want %d", name, got, want)
		}
	}
}

func TestACrashedMemberDeliversNothing(t *testing.T) {
	mesh := testkit.Must(New(testkit.Must(model.RowMajor(3)), tiling.Bisection{}, 1, ""))
	if mesh.Crash(3) == nil {
		t.Error("a rank that is no member crashed")
	}
	if err := errors.Join(mesh.Crash(1), mesh.Cast(castlog.Request{Sender: "a"})); err != nil {
		t.Fatal(err)
	}
	log := testkit.Must(mesh.Close(t.Context()))
	if slices.ContainsFunc(log.Events, func(e castlog.Event) bool { return e.Process == 1 }) || !log.Processes[1].Crashed {
		t.Errorf("rank 1 lives on: %+v", log.Events)
	}
}

// A seed delays about a third of the messages in each tick. A planted fault delays none, so that it always shows.
func TestMessagesAreDelayedOnlyWithoutAFault(t *testing.T) {
	const casts = 300
	for fault, delayed := range map[Fault][2]int{"": {casts / 4, casts / 2}, Duplicate: {0, 0}} {
		mesh := testkit.Must(New(testkit.Must(model.RowMajor(1)), tiling.Bisection{}, 1, fault))
		for range casts {
			if err := mesh.Cast(castlog.Request{Sender: "a"}); err != nil {
				t.Fatal(err)
			}
		}
		mesh.Tick()
		waiting := slices.DeleteFunc(slices.Clone(mesh.inFlight), func(msg message) bool { return msg.kind != down })
		if len(waiting) < delayed[0] || len(waiting) > delayed[1] {
			t.Errorf("fault %q: %d of %d casts are delayed", fault, len(waiting), casts)
		}
		testkit.Must(mesh.Close(t.Context()))
	}
}

func TestTheResultSumsEachRankPlusOne(t *testing.T) {
	for fault, want := range map[Fault]model.Value{"": "3", EarlyFlush: "1"} {
		mesh := testkit.Must(New(testkit.Must(model.RowMajor(2)), tiling.Bisection{}, 1, fault))
		if err := mesh.Cast(castlog.Request{Sender: "a"}); err != nil {
			t.Fatal(err)
		}
		events := testkit.Must(mesh.Close(t.Context())).Events
		result := slices.IndexFunc(events, func(e castlog.Event) bool { return e.Action == castlog.Result })
		if result < 0 || events[result].Value != want {
			t.Errorf("fault %q: want the result %s in %+v", fault, want, events)
		}
	}
}
