package actors

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

// replying is a peer that gives each hello the next of some keys, and every other request the same ones.
func replying(reply string, hellos ...string) adapter.Func {
	return func(line []byte) []byte {
		var request struct {
			ID   int
			Type string
		}
		_ = json.Unmarshal(line, &request)
		if request.Type != "hello" {
			return fmt.Appendf(nil, `{"id": %d, %s}`, request.ID, reply)
		}
		hello := hellos[0]
		hellos = append(hellos[1:], hello)
		return fmt.Appendf(nil, `{"id": %d, "protocol": 1, %s}`, request.ID, hello)
	}
}

const plainHello = `"requests": ["start", "step"]`

func TestHellos(t *testing.T) {
	for hello, want := range map[string]string{
		plainHello: "{fifo false}",
		plainHello + `, "order": "total", "replies": true`: "{total true}",
		plainHello + `, "order": "random"`:                 `"random"`,
		plainHello + `, "replies": 1`:                      "true or false",
		`"requests": ["start"]`:                            `its "requests" must list "start" and "step"`,
		`"requests": 5`:                                    "list",
	} {
		p, err := Start(t.Context(), replying("", hello), time.Minute)
		got := fmt.Sprint(p.Promise())
		if err != nil {
			got = err.Error()
		}
		if p.Close(); !strings.Contains(got, want) {
			t.Errorf("%s gives %s, want %s", hello, got, want)
		}
	}
}

func TestAFreshProcessMustPromiseTheSame(t *testing.T) {
	for second, refused := range map[string]bool{`, "order": "fifo"`: false, `, "order": "none"`: true} {
		p := testkit.Must(Start(t.Context(), replying(`"state": 0`, plainHello, plainHello+second), time.Minute))
		p.Restart()
		if _, err := p.Ask([]Question{{Rank: "0", Tile: "1", Callers: "[]"}}); (err != nil) != refused {
			t.Errorf("with %s: %v", second, err)
		}
		p.Close()
	}
}

func TestReplies(t *testing.T) {
	start, step := Question{Rank: "0", Tile: "1", Callers: "[]"}, Question{Rank: "0", Tile: "1", State: "0", Event: "{}"}
	const onlyInAStep = "an actor cannot send, deliver or set a timer at the start, only in a step"
	for _, c := range []struct {
		question    Question
		reply, want string
	}{
		{start, `"state": {"b": 1.0, "a": [ ]}, "watches": true, "send": [], "deliver": null`, `state {"a":[],"b":1.0}, watches`},
		{start, `"state": 0, "send": [[0, 0]], "deliver": ["a/0"]`, onlyInAStep},
		{start, `"state": 0, "results": [{"id": "a/0", "value": []}]`, "an actor cannot give a result at the start, only in a step"},
		{start, `"state": 0, "deliver": ["a/0"]`, onlyInAStep},
		{start, `"state": 0, "timer": true`, onlyInAStep},
		{step, `"state": null, "send": [[1, {"y": 1, "x": 2}], ["a", 3]], "deliver": ["a/0"], "timer": true, "watches": true`,
			`state null, sends {"x":2,"y":1} to 1, sends 3 to "a", delivers a/0, runs a timer`},
		{step, `"state": 0, "results": [{"id": "a/0", "value": [1, 0]}, {"id": "a/1", "error": "late"}]`,
			"state 0, gives a/0 the result [1,0], reports that a/1 failed (late)"},
		{step, `"state": 0, "results": [{"id": "a/0"}]`, `{"id": "a/0"}`},
		{step, `"timer": true`, `"state" is missing`},
		{step, `"error": "no"`, "it refuses the request: no"},
	} {
		p := testkit.Must(Start(t.Context(), replying(c.reply, plainHello), time.Minute))
		answer := testkit.Must(p.Ask([]Question{c.question}))[0]
		got := answer.summary()
		if p.Close(); got != c.want && (answer.Failure == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%s gives %s, want %s", c.reply, got, c.want)
		}
	}
}
