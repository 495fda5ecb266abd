package commands

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/storyfile"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Exploration is one call of the explorer, on a plan or on a file.
type Exploration struct {
	explore.Options
	// Source, if set, is the file. Otherwise Cast is the plan.
	Source *files.Source
	Cast   gen.Cast
	// Header overrides what a schedule file says. Its Op is the plan's too.
	Header   files.Header
	Lowering program.Lowering
	Untagged bool
	Reliable bool
	Without  []explore.Mechanism
	MSCCL    MSCCLOptions
	// ModelFlags are the typed flags that say what to explore, and Flags are all that a replay command needs.
	ModelFlags, Flags []string
}

// explored is one model of an exploration. A file may hold several.
type explored struct {
	subject string
	model   explore.Model
	// broken has the cast laws that a schedule from a file breaks, whatever the interleaving.
	broken []spec.Result
	// idle stands in for the results of a search when every member is down, and so there is no model.
	idle []spec.Result
	// bounds are added to the bound of each result.
	bounds []string
	// stored, if set, makes the model of a part that is not searched. Only stories that were saved earlier name it.
	stored func() (explore.Model, error)
	// sized, if set, is searched in place of the model, whose steps are whole.
	sized *sizedProgram
	// notes go in the report.
	notes []string
}

// Run explores. It also returns the counterexample with the shortest story, if there is one.
func (e Exploration) Run(ctx context.Context) (reports.Report, *storyfile.Story, error) {
	parts, err := e.models(ctx)
	if err != nil {
		return reports.Report{}, nil, err
	}
	var results []spec.Result
	var notes []string
	var story *storyfile.Story
	for i, part := range parts {
		notes = append(notes, part.notes...)
		found, perMessage, err := e.search(ctx, part)
		if errors.Is(err, errUnbuilt) {
			found = []spec.Result{e.unbuilt(part.subject, err)}
		} else if err != nil && len(part.broken) == 0 {
			return reports.Report{}, nil, e.placed(err)
		}
		for law, result := range found {
			if result.Figure != nil && (story == nil || len(result.Counterexample) < len(story.Counterexample)) {
				story = e.story(i, result)
				story.PerMessage = perMessage[law]
			}
		}
		for _, result := range slices.Concat(part.broken, found) {
			result.Subject = part.subject
			result.Bound = strings.Join(append([]string{result.Bound}, part.bounds...), ", ")
			if result.Verdict == spec.Violated {
				result.Replay = e.replay()
			}
			results = append(results, result)
		}
		if errors.Is(err, errUnbuilt) {
			break
		}
	}
	report := reports.New("explore", sweep.DefaultSeed, results)
	report.Notes = notes
	return report, story, nil
}

// search gives a part's results and, for each, the most chunks in a message of its run, or 0 for whole steps.
func (e Exploration) search(ctx context.Context, part explored) (found []spec.Result, perMessage []int, err error) {
	switch {
	case part.sized != nil:
		return e.searchSizes(ctx, *part.sized)
	case part.model != nil:
		found, err = checkWithinBudget(ctx, part.model, e.Options)
	default:
		found = part.idle
	}
	return found, make([]int, len(found)), err
}

// Replay makes a saved run again. The exploration must be the one that the story's flags and file describe.
func (e Exploration) Replay(ctx context.Context, name string, story storyfile.Story) (reports.Report, error) {
	parts, err := e.models(ctx)
	if err != nil {
		return reports.Report{}, err
	}
	if story.Part < 0 || story.Part >= len(parts) {
		return reports.Report{}, fmt.Errorf("there is no part %d", story.Part)
	}
	part := parts[story.Part]
	m, options := part.model, e.Options
	if story.PerMessage != 0 {
		m, options, err = part.sized.storedCut(story.PerMessage, options)
	} else if part.stored != nil {
		m, err = part.stored()
	}
	if err != nil {
		return reports.Report{}, err
	}
	result, err := explore.Replay(ctx, m, options, story.Counterexample)
	if err != nil {
		return reports.Report{}, err
	}
	result.Subject, result.Replay = part.subject, words.Command("tilecheck", "explore", "--replay", name)
	return reports.New("explore", sweep.DefaultSeed, []spec.Result{result}), nil
}

func (e Exploration) placed(err error) error {
	if e.Source != nil {
		return fmt.Errorf("%s: %w", e.Source.Name, err)
	}
	return err
}

func (e Exploration) replay() string {
	args := append([]string{"tilecheck", "explore"}, e.Flags...)
	if e.Source != nil && strings.HasPrefix(e.Source.Name, "-") && e.Source.Name != "-" {
		args = append(args, "--")
	}
	if e.Source != nil {
		args = append(args, e.Source.Name)
	}
	return words.Command(args...)
}

func (e Exploration) story(part int, result spec.Result) *storyfile.Story {
	story := &storyfile.Story{
		Flags: append([]string{}, e.ModelFlags...), Part: part, Message: result.Message, Counterexample: result.Counterexample,
	}
	if e.Source != nil {
		story.File, story.Text = e.Source.Name, string(e.Source.Text)
	}
	return story
}

func (e Exploration) models(ctx context.Context) ([]explored, error) {
	if e.Source == nil {
		return e.planModel()
	}
	file := files.Holding(*e.Source)
	format, err := formats.Of(file)
	if err != nil {
		return nil, err
	}
	if format.OneRun {
		return nil, e.placed(errors.New("it records one run, so there is nothing to explore; `tilecheck check` judges it"))
	}
	subjects, err := format.Read(ctx, []*files.File{file}, e.Header)
	if err != nil {
		return nil, err
	}
	var parts []explored
	for _, subject := range subjects {
		var more []explored
		switch noun := subject.Noun.(type) {
		case files.Schedules:
			more, err = e.scheduleModels(noun)
		case files.Program:
			more, err = e.programModels(ctx, subject.Name, noun)
		default:
			panic(fmt.Sprintf("no model stands for a %T", noun))
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, more...)
	}
	if len(parts) > 0 {
		parts[0].notes = e.MSCCL.notes(subjects)
	}
	return parts, nil
}

func (e Exploration) planModel() ([]explored, error) {
	op := cmp.Or(e.Header.Op, model.Broadcast)
	subject := fmt.Sprintf("%s on %v", op, e.Cast)
	if e.Reliable && op != model.Broadcast {
		return nil, fmt.Errorf("the reliable protocol is a broadcast, and cannot carry out %s", op)
	}
	if e.Reliable {
		return []explored{{subject: subject, model: explore.Reliable{
			Plan: e.Cast.Plan(), Rounds: e.Lowering.Rounds, Without: e.Without}}}, nil
	}
	if e.Cast.Tile.Len() > program.MaxRanks {
		return nil, fmt.Errorf("the tile is past the explorer's limit of %s members; `tilecheck prove` has none", words.Limit(program.MaxRanks))
	}
	schedule, err := e.Cast.Plan().Schedule()
	if op.Inward() {
		schedule = schedule.Reverse()
	}
	schedule.Op = op
	return []explored{{subject: subject, model: e.plain(schedule)}}, err
}

func (e Exploration) plain(s model.Schedule) explore.Model {
	return explore.Schedule{Schedule: s, Lowering: e.Lowering, Untagged: e.Untagged}
}

func (e Exploration) scheduleModels(schedules files.Schedules) (parts []explored, err error) {
	err = schedules(func(s model.Schedule, line int) {
		s.Steps = slices.Clone(s.Steps) // the reader may use them again
		part := explored{subject: fmt.Sprintf("%s:%d", e.Source.Name, line)}
		judged := judgeSchedule(s, cast.Listing(false), e.Laws)
		switch {
		case s.LiveCount() > 0:
			part.model = e.plain(s)
			part.broken = slices.DeleteFunc(judged, func(result spec.Result) bool { return result.Verdict == spec.Holds })
		case len(judged) > 0:
			part.idle = judged
		default:
			part.idle = []spec.Result{e.unbuilt(part.subject, errors.New("every member is down, so there is nothing to run"))}
		}
		parts = append(parts, part)
	})
	if len(parts) == 1 {
		parts[0].subject = e.Source.Name
	}
	return parts, err
}
