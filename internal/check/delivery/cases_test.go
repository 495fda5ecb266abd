package delivery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/spec"
)

func TestHowLossesAreTold(t *testing.T)  { casefile.Run(t, "testdata/losses.txt", judgeCase) }
func TestHowOrderIsTold(t *testing.T)    { casefile.Run(t, "testdata/order.txt", judgeCase) }
func TestHowRepliesAreTold(t *testing.T) { casefile.Run(t, "testdata/replies.txt", judgeCase) }

// logText takes the keys of a header, and then events between semicolons or on lines of their own, such as
// `a cast x to=all; 0 deliver x; 1 crash`. The word "end" closes the log, and "damage" is a line that is not JSON.
func logText(input string) []byte {
	header, events, _ := strings.Cut(input, "\n")
	var text bytes.Buffer
	write := func(keys string) { _ = json.NewEncoder(&text).Encode(casefile.Keys(keys)) } // a buffer does not fail
	write("format=tilecheck-casts/1 " + header)
	for event := range strings.SplitSeq(strings.ReplaceAll(events, "\n", ";"), ";") {
		switch words := strings.Fields(event); {
		case words[0] == "damage":
			text.WriteString("{]\n")
		case len(words) == 1:
			write("event=" + words[0])
		case len(words) == 2:
			write("rank=" + words[0] + " event=" + words[1])
		default:
			write("rank=" + words[0] + " event=" + words[1] + " id=" + strings.Join(words[2:], " "))
		}
	}
	return text.Bytes()
}

// judgeCase gives each finding with its ranks and lines, and each figure. It leaves out that a log is not whole.
func judgeCase(t *testing.T, input string) string {
	file := files.Holding(files.Source{Name: "f", Text: logText(input)})
	log := testkit.Must(castfile.Read(t.Context(), []*files.File{file}, files.Header{}))
	var text strings.Builder
	for _, result := range Judge(t.Context(), log).Results(spec.Filter{}, spec.Result{}) {
		if result.Verdict == spec.Holds || result.Law == spec.DeliveryComplete || result.Follows == spec.DeliveryComplete {
			continue
		}
		fmt.Fprintf(&text, "%s %s: %s", result.Law, result.Verdict, cmp.Or(string(result.Follows), result.Message))
		for _, finding := range result.Findings {
			var lines []int
			for _, place := range finding.Places {
				lines = append(lines, place.Line)
			}
			fmt.Fprintf(&text, " (ranks %v, lines %v)", finding.Ranks, lines)
		}
		text.WriteString("\n")
		if result.Figure == nil {
			continue
		}
		for _, moment := range result.Figure.Sequence {
			fmt.Fprintf(&text, "  %s%s\n", map[bool]string{true: "! "}[moment.Fault], moment.Label)
			if moment.To != nil {
				fmt.Fprintf(&text, "    drawn to %s\n", cmp.Or(moment.ToCaller, fmt.Sprint(*moment.To)))
			}
		}
	}
	return cmp.Or(text.String(), "no fault")
}
