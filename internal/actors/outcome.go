package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// An Outcome is a result for each law, without a subject or a replay command.
type Outcome struct {
	Results []spec.Result
	// Notes say what the runs did not cover.
	Notes []string
	// Log is the shortest story against a law of delivery, if there is one.
	Log *castlog.Log
	// Finished is false if some runs were not made.
	Finished bool
}

// conclude makes the results. Each witness goes through improve first.
func (c *checker) conclude(ctx context.Context, improve func(context.Context, witness) witness) (Outcome, error) {
	c.base.Bound = c.workload.bound()
	if c.table != nil {
		order := strings.Replace(string(c.table.promise.Order), "none", "any", 1)
		c.base.Bound += fmt.Sprintf(", delivery in %s order", order)
		// Shards ask different questions, and their results join only if they have one bound.
		if questions := words.Count(c.table.questions, "distinct question"); c.base.Evidence == spec.Sampled {
			c.notes = append(c.notes, "the runs put "+questions+" to the handler")
		} else {
			c.base.Bound += ", " + questions
		}
		c.endedRuns = c.table.endedRuns
		c.noteUnusedEvents()
	}
	unrepeatable, unchecked := c.memo.recheck()
	outcome := Outcome{Finished: c.stopped == nil || errors.Is(c.stopped, errViolated)}
	var logged witness
	for _, law := range c.picked {
		result := c.base
		result.Law = law
		at := slices.IndexFunc(c.witnesses, func(found witness) bool { return found.law == law })
		switch {
		case at >= 0 && (unrepeatable == nil || unrepeatable[0].Law != spec.ConformRepeatable):
			found := improve(ctx, c.witnesses[at])
			result = c.show(found, result)
			if isOfDelivery(law) && (logged.world == nil || len(found.run) < len(logged.run)) {
				logged = found
			}
		case len(unrepeatable.Against(law)) > 0:
			result = violated(result, unrepeatable)
		case c.table != nil && len(c.table.failedStart.Against(law)) > 0:
			result.Counterexample = mustMarshal(Counterexample{Law: law, Workload: c.workload, Moves: []storedMove{}})
			result = violated(result, c.table.failedStart)
		default:
			result = c.unbroken(result, unrepeatable, unchecked)
		}
		outcome.Results = append(outcome.Results, result)
	}
	outcome.Notes = c.notes
	if logged.world == nil {
		return outcome, nil
	}
	var err error
	outcome.Log, err = logged.castLog(ctx)
	return outcome, err
}

func isOfDelivery(law spec.Law) bool { return strings.HasPrefix(string(law), "delivery/") }

func violated(result spec.Result, findings spec.Findings) spec.Result {
	if result.Evidence == spec.Exhaustive {
		result.Evidence = spec.Observed
	}
	return findings.Results([]spec.Law{result.Law}, result)[0]
}

func (c *checker) show(found witness, result spec.Result) spec.Result {
	findings, moments := found.tell()
	if found.world.table != c.table {
		findings[0].Message = "with " + words.Command(found.world.Flags()...) + ": " + findings[0].Message
	}
	result.Unit = c.units[found.law]
	result.Figure = &spec.Figure{Sequence: moments}
	result.Counterexample = mustMarshal(found.counterexample())
	return violated(result, findings)
}

// unbroken completes the result of a law that nothing was seen to break.
func (c *checker) unbroken(result spec.Result, unrepeatable spec.Findings, unchecked error) spec.Result {
	var doubt string
	switch law := result.Law; {
	case unrepeatable != nil:
		doubt = "the answers cannot be relied on: see " + string(unrepeatable[0].Law)
	case law == spec.DeliveryOrder && c.memo.Promise().Order == castlog.None:
		result.Verdict = spec.Skipped
		result.Message = "the actors promise no order"
		return result
	case c.stopped != nil || unchecked != nil:
		doubt = cmp.Or(c.stopped, fmt.Errorf("%w before each question had been put a second time", unchecked)).Error()
	case c.table.failedStart != nil:
		doubt = "the actors do not start: see " + string(c.table.failedStart[0].Law)
	case c.elsewhere:
		sweep.LeftToOtherShards(&result)
		return result
	case c.endedRuns && isOfDelivery(law):
		doubt = "some runs end in a panic, a hang or junk; none breaks this law before that"
	case c.endless && slices.Contains([]spec.Law{spec.DeliveryEveryone, spec.DeliveryOrder, spec.DeliveryReplies}, law):
		doubt = "no run came to an end; " + c.table.mostStates()
	default:
		result.Verdict = spec.Holds
		return result
	}
	result.Verdict = spec.Inconclusive
	result.Message = doubt
	if result.Evidence == spec.Exhaustive {
		result.Evidence = spec.Observed
	}
	return result
}

// noteUnusedEvents says which kinds of event no actor was given, and why.
func (c *checker) noteUnusedEvents() {
	t := c.table
	if c.stopped != nil || t.failedStart != nil || len(c.witnesses) > 0 || c.elsewhere {
		return
	}
	given := map[string]bool{"message": t.made[receive], "down": t.made[hearDown], "timeout": t.made[timeOut] || t.made[earlyTimeout]}
	note := func(kind, why string) {
		if !given[kind] {
			c.notes = append(c.notes, fmt.Sprintf("no run gave an actor a %s event: %s", kind, why))
		}
	}
	note("message", "none arrives")
	switch {
	case len(t.watchers) == 0:
		note("down", "no actor watches")
	case t.Crashes == 0:
		note("down", "add --crashes 1 to check that code")
	default:
		note("down", "no actor that watches outlives a crash")
	}
	if t.setsTimer {
		note("timeout", "each timer is stopped in time; add --drops 1 or --early-timeouts 1 to check that code")
	} else {
		note("timeout", "no actor sets a timer")
	}
}
