package actors

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestViolations(t *testing.T) { casefile.Run(t, "testdata/violations.txt", checkCase) }
func TestFailures(t *testing.T)   { casefile.Run(t, "testdata/failures.txt", checkCase) }
func TestSearches(t *testing.T)   { casefile.Run(t, "testdata/searches.txt", checkCase) }
func TestSamples(t *testing.T)    { casefile.Run(t, "testdata/samples.txt", checkCase) }
func TestReplays(t *testing.T)    { casefile.Run(t, "testdata/replays.txt", checkCase) }

// settings is the first line of a case, as flags. The rules of a [script] follow it. A last line `replay JSON` is
// judged in place of a search.
type settings struct {
	Workload
	Options
	promise Promise
	// questions and memory are budgets, if they are above 0.
	questions int
	memory    int64
	// brief leaves the stories out, and log adds the cast log.
	brief, log bool
}

func settingsOf(line string) settings {
	s := settings{promise: Promise{Order: castlog.FIFO}}
	flags := flag.NewFlagSet("case", flag.PanicOnError)
	flags.Func("tile", "", func(text string) (err error) { s.Tile, err = model.ParseTile(text); return err })
	flags.Func("order", "", func(text string) (err error) { s.promise.Order, err = castlog.ParseOrder(text); return err })
	flags.Func("law", "", func(text string) (err error) { s.Sweep.Laws, err = spec.NewFilter(text); return err })
	flags.Func("cast", "", func(text string) error {
		request, err := castlog.ParseRequest(text)
		s.Casts = append(s.Casts, request)
		return err
	})
	for name, number := range map[string]*int{
		"crashes": &s.Crashes, "drops": &s.Drops, "duplicates": &s.Duplicates, "early-timeouts": &s.EarlyTimeouts,
		"sample": &s.Samples, "shard": &s.Sweep.Shard.Index, "shards": &s.Sweep.Shard.Count, "questions": &s.questions,
	} {
		flags.IntVar(number, name, 0, "")
	}
	for name, truth := range map[string]*bool{
		"unordered": &s.Unordered, "replies": &s.promise.Replies, "plain": &s.Plain, "brief": &s.brief, "log": &s.log,
	} {
		flags.BoolVar(truth, name, false, "")
	}
	flags.Int64Var(&s.memory, "memory", 0, "")
	_ = flags.Parse(strings.Fields(line)) // it panics
	return s
}

// checkCase gives the size of the search, its notes, and each law that does not hold with its story.
// Each counterexample must replay, and a search must find what one without the reduction does.
func checkCase(t *testing.T, input string) string {
	input, stored, replays := strings.Cut(input, "\nreplay ")
	lines := strings.Split(input, "\n")
	s := settingsOf(lines[0])
	fresh := func() *script { return newScript(s.promise, lines[1:]) }
	handler := fresh()
	handler.questionsLeft = s.questions
	if replays {
		return s.tell(replayOf(t.Context(), handler, json.RawMessage(stored)))
	}
	ctx := t.Context()
	if s.memory > 0 {
		ctx = memory.With(ctx, memory.Budget{Bytes: s.memory})
	}
	outcome, err := Check(ctx, handler, s.Workload, s.Options)
	for _, result := range outcome.Results {
		if result.Counterexample == nil {
			continue
		}
		if again := testkit.Must(replayOf(t.Context(), fresh(), result.Counterexample)).Results[0]; again.Verdict != spec.Violated {
			t.Errorf("the run against %s replays as %s: %s", result.Law, again.Verdict, again.Message)
		}
	}
	if outcome.Finished && s.Samples == 0 && s.questions == 0 {
		s.Plain = true
		for i, want := range testkit.Must(Check(ctx, fresh(), s.Workload, s.Options)).Results {
			if got := outcome.Results[i]; got.Verdict != want.Verdict {
				t.Errorf("%s: %s, but without the reduction %s", got.Law, got.Verdict, want.Verdict)
			}
		}
	}
	return s.tell(outcome, err)
}

func replayOf(ctx context.Context, handler Handler, stored json.RawMessage) (Outcome, error) {
	counterexample, err := ParseCounterexample(stored)
	if err != nil {
		return Outcome{}, err
	}
	return Replay(ctx, handler, counterexample)
}

func (s settings) tell(outcome Outcome, err error) string {
	if err != nil {
		return "error: " + err.Error()
	}
	var text strings.Builder
	first := outcome.Results[0]
	fmt.Fprintf(&text, "%s; cases: %d", first.Bound, first.Cases)
	if first.States != nil {
		fmt.Fprintf(&text, ", states: %d", *first.States)
	}
	if !outcome.Finished {
		text.WriteString("; unfinished")
	}
	for _, note := range outcome.Notes {
		fmt.Fprintf(&text, "\nnote: %s", note)
	}
	previous := ""
	for _, result := range outcome.Results {
		if result.Verdict == spec.Holds {
			continue
		}
		fmt.Fprintf(&text, "\n%s %s, %s", result.Law, result.Verdict, result.Evidence)
		if result.Message != previous {
			fmt.Fprintf(&text, ": %s", result.Message)
		}
		previous = result.Message
		if result.Figure != nil && !s.brief {
			fmt.Fprint(&text, " ", result.Findings[0].Ranks, storyText(result.Figure.Sequence))
		}
	}
	if s.log {
		text.WriteString("\n")
		_ = castfile.Write(&text, outcome.Log) // a builder does not fail
	}
	return text.String()
}

// storyText writes a moment as its actor, the one that it sends to, ! for a fault, and its label.
func storyText(moments []spec.Moment) (text string) {
	name := func(rank model.Rank, caller string) string {
		if caller != "" {
			return caller
		}
		return fmt.Sprint(rank)
	}
	for _, moment := range moments {
		place := name(moment.Rank, moment.Caller)
		if moment.To != nil {
			place += ">" + name(*moment.To, moment.ToCaller)
		}
		if moment.Fault {
			place += "!"
		}
		text += fmt.Sprintf("\n  %-5s %s", place, moment.Label)
	}
	return text
}
