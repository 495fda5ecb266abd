package traces_test

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/check/traces"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/casefile"
	"github.com/tilecheck/tilecheck/internal/testkit/tracetest"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A case is an op, its ranks and perhaps the word "cut", and then events as [tracetest.Of] takes them.
// It gives each law that does not hold.
func TestWhatIsSaidOfEachLaw(t *testing.T) {
	casefile.Run(t, "testdata/laws.txt", func(t *testing.T, input string) string {
		header, events, _ := strings.Cut(input, "\n")
		words := strings.Fields(header)
		trace := tracetest.Of(model.Op(words[0]), testkit.Must(strconv.Atoi(words[1])), 1, strings.ReplaceAll(events, "\n", ";"))
		trace.Closed = !strings.HasSuffix(header, "cut")
		var text string
		for _, result := range traces.Judge(t.Context(), trace).Results(spec.Filter{}, spec.Result{}) {
			if result.Verdict != spec.Holds {
				text += fmt.Sprintf("%s %s: %s\n", result.Law, result.Verdict, cmp.Or(string(result.Follows), result.Message))
			}
		}
		return cmp.Or(text, "every law holds")
	})
}
