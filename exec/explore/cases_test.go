package explore_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

func TestDeadlocks(t *testing.T)        { casefile.Run(t, "testdata/deadlocks.txt", searchCase) }
func TestStories(t *testing.T)          { casefile.Run(t, "testdata/stories.txt", searchCase) }
func TestRaces(t *testing.T)            { casefile.Run(t, "testdata/races.txt", searchCase) }
func TestOneSidedRaces(t *testing.T)    { casefile.Run(t, "testdata/one-sided.txt", searchCase) }
func TestReductionsSave(t *testing.T)   { casefile.Run(t, "testdata/reductions.txt", searchCase) }
func TestReliableStories(t *testing.T)  { casefile.Run(t, "testdata/reliable.txt", searchCase) }
func TestOptionsAndLimits(t *testing.T) { casefile.Run(t, "testdata/options.txt", searchCase) }

// settings is the first line of a case, as in `reliable=2x2 drops=1`. A key without a value is true.
// If it names no model, a program follows: a line of its keys, and then a line for each thread, as in
// `0: send to=1 src=input; receive from=any dst=output`. A last line `replay JSON` is judged in place of a search.
type settings struct {
	explore.Options
	Operator string
	// Only picks one law.
	Only string

	// File is a program in testdata/cases. Reliable and Schedule are tiles.
	File, Reliable, Schedule string
	Rounds                   int
	Without                  []explore.Mechanism
	Tiling                   string
	Down                     []model.Rank
	Root                     *model.Rank
	Op                       model.Op
	AnyOrder, Untagged       bool
	// Named gives the program the terms of another format.
	Named bool

	// Large skips the comparison with a search that has no reductions, and Brief leaves the stories out.
	Large, Brief bool
}

func settingsOf(line string) (s settings, err error) {
	keys := casefile.Keys(line)
	for _, tile := range []string{"reliable", "schedule"} {
		if count, ok := keys[tile].(json.RawMessage); ok {
			keys[tile] = string(count)
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(testkit.Must(json.Marshal(keys))))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(&s)
	s.Options.Operator = testkit.Must(spec.ParseOperator(cmp.Or(s.Operator, "float")))
	if s.Only != "" {
		s.Laws = testkit.Must(spec.NewFilter(s.Only))
	}
	return s, err
}

// programText turns the lines of a case into a program file, all on one line.
func programText(lines []string) []byte {
	type process struct {
		Rank    json.Number        `json:"rank"`
		Threads [][]map[string]any `json:"threads"`
	}
	var processes []process
	for _, line := range lines[1:] {
		rank, steps, _ := strings.Cut(line, ":")
		var thread []map[string]any
		for step := range strings.SplitSeq(steps, ";") {
			thread = append(thread, casefile.Keys("do="+strings.TrimSpace(step)))
		}
		if len(processes) == 0 || processes[len(processes)-1].Rank != json.Number(rank) {
			processes = append(processes, process{Rank: json.Number(rank)})
		}
		last := &processes[len(processes)-1]
		last.Threads = append(last.Threads, thread)
	}
	file := casefile.Keys(lines[0] + " format=tilecheck-program/1")
	file["programs"] = processes
	return testkit.Must(json.Marshal(file))
}

func (s settings) model(lines []string) explore.Model {
	tilingName := cmp.Or(s.Tiling, "block")
	var source files.Source
	switch {
	case s.Reliable != "":
		m := explore.Reliable{Plan: plan(s.Reliable, tilingName), Rounds: s.Rounds, Without: s.Without}
		m.Plan.Down, m.Plan.Root = model.Ranks(s.Down...), s.Root
		return m
	case s.Schedule != "":
		m := plain(cmp.Or(s.Op, model.Broadcast), s.Schedule, tilingName, program.Lowering{AnyOrder: s.AnyOrder, Rounds: s.Rounds})
		m.Untagged = s.Untagged
		return m
	case s.File != "":
		source = testkit.Must(files.Load(testkit.Path("testdata", "cases", s.File), nil))
	default:
		source = files.Source{Name: "the case", Text: programText(lines)}
	}
	p := testkit.Must(programfile.Read(source))
	for _, step := range p.Steps {
		step.Line = 0
	}
	if s.Named {
		p.Naming = otherTerms{}
	}
	if s.Rounds > 0 {
		p = testkit.Must(p.Repeat(s.Rounds))
	}
	return explore.Program{Program: p}
}

type otherTerms struct{}

func (otherTerms) Thread(_ model.Index, thread int) string { return fmt.Sprint("lane ", thread) }
func (otherTerms) Slot(slot program.Slot) string           { return fmt.Sprint("cell ", slot.Offset) }
func (otherTerms) Input(element model.Element) string      { return fmt.Sprint("item ", element) }
func (otherTerms) Unordered(program.StepID) string         { return "" }

// searchCase gives the size of the search, and each law that does not hold with its story.
func searchCase(t *testing.T, input string) string {
	input, stored, replays := strings.Cut(input, "\nreplay ")
	lines := strings.Split(input, "\n")
	s, err := settingsOf(lines[0])
	if err != nil {
		t.Fatal(err)
	}
	m := s.model(lines[1:])
	if replays {
		result, err := explore.Replay(t.Context(), m, s.Options, json.RawMessage(stored))
		if err != nil {
			return "error: " + err.Error()
		}
		return s.tell(result)
	}
	results, err := explore.Check(t.Context(), m, s.Options)
	if err != nil {
		return "error: " + err.Error()
	}
	if !s.Large {
		if findings := testkit.Must(explore.CrossCheck(t.Context(), m, s.Options)); len(findings) > 0 {
			t.Errorf("the reductions change the answer: %v", findings)
		}
	}
	last := results[len(results)-1]
	text := fmt.Sprintf("%s: %s, %d final\n", last.Bound, words.Count(*last.States, "state"), last.Cases)
	for _, result := range results {
		if result.Verdict != spec.Holds {
			text += s.tell(result)
		}
	}
	return text
}

// tell writes a moment as its rank, the rank that it sends to, ! for a fault, its label and any kind.
func (s settings) tell(result spec.Result) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s %s: %s", result.Law, result.Verdict, result.Message)
	if len(result.Findings) > 0 {
		fmt.Fprintf(&text, " %v", result.Findings[0].Ranks)
	}
	text.WriteString("\n")
	if result.Figure == nil || s.Brief {
		return text.String()
	}
	for _, moment := range result.Figure.Sequence {
		place := fmt.Sprint(moment.Rank)
		if moment.To != nil {
			place += fmt.Sprint(">", *moment.To)
		}
		if moment.Fault {
			place += "!"
		}
		if moment.Kind != "" {
			moment.Label += fmt.Sprintf(" (%s)", moment.Kind)
		}
		fmt.Fprintf(&text, "  %-5s %s\n", place, moment.Label)
	}
	for _, wait := range result.Figure.Waits {
		behind := map[bool]string{true: " (behind)"}[wait.Bystander]
		fmt.Fprintf(&text, "  %d for %d: %s%s\n", wait.Rank, wait.For, wait.Label, behind)
	}
	return text.String()
}

func TestAScheduleThatSendsTwiceToARankDeliversTwice(t *testing.T) {
	m := plain(model.Broadcast, "3", "block", program.Lowering{})
	m.Schedule.Steps = append(m.Schedule.Steps, model.Step{From: 1, To: 2})
	results := testkit.Must(explore.Check(t.Context(), m, explore.Options{Laws: testkit.Must(spec.NewFilter("at-most-once"))}))
	if want := "rank 2 step 1 receives r0[0], which the rank already has"; results[0].Message != want {
		t.Errorf("got %q, want %q", results[0].Message, want)
	}
}

// The other tests take its silence for agreement.
func TestACrossCheckThatComparesNothingSaysSo(t *testing.T) {
	if _, err := explore.CrossCheck(t.Context(), nil, explore.Options{}); err == nil {
		t.Error("no model gives no error")
	}
	findings := testkit.Must(explore.CrossCheck(t.Context(), reliable("2", 1), explore.Options{Memory: 1}))
	if findings.Verdict() != spec.Inconclusive {
		t.Errorf("a search that is cut short gives %v", findings)
	}
}

func TestAFigureHasRoomForSixtyFourWaits(t *testing.T) {
	for ranks, want := range map[int]struct{ drawn, omitted, longCycle int }{64: {64, 0, 0}, 65: {64, 1, 65}, 70: {64, 6, 70}} {
		lines := []string{fmt.Sprintf("op=allreduce ranks=%d", ranks)}
		for rank := range ranks {
			lines = append(lines, fmt.Sprintf("%d: receive from=%d dst=output; send to=%d src=input", rank, (rank+1)%ranks, (rank+ranks-1)%ranks))
		}
		options := explore.Options{Laws: testkit.Must(spec.NewFilter("no-deadlock"))}
		got := testkit.Must(explore.Check(t.Context(), settings{}.model(lines), options))[0].Figure
		if len(got.Waits) != want.drawn || got.OmittedWaits != want.omitted || got.LongCycle != want.longCycle {
			t.Errorf("%d ranks: %d waits, %d omitted, a long cycle of %d; want %v", ranks, len(got.Waits), got.OmittedWaits, got.LongCycle, want)
		}
	}
}
