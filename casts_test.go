package tilecheck_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tilecheck/tilecheck"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func ExampleCastRecorder() {
	members, _ := model.RowMajor(2)
	recorder, _ := tilecheck.NewCastRecorder(tilecheck.CastHeader{Members: members}, nil)
	client := recorder.Caller("client")
	client.Cast("a", members, nil)
	client.Cast("b", members, nil)
	recorder.Member(0).Deliver("a", nil)
	recorder.Member(0).Deliver("b", nil)
	recorder.Member(1).Deliver("b", nil)
	recorder.Member(1).Deliver("a", nil)
	recorder.End()

	report, _ := recorder.Check(context.Background())
	for _, result := range report.Results {
		if result.Verdict == spec.Violated {
			fmt.Println(result.Message)
		}
	}
	// Output: rank 1 delivers b (line 6) before a (line 7), though client cast a first
}

func TestRecorderIsSafeForConcurrentUse(t *testing.T) {
	members := testkit.Must(model.RowMajor(4))
	var text bytes.Buffer
	header := tilecheck.CastHeader{Members: members, Combine: model.Sum, Timed: true}
	recorder := testkit.Must(tilecheck.NewCastRecorder(header, &text))
	var callers sync.WaitGroup
	for _, name := range []string{"a", "b", "c"} {
		callers.Go(func() {
			caller := recorder.Caller(name)
			for i := range 50 {
				id := fmt.Sprint(name, i)
				caller.Call(id, members, i)
				for rank := range model.Rank(4) {
					caller.Send(id, recorder.Member(rank))
					recorder.Member(rank).Receive(id, caller)
					recorder.Member(rank).Deliver(id, i)
					recorder.Member(rank).Reply(id, rank)
				}
				caller.Result(id, 6)
			}
			caller.Call(name, members, nil)
			caller.Fail(name, errors.New("timed out"))
		})
	}
	if report := testkit.Must(recorder.Check(t.Context())); report.Verdict != spec.Inconclusive {
		t.Errorf("a log without its end is %s", report.Verdict)
	}
	callers.Wait()
	recorder.Member(0).Crash()
	recorder.End()
	path := filepath.Join(t.TempDir(), "casts.jsonl")
	if err := os.WriteFile(path, text.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
	recorded := testkit.Must(recorder.Check(t.Context()))
	stored := testkit.Must(tilecheck.Check(t.Context(), tilecheck.Options{}, path))
	if recorded.Verdict != spec.Holds || stored.Verdict != spec.Holds {
		t.Errorf("recorded: %+v\nstored: %+v", recorded.Results, stored.Results)
	}
	recorder.Member(1).Deliver("a0", func() {})
	if _, err := recorder.Check(t.Context()); err == nil {
		t.Error("a value that has no JSON form is dropped silently")
	}
}
