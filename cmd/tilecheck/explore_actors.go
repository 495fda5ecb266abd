package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/exec/explore"
	"github.com/tilecheck/tilecheck/internal/actors"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/storyfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// actorFlags are the flags of explore that are for a user's own actors.
type actorFlags struct {
	chosen  bool
	casts   []string
	samples int
	sweep   sweepFlags
	timeout time.Duration
	log     string
}

var (
	samplingFlags   = []string{"seed", "shard", "jobs"}
	onlyActorFlags  = append([]string{"cast", "sample", "timeout", "log"}, samplingFlags...)
	workloadFlags   = []string{"tile", "mesh", "select", "cast", "network", "crashes", "drops", "duplicates", "early-timeouts"}
	neverActorFlags = []string{
		"tiling", "order", "down", "root", "ranks", "op", "buffer", "receive", "rounds", "untagged", "operator", "protocol", "without",
	}
)

func (f *actorFlags) register(cmd *cobra.Command) {
	f.sweep.register(cmd)
	flags := cmd.Flags()
	flags.Lookup("jobs").Usage = "has no effect: --sample asks one process; use --shard for more"
	flags.BoolVar(&f.chosen, "actors", false, "explore your own actors, whose handler is the command after --")
	flags.StringArrayVar(&f.casts, "cast", nil, "with --actors, cast from a rank or a named caller, as `SENDER:RANKS`: a:all, 2:0-3; may repeat")
	flags.Var(flagOf(&f.samples, "N", "", parsePositive), "sample", "with --actors, make N random runs in place of the search")
	flags.Var(flagOf(&f.timeout, "DURATION", "", parseDuration), "timeout",
		fmt.Sprintf("with --actors, how long to wait for each reply (default %v)", adapter.DefaultTimeout))
	flags.StringVar(&f.log, "log", "", "with --actors, write the shortest counterexample to `FILE` as a cast log")
}

// exploreActors searches, samples or replays the actors that a command runs.
func (e *exploreCommand) exploreActors(ctx context.Context, cmd *cobra.Command, laws spec.Filter, command []string,
) (reports.Report, error) {
	if len(command) == 0 {
		return reports.Report{}, errors.New("--actors needs the command that runs your handler, " +
			"as in: tilecheck explore --actors --tile 2x2 --cast a:all -- python3 mesh.py")
	}
	if cmd.ArgsLenAtDash() > 0 {
		return reports.Report{}, fmt.Errorf("%.40q stands before --, but actors take no file; a story goes after --replay", command[0])
	}
	if err := refuseFlags(cmd, "does not go with --actors", neverActorFlags...); err != nil {
		return reports.Report{}, err
	}
	ctx, stop := untilHangUp(ctx)
	defer stop()
	exploration := commands.ActorExploration{Command: command, Timeout: e.actors.timeout, Flags: flagsExcept(cmd, "save", "log")}
	exploration.Sweep = e.actors.sweep.options(laws)
	run := e.searchActors
	if e.replay != "" {
		run = e.replayActors
	}
	explored, err := run(ctx, cmd, exploration)
	if err != nil {
		return reports.Report{}, err
	}
	report := explored.Report
	err = e.saveStory(&report, explored.Story)
	switch {
	case err != nil || e.actors.log == "":
	case explored.Log == nil:
		report.Notes = append(report.Notes, "no run breaks a law of delivery, so "+e.actors.log+" was not written")
	default:
		err = files.WriteFile(e.actors.log, func(w io.Writer) error { return castfile.Write(w, explored.Log) })
	}
	return report, err
}

func (e *exploreCommand) searchActors(ctx context.Context, cmd *cobra.Command, exploration commands.ActorExploration,
) (explored commands.ExploredActors, err error) {
	if e.actors.samples == 0 {
		err = refuseFlags(cmd, "needs --sample", samplingFlags...)
	} else {
		err = refuseFlags(cmd, "is for the search, and --sample makes none", "no-reduction")
	}
	if err != nil {
		return explored, err
	}
	for _, name := range lowered[explore.Reduction](e.off) {
		if name != "all" && !slices.Contains(explore.Reductions(), name) {
			return explored, fmt.Errorf("%.40q is not a reduction; that of actors is %s", name, explore.PartialOrder)
		}
		exploration.Plain = exploration.Plain || name == "all" || name == explore.PartialOrder
	}
	exploration.Samples = e.actors.samples
	exploration.Progress = func(states int64) { setProgress(int(states), 0) }
	workload, err := e.workload()
	if err != nil {
		return explored, err
	}
	return exploration.Run(ctx, workload)
}

func (e *exploreCommand) workload() (w actors.Workload, err error) {
	options := e.model.partial.Options
	switch options.Network {
	case explore.Mailbox:
		return w, errors.New("--network mailbox does not go with --actors: a step's sends leave at once, so it would " +
			"put all casts in one order for free; a pass with fifo covers it")
	case explore.Rendezvous:
		return w, errors.New("--network rendezvous does not go with --actors, whose sends never wait; use fifo or unordered")
	}
	w.Unordered = options.Network == explore.Unordered
	w.Faults = actors.Faults{
		Crashes: options.Crashes, Drops: options.Drops, Duplicates: options.Duplicates, EarlyTimeouts: options.EarlyTimeouts,
	}
	w.Tile, err = e.model.plan.tile()
	switch {
	case err != nil:
		return w, err
	case w.Tile.Len() > actors.MaxMembers:
		return w, fmt.Errorf("the tile is past the limit of %s members for actors", words.Limit(actors.MaxMembers))
	case len(e.actors.casts) == 0:
		return w, fmt.Errorf("--actors needs at least one --cast; on this tile, try casts that overlap and can overtake "+
			"each other: --cast %s", strings.Join(actors.SuggestCasts(w.Tile), " --cast "))
	}
	w.Casts, err = parseCasts(e.actors.casts)
	return w, err
}

// replayActors takes the command from the command line, so that a story cannot name a program to run.
func (e *exploreCommand) replayActors(ctx context.Context, cmd *cobra.Command, exploration commands.ActorExploration,
) (explored commands.ExploredActors, err error) {
	fixed := slices.Concat(workloadFlags, samplingFlags, []string{"law", "save", "sample"})
	if err := refuseFlags(cmd, "does not go with a story, which says what to run", fixed...); err != nil {
		return explored, err
	}
	source, err := files.Load(e.replay, stdinUntil(ctx))
	if err != nil {
		return explored, err
	}
	story, err := storyfile.Read(source)
	if err != nil {
		return explored, err
	}
	if !actors.IsCounterexample(story.Counterexample) {
		return explored, fmt.Errorf("%s is no story of actors, so --replay takes no command and no other file", source.Name)
	}
	saved, err := actors.ParseCounterexample(story.Counterexample)
	if err != nil {
		return explored, fmt.Errorf("%s: %w", source.Name, err)
	}
	return exploration.Replay(ctx, saved)
}
