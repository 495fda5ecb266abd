package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

var goldenBinary = flag.String("golden-from", "", "rewrite the golden reports with this tilecheck binary")

// golden is how one command ended.
type golden struct {
	Exit   int            `json:"exit"`
	Output map[string]any `json:"output"`
}

// TestGoldenReports holds every command to the output that testdata/golden has for it.
// A report may gain keys and results, but what it had must stay.
func TestGoldenReports(t *testing.T) {
	for line := range strings.Lines(readTestdata("golden/commands.tsv")) {
		name, command, _ := strings.Cut(line, "\t")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := testkit.Path("testdata", "golden", name+".json")
			if *goldenBinary != "" {
				text := testkit.Must(json.MarshalIndent(runGolden(t, *goldenBinary, command), "", " "))
				if err := os.WriteFile(path, append(text, '\n'), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			var want golden
			if err := json.Unmarshal(testkit.Must(os.ReadFile(path)), &want); err != nil {
				t.Fatal(err)
			}
			got := runGolden(t, "tilecheck", command)
			if got.Exit != want.Exit {
				t.Errorf("exit code %d, want %d", got.Exit, want.Exit)
			}
			for _, difference := range differences("", got.Output, want.Output) {
				t.Error(difference)
			}
		})
	}
}

func runGolden(t *testing.T, binary, command string) golden {
	args := strings.Fields(command)
	if args[0] != "program" { // it writes only JSON
		args = slices.Insert(args, 1, "--format", "json")
	}
	cmd := exec.CommandContext(t.Context(), binary, args...)
	cmd.Dir = testkit.Path()
	text, err := cmd.Output()
	ended := golden{Exit: codeOf(err)}
	if err := json.Unmarshal(text, &ended.Output); err != nil {
		t.Fatalf("%s exits %d and prints no JSON: %v", command, ended.Exit, err)
	}
	// These two are hashes of the build and of all results. Porcupine's page is porcupine's to change.
	delete(ended.Output, "checksum")
	if shard, ok := ended.Output["shard"].(map[string]any); ok {
		delete(shard, "run")
	}
	results, _ := ended.Output["results"].([]any)
	for _, result := range results {
		if figure, ok := result.(map[string]any)["figure"].(map[string]any); ok {
			delete(figure, "history")
		}
	}
	return ended
}

// differences lists what got lacks of want, or has with another value.
func differences(path string, got, want any) (found []string) {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key, value := range want {
			found = append(found, differences(path+"/"+key, object[key], value)...)
		}
		return found
	case []any:
		list, _ := got.([]any)
		if path == "/results" {
			return differences(path, byLaw(list), byLaw(want))
		}
		if len(list) != len(want) {
			return []string{fmt.Sprintf("%s has %d items, want %d", path, len(list), len(want))}
		}
		for i := range want {
			found = append(found, differences(fmt.Sprint(path, "/", i), list[i], want[i])...)
		}
		return found
	}
	if !reflect.DeepEqual(got, want) {
		return []string{fmt.Sprintf("%s is %v, want %v", path, got, want)}
	}
	return nil
}

// byLaw groups results by their law and subject.
func byLaw(results []any) map[string]any {
	groups := map[string]any{}
	for _, result := range results {
		keys := result.(map[string]any)
		name := fmt.Sprint(keys["law"], " on ", keys["subject"])
		group, _ := groups[name].([]any)
		groups[name] = append(group, result)
	}
	return groups
}

func TestAChangedVerdictDiffersFromTheGoldenReport(t *testing.T) {
	report := func(results ...any) map[string]any { return map[string]any{"results": results} }
	holds := map[string]any{"law": "cast/ingress", "verdict": "holds"}
	violated := map[string]any{"law": "cast/ingress", "verdict": "violated"}
	longer := map[string]any{"law": "cast/ingress", "verdict": "holds", "new": 1}
	if len(differences("", report(violated), report(holds))) == 0 || len(differences("", report(), report(holds))) == 0 {
		t.Error("a changed or missing result passes")
	}
	if found := differences("", report(longer), report(holds)); len(found) > 0 {
		t.Errorf("an added key fails: %v", found)
	}
}
