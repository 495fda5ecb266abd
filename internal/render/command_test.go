package render

import (
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/words"
)

func TestABrokenCommandStillPastes(t *testing.T) {
	bash := testkit.Need(t, "bash")
	var script, want strings.Builder
	piece := rapid.SampledFrom([]string{"a", "0123456789abcdefghij", " ", "'", `"`, `\`, "$", "#", "界界界",
		"\n", "\x01", "7"})
	testkit.Check(t, func(t *rapid.T) {
		var args []string
		for range rapid.IntRange(1, 5).Draw(t, "arguments") {
			arg := strings.Join(rapid.SliceOfN(piece, 0, 6).Draw(t, "argument"), "")
			args = append(args, strings.Repeat(arg, rapid.IntRange(1, 30).Draw(t, "times")))
		}
		var p page
		p.command("              ", words.Command(append([]string{"printf", "<%s>"}, args...)...))
		for line := range strings.Lines(p.String()) {
			if cells(line)-1 > columns {
				t.Fatalf("too wide: %s", line)
			}
		}
		script.WriteString(p.String())
		want.WriteString("<" + strings.Join(args, "><") + ">")
	})
	cmd := exec.CommandContext(t.Context(), bash)
	cmd.Stdin = strings.NewReader(script.String())
	if got, err := cmd.CombinedOutput(); err != nil || string(got) != want.String() {
		t.Errorf("the shell reads other arguments (%v) from:\n%s", err, script.String())
	}
}
