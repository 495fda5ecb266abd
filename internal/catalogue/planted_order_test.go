package catalogue

import "github.com/tilecheck/tilecheck/spec"

func init() {
	plant(broadcastTrace(
		`{"rank": 1, "event": "finish", "value": 1}`, `{"rank": 1, "event": "send", "peer": 0}`,
		`{"rank": 0, "event": "receive", "peer": 1}`, `{"rank": 0, "event": "start", "value": 1}`,
	), spec.TraceHappensBefore)
}
