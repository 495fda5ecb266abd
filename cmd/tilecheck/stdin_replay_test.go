package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/reports"
)

func TestAReplayFromStandardInputBringsItsInput(t *testing.T) {
	race := testkit.Path("examples", "programs", "no-fence.json")
	for name, command := range map[string]string{
		"short":      `printf "from,to\r\n0,1 \n0,1\n" | tilecheck check --ranks 2 - --format json`,
		"long":       `(cat "$0"; printf "%2000s") | tilecheck explore - --format json`,
		"redirected": `tilecheck check - --format json < "$0"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first := exec.CommandContext(t.Context(), "bash", "-c", command, race)
			first.Env = append(os.Environ(), "TMPDIR="+t.TempDir())
			text, _ := first.Output() // it exits 1
			var report reports.Report
			if err := json.Unmarshal(text, &report); err != nil {
				t.Fatal(err)
			}
			replayed := 0
			for _, result := range report.Results {
				if result.Replay == "" {
					continue
				}
				replayed++
				again := exec.CommandContext(t.Context(), "bash", "-c", result.Replay)
				again.Env = first.Env
				output, err := again.CombinedOutput()
				if codeOf(err) != 1 || !strings.Contains(string(output), string(result.Law)) {
					t.Errorf("%s exits %d with:\n%s", result.Replay, codeOf(err), output)
				}
			}
			if replayed == 0 {
				t.Errorf("no replay in %s", text)
			}
		})
	}
}
