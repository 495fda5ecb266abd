package render

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitRun struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	// Skipped is counted only here: the schema of Jenkins's xUnit plugin does not allow it on the whole run.
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Notes   *junitText  `xml:"system-out"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Failure *junitText `xml:"failure"`
	Error   *junitText `xml:"error"`
	Skipped *junitText `xml:"skipped"`
	Output  *junitText `xml:"system-out"`
}

type junitText struct {
	Message string `xml:"message,attr,omitempty"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

// WriteJUnit makes a suite of each subject and a test of each result. "Cannot tell" is an error, and
// so is checking nothing, so that a CI server shows green only when the exit code is 0.
func (r Report) WriteJUnit(w io.Writer) error {
	run := junitRun{junitCounts: junitCounts{Name: words.Printable(r.title())}}
	suites, repeats := map[string]*junitSuite{}, map[[2]string]int{}
	add := func(result spec.Result) {
		test := junitCaseOf(result)
		// Servers drop a test that has the name of another.
		key := [2]string{test.Class, test.Name}
		repeats[key]++
		if repeats[key] > 1 {
			test.Name += fmt.Sprintf(" (%d)", repeats[key])
		}
		suite := suites[test.Class]
		if suite == nil {
			suite = &junitSuite{junitCounts: junitCounts{Name: test.Class}}
			suites[test.Class], run.Suites = suite, append(run.Suites, suite)
		}
		suite.Cases = append(suite.Cases, test)
		suite.count(test)
		run.count(test)
		if test.Skipped != nil {
			suite.Skipped++
		}
	}
	for _, result := range r.Results {
		add(result)
	}
	if run.Tests == 0 || r.Verdict != spec.Holds && run.Failures+run.Errors == 0 {
		add(spec.Result{Law: "verdict", Verdict: spec.Inconclusive,
			Message: "this run is not a pass: " + strings.Join(append([]string{r.summary()}, r.Notes...), "; ")})
	}
	if len(r.Notes) > 0 {
		run.Suites[0].Notes = &junitText{Text: printableLines(r.Notes)}
	}
	text, err := xml.MarshalIndent(run, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	}
}

func junitCaseOf(result spec.Result) junitCase {
	test := junitCase{
		Name: words.Printable(string(result.Law)), Class: words.Printable(cmp.Or(result.Subject, "tilecheck")),
	}
	message, account := words.Printable(result.Message), printableLines(account(result))
	problem := &junitText{Message: message, Type: words.Printable(string(result.Verdict)), Text: account}
	switch result.Verdict {
	case spec.Holds, spec.Refuted:
		test.Output = &junitText{Text: account}
	case spec.Skipped:
		test.Skipped = &junitText{Message: message}
	case spec.Violated:
		test.Failure = problem
	default:
		test.Error = problem
	}
	return test
}

// account is all that a result says, a line at a time.
func account(result spec.Result) []string {
	var lines []string
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	add("", result.Law.Statement())
	add(string(result.Verdict)+": ", evidence(result))
	for _, cause := range causes(result) {
		add("- ", cause)
	}
	for _, row := range story(result.Figure) {
		add("  ", row.number+row.text)
	}
	add("", measures(result))
	add("counterexample: ", counterexample(result))
	add("replay: ", result.Replay)
	return lines
}

func printableLines(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(words.Printable(line) + "\n")
	}
	return text.String()
}
