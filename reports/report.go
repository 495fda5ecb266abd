package reports

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tilecheck/tilecheck/internal/render"
	"github.com/tilecheck/tilecheck/spec"
)

const reportFormat = "tilecheck-report/1"

// Report is the outcome of one run of a command.
type Report struct {
	Format  string       `json:"format"`
	Verdict spec.Verdict `json:"verdict"`
	Seed    uint64       `json:"seed"`
	// Command is the command that made the report, such as "verify".
	Command string `json:"command,omitempty"`
	// Shard is set when the report covers only a part of a run.
	Shard   *Shard        `json:"shard,omitempty"`
	Results []spec.Result `json:"results"`
	// Classes counts the cases of each class that the generators aim for, reached or not.
	Classes map[string]int64 `json:"classes,omitempty"`
	// Notes are warnings and remarks that do not bear on the verdict.
	Notes []string `json:"notes,omitempty"`
}

// Shard places a report among those of one run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Run is the same for the shards of one run, and differs when the seed, the flags or the cases do.
	Run string `json:"run"`
	// Finished is false if the shard was cut short, whatever it found.
	Finished bool `json:"finished"`
}

// New makes a report and works out its verdict.
func New(command string, seed uint64, results []spec.Result) Report {
	return Report{
		Format: reportFormat, Verdict: spec.Overall(results), Seed: seed, Command: command,
		Results: append([]spec.Result{}, results...),
	}
}

// Format is a way to render a report.
type Format string

// The formats of a report.
const (
	Text  Format = "text"
	JSON  Format = "json"
	JUnit Format = "junit"
	HTML  Format = "html"
)

// ParseFormat reads the name of a format.
func ParseFormat(text string) (Format, error) {
	switch format := Format(strings.ToLower(text)); format {
	case Text, JSON, JUnit, HTML:
		return format, nil
	}
	return "", fmt.Errorf("%.40q is not text, json, junit or html", text)
}

// Style is how to render a report.
type Style struct {
	Format Format
	// Colour lets text use a terminal's colours.
	Colour bool
	// Verbose has text give every result a row. Otherwise those that do not fail are summed up.
	Verbose bool
}

// Write renders the report.
func (r Report) Write(w io.Writer, style Style) error {
	shown := render.Report{
		Command: r.Command, Verdict: r.Verdict, Seed: r.Seed, Results: r.Results, Classes: r.Classes, Notes: r.Notes,
	}
	if r.Shard != nil {
		shown.Shard = fmt.Sprintf("%d/%d", r.Shard.Index, r.Shard.Count)
	}
	switch style.Format {
	case JUnit:
		return shown.WriteJUnit(w)
	case HTML:
		return shown.WriteHTML(w)
	case JSON:
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(r)
	}
	_, err := io.WriteString(w, shown.Text(render.TextStyle{Colour: style.Colour, Verbose: style.Verbose}))
	return err
}
