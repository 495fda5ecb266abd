package sweep

import (
	"fmt"

	"github.com/tilecheck/tilecheck/gen"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/reports"
	"github.com/tilecheck/tilecheck/spec"
)

// Summary is what a run has to report, apart from its options.
type Summary struct {
	Command string
	Results []spec.Result
	Classes Classes
	Notes   []string
	// Identity is all that decides which cases a shard takes, but for the seed and the count of shards.
	Identity string
	// Finished is false if the run was cut short.
	Finished bool
}

// Report makes the report of a run, which says what shard it is of.
func (o Options) Report(run Summary) reports.Report {
	report := reports.New(run.Command, o.Seed, run.Results)
	report.Classes = run.Classes
	report.Notes = run.Notes
	if o.Shard.Count > 0 {
		report.Shard = &reports.Shard{
			Index: o.Shard.Index, Count: o.Shard.Count, Finished: run.Finished,
			Run: fmt.Sprintf("%016x", CaseSeed(o.Seed, run.Identity, o.Shard.Count)),
		}
	}
	return report
}

// LeftToOtherShards marks the result of a law of which this shard has no case.
func LeftToOtherShards(result *spec.Result) {
	result.Verdict = spec.Skipped
	result.Message = words.InOtherShards
	result.InOtherShards = true
}

// Classes counts the cases of each class that the generators aim for.
type Classes map[string]int64

// Count records the classes of one case. A class that the case is not in is listed all the same, so that
// a report shows the classes that no case reached.
func (c *Classes) Count(classes gen.Classes) {
	for class, in := range classes {
		if in {
			c.Add(string(class), 1)
		} else {
			c.Add(string(class), 0)
		}
	}
}

// Add counts some cases of a class.
func (c *Classes) Add(class string, cases int64) {
	if *c == nil {
		*c = Classes{}
	}
	(*c)[class] += cases
}
