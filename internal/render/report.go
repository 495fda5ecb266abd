// Package render draws reports, plans and layouts: as text for a terminal, as JUnit XML and as HTML.
// Everything that it is given may come from outside, and stays text.
package render

import "github.com/tilecheck/tilecheck/spec"

// Report is what is shown of a report.
type Report struct {
	Command string
	Verdict spec.Verdict
	Seed    uint64
	// Shard is "I/N" when the report covers only a part of a run.
	Shard   string
	Results []spec.Result
	Classes map[string]int64
	Notes   []string
}
