package jobs

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jobfile"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func TestHowStragglersAreTold(t *testing.T) { casefile.Run(t, "testdata/stragglers.txt", checkCase) }
func TestHowCyclesAreTold(t *testing.T)     { casefile.Run(t, "testdata/cycles.txt", checkCase) }
func TestHowDisagreementsAreTold(t *testing.T) {
	casefile.Run(t, "testdata/disagreements.txt", checkCase)
}

var stateKeys = strings.NewReplacer(" done", " state=finished", " made", " state=null")

// jobText takes the size of the world and each group's members, as in `ranks=4 tp=[0,1]`, and then the calls of some
// ranks on each line, as in `0-2: barrier done; send peer=3 group=tp`. A call has started, unless it is done or
// only known to be made. A rank with no line has no log.
func jobText(input string) []byte {
	lines := strings.Split(input, "\n")
	var text bytes.Buffer
	write := func(keys string) { _ = json.NewEncoder(&text).Encode(casefile.Keys(keys)) } // a buffer does not fail
	size, groups, _ := strings.Cut(lines[0], " ")
	write("format=tilecheck-job/1 " + size)
	for group := range strings.FieldsSeq(groups) {
		write("group=" + strings.Replace(group, "=", " members=", 1))
	}
	for _, line := range lines[1:] {
		ranks, calls, _ := strings.Cut(line, ":")
		for rank := range testkit.Must(model.ParseRanks(ranks)).All() {
			write(fmt.Sprint("format=tilecheck-job/1 rank=", rank))
			for call := range strings.SplitSeq(calls, ";") {
				if call != "" {
					write("state=started op=" + stateKeys.Replace(strings.TrimSpace(call)))
				}
			}
		}
	}
	return text.Bytes()
}

// checkCase gives each law that does not hold, and its figure.
func checkCase(t *testing.T, input string) string {
	file := files.Holding(files.Source{Name: "f", Text: jobText(input)})
	j := testkit.Must(jobfile.Format.Read(t.Context(), []*files.File{file}, files.Header{}))[0].Noun.(*job.Job)
	results := testkit.Must(Check(t.Context(), j, spec.Filter{}, spec.Result{}))
	var text strings.Builder
	fmt.Fprintln(&text, results[0].Bound)
	for _, result := range results {
		if result.Verdict == spec.Holds {
			continue
		}
		fmt.Fprintf(&text, "%s %s, by %v: %s\n", result.Law, result.Verdict, model.Ranks(result.Culprits...),
			cmp.Or(string(result.Follows), result.Message))
		if !strings.HasPrefix(result.Message, result.Headline) {
			fmt.Fprintln(&text, "  headline:", result.Headline)
		}
		if result.Figure != nil {
			writeFigure(&text, result.Figure.Job)
		}
	}
	return text.String()
}

func writeFigure(text *strings.Builder, figure *spec.JobFigure) {
	fmt.Fprintf(text, "  %d cells of %d: %q\n", len(figure.Cells), figure.PerCell, figure.Cells[:min(8, len(figure.Cells))])
	for i, box := range figure.Boxes {
		fmt.Fprintf(text, "  box %d at %d,%d, %s: %s\n", i, box.Row, box.Column, box.Role, strings.Join(box.Lines, " / "))
	}
	fmt.Fprintln(text, "  arrows:", figure.Arrows)
	for _, log := range figure.Logs {
		var calls []string
		for _, call := range log.Calls {
			calls = append(calls, fmt.Sprintf("%s%s (%s)", map[bool]string{true: "! "}[call.Fault], call.Name,
				strings.Join(append([]string{call.Details}, call.Frames...), ", at ")))
		}
		fmt.Fprintf(text, "  rank %d: %s\n", log.Rank, strings.Join(calls, "; "))
	}
}
