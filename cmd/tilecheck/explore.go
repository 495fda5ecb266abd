package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/actors"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/storyfile"
	"github.com/tilecheck/tilecheck/internal/memory"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

type exploreCommand struct {
	checkingFlags
	model        exploredFlags
	actors       actorFlags
	off          []string
	save, replay string
}

func init() {
	var e exploreCommand
	cmd := &cobra.Command{
		Use:   "explore [FILE | --actors -- COMMAND...]",
		Short: "Model-check every interleaving of a plan, a file or your own actors, with faults",
		Long: `Model-check every interleaving of a plan (--tile), a schedule file, a program or MSCCL XML,
on a choice of networks and with crashes, drops and duplicates.

With --actors, COMMAND is the message handler of your own protocol, in any language. tilecheck is its
network, clock and failure detector, and holds every run to the laws of delivery.`,
		Example: `  tilecheck explore --tile 2x2 --crashes 1
  tilecheck explore --tile 2x2 --protocol reliable --rounds 2 --crashes 1 --drops 1
  tilecheck explore --tile 1024 --op allreduce --network mailbox --receive any --operator exact
  tilecheck explore --network rendezvous ring.json --save story.json
  tilecheck explore --replay story.json
  tilecheck explore --actors --tile 2x2 --cast a:all --cast a:2,3 --crashes 1 -- python3 mesh.py
  tilecheck explore --actors --tile 64x8 --cast a:all --crashes 2 --sample 200 -- python3 mesh.py`,
		Args: func(cmd *cobra.Command, args []string) error {
			if e.hasActors(cmd, args) {
				return nil
			}
			return cobra.MaximumNArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, paths []string) error {
			return e.run(cmd, func(ctx context.Context, laws spec.Filter) (reports.Report, error) {
				if e.hasActors(cmd, paths) {
					return e.exploreActors(ctx, cmd, laws, paths)
				}
				return e.explore(ctx, cmd, laws, paths)
			})
		},
	}
	e.register(cmd)
	e.model.register(cmd)
	e.actors.register(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&e.off, "no-reduction", nil,
		"switch off the reduction `NAME`: all, "+words.List(explore.Reductions(), 0))
	flags.StringVar(&e.save, "save", "", "save the shortest counterexample in `FILE`")
	flags.StringVar(&e.replay, "replay", "", "make the run that --save put in `FILE` again")
	root.AddCommand(cmd)
}

// hasActors reports whether the arguments are a command that runs actors, and not a file.
func (e *exploreCommand) hasActors(cmd *cobra.Command, args []string) bool {
	return e.actors.chosen || e.replay != "" && cmd.ArgsLenAtDash() == 0 && len(args) > 0
}

func (e *exploreCommand) explore(ctx context.Context, cmd *cobra.Command, laws spec.Filter, paths []string,
) (report reports.Report, err error) {
	if err := refuseFlags(cmd, "needs --actors", onlyActorFlags...); err != nil {
		return report, err
	}
	if e.replay != "" {
		paths = append(paths, e.replay)
	}
	if len(paths) > 1 {
		return report, errors.New("--replay takes no other file: the story holds what it needs")
	}
	var source *files.Source
	if len(paths) == 1 {
		source = new(files.Source)
		*source, err = files.Load(paths[0], stdinUntil(ctx))
		if err != nil {
			return report, err
		}
		if e.replay != "" || storyfile.IsStory(*source) {
			return commands.MindingKeys(*source, func(story files.Source) (reports.Report, error) {
				return replayStory(ctx, cmd, story)
			})
		}
	}
	exploration, err := e.model.exploration(cmd, source)
	if err != nil {
		return report, err
	}
	exploration.Laws = laws
	exploration.Memory = memory.Limit(ctx)
	exploration.Off = lowered[explore.Reduction](e.off)
	if slices.Contains(exploration.Off, "all") {
		exploration.Off = explore.Reductions()
	}
	exploration.Progress = func(states int64) { setProgress(int(states), 0) }
	exploration.ModelFlags = flagsExcept(cmd, "law", "no-reduction", "save")
	exploration.Flags = flagsExcept(cmd, "save")
	report, story, err := exploration.RunMindingKeys(ctx)
	if err == nil {
		err = e.saveStory(&report, story)
	}
	return report, err
}

// saveStory writes the file of --save, or notes why not.
func (e *exploreCommand) saveStory(report *reports.Report, story *storyfile.Story) error {
	switch {
	case e.save == "":
		return nil
	case story == nil:
		report.Notes = append(report.Notes, "there is no run to save, so "+e.save+" was not written")
		return nil
	}
	return files.WriteFile(e.save, func(w io.Writer) error { return storyfile.Write(w, *story) })
}

// flagsExcept is typedFlags without some flags.
func flagsExcept(cmd *cobra.Command, names ...string) []string {
	var kept []string
	for typed := typedFlags(cmd); len(typed) > 0; {
		name, length := strings.TrimPrefix(typed[0], "--"), 2
		if cmd.Flags().Lookup(name).Value.Type() == "bool" {
			length = 1
		}
		if !slices.Contains(names, name) {
			kept = append(kept, typed[:length]...)
		}
		typed = typed[length:]
	}
	return kept
}

// replayStory reads a story's flags with a command that has only the flags that say what to explore,
// so a story cannot name a file to read or write.
func replayStory(ctx context.Context, cmd *cobra.Command, source files.Source) (report reports.Report, err error) {
	saved, model := &cobra.Command{}, exploredFlags{}
	model.register(saved)
	saved.Flags().SetOutput(io.Discard)
	fixed := []string{"law", "save"}
	saved.Flags().VisitAll(func(flag *pflag.Flag) { fixed = append(fixed, flag.Name) })
	if err := refuseFlags(cmd, "does not go with a story, which says what to run", fixed...); err != nil {
		return report, err
	}
	story, err := storyfile.Read(source)
	if err != nil {
		return report, err
	}
	if actors.IsCounterexample(story.Counterexample) {
		return report, fmt.Errorf("%s is a story of actors, and a story cannot name a program to run: give the command, "+
			"as in: %s -- python3 mesh.py", source.Name, words.Command("tilecheck", "explore", "--replay", source.Name))
	}
	var explored *files.Source
	if story.File != "" {
		explored = &files.Source{Name: story.File, Text: []byte(story.Text)}
	}
	err = saved.Flags().Parse(story.Flags)
	if err != nil {
		return report, fmt.Errorf("%s: flags: %w", source.Name, err)
	}
	exploration, err := model.exploration(saved, explored)
	if err == nil {
		report, err = exploration.Replay(ctx, source.Name, story)
	}
	if err != nil {
		return report, fmt.Errorf("%s: %w", source.Name, err)
	}
	return report, nil
}
