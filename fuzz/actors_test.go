package fuzz

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/actors"
	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/spec"
)

// FuzzActors replays a stored run, whose moves may be anything, on a handler that gives one reply to every step.
// Neither may make the explorer panic, and one run is never a pass.
func FuzzActors(f *testing.F) {
	const run = `{"law":"delivery/everyone","actors":{"tile":{"offset":0,"sizes":[2],"strides":[1]},"casts":["a:all"],"crashes":1},` +
		`"moves":[{"do":"cast","at":"a"},{"do":"receive","at":0,"from":"a"},{"do":"crash","at":0}]}`
	f.Add(run, `"state":{"n":1},"send":[[0,null]],"deliver":["a/0"],"timer":true`)
	f.Add(run, `"state":[],"results":[{"id":"a/0","value":[0,7]},{"id":"b","error":1}]`)
	f.Fuzz(func(t *testing.T, stored, keys string) {
		saved, err := actors.ParseCounterexample([]byte(stored))
		if err != nil || saved.Workload.Tile.Len() > 64 {
			return
		}
		process, err := actors.Start(t.Context(), adapter.Func(func(line []byte) []byte {
			var request struct{ ID int }
			_ = json.Unmarshal(line, &request)
			if !strings.Contains(string(line), `"type":"step"`) {
				return fmt.Appendf(nil, `{"id":%d,"requests":["start","step"],"state":0}`, request.ID)
			}
			return fmt.Appendf(nil, `{"id":%d,%s}`, request.ID, keys)
		}), 0)
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := actors.Replay(t.Context(), process, saved)
		if err == nil && spec.Overall(outcome.Results) == spec.Holds {
			t.Fatalf("a replay passes: %+v", outcome.Results)
		}
	})
}
