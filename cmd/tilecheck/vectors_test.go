package main

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestCasesGetTheirExitCodes(t *testing.T) {
	for _, line := range strings.Split(strings.TrimSpace(readTestdata("cases/expected.tsv")), "\n")[1:] {
		row := strings.Split(line, "\t")
		args := append([]string{"check", testkit.Path("testdata", "cases", row[0])}, strings.Fields(row[1])...)
		stdout, stderr, code := tilecheck(t, "", args...)
		if strconv.Itoa(code) != row[2] || code == 2 && strings.Count(stderr, "\n") != 1 {
			t.Errorf("%s: exit code %d\n%s%s", line, code, stdout, stderr)
		}
	}
}

// served sends each vector to serve as a request of the given type, and hands check the reply.
func served(t *testing.T, file, kind string, check func(vector, reply map[string]any) bool) {
	t.Helper()
	vectors := testkit.Vectors[map[string]any](t, file)
	var requests strings.Builder
	for i, vector := range vectors {
		vector["id"], vector["type"] = float64(i), kind
		fmt.Fprintf(&requests, "%s\n", testkit.Must(json.Marshal(vector)))
	}
	stdout, _, _ := tilecheck(t, requests.String(), "serve")
	replies := json.NewDecoder(strings.NewReader(stdout))
	for _, vector := range vectors {
		var reply map[string]any
		if err := replies.Decode(&reply); err != nil || reply["id"] != vector["id"] || !check(vector, reply) {
			t.Fatalf("%v\ngot %v (%v)", vector, reply, err)
		}
	}
}

func TestServeReproducesTheTileVectors(t *testing.T) {
	served(t, "tile/schedules.jsonl", "route", func(vector, reply map[string]any) bool {
		return reply["ingress"] == vector["ingress"] && reflect.DeepEqual(reply["steps"], vector["steps"])
	})
	for _, kind := range []string{"select", "reshape"} {
		served(t, "tile/"+kind+".jsonl", kind, func(vector, reply map[string]any) bool {
			return reflect.DeepEqual(reply["tile"], vector["result"]) && (reply["tile"] == nil) == (reply["error"] != nil)
		})
	}
}

func TestCheckAgreesWithOpenMPICaptures(t *testing.T) {
	for line := range strings.Lines(readTestdata("vectors/openmpi/captures.jsonl")) {
		want := 1
		if strings.Contains(line, `"spanning_tree":true`) {
			want = 0
		}
		if stdout, _, code := tilecheck(t, line, "check", "-"); code != want {
			t.Errorf("%sexit code %d, want %d\n%s", line, code, want, stdout)
		}
	}
}
