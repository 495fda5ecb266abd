package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

// validate holds each JSON value in text to a schema.
func validate(t *testing.T, name, text string) error {
	t.Helper()
	schema := testkit.Must(jsonschema.NewCompiler().Compile(testkit.Path("schemas", name+".schema.json")))
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	for first := true; first || decoder.More(); first = false {
		var value any
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := schema.Validate(value); err != nil {
			return err
		}
	}
	return nil
}

func TestOutputFitsItsSchema(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "out")
	faulty := strings.Join(misbehaving(t, "panic"), " ")
	for _, test := range []struct{ schema, args string }{
		{"schedule", "plan --tile 2x2:8x2+1 --down 1 --format json -o FILE"},
		{"schedule", "plan --tile 2 --down 0,1 --format json -o FILE"},
		{"trace", "run --tile 2x2 --op allreduce --trace FILE"},
		{"casts", "run --tile 2x2 --cast a:all --cast 1:2,3 --crashes 1 --rounds 2 --trace FILE"},
		{"casts", "run --tile 4 --cast a:0 --down 0 --trace FILE"},
		{"trace", "run --tile 3 --op gather --down 0 --trace FILE"},
		{"report", "verify --law tile/select --shard 0/9 --format json -o FILE"},
		{"report", "prove --tile 64x64 --tiling fanout:3 --format json -o FILE"},
		{"report", "check ../../examples/schedules/broken.json --format json -o FILE"},
		{"report", "conform --format json -o FILE " + faulty},
		{"known-failures", "conform --write-known-failures FILE " + faulty},
		{"vectors", "conform --shard 0/13 --write-vectors FILE"},
	} {
		_, stderr, _ := tilecheck(t, "", strings.Fields(strings.Replace(test.args, "FILE", file, 1))...)
		text, _ := os.ReadFile(file)
		if err := validate(t, test.schema, string(text)); err != nil {
			t.Errorf("%s: %v\n%s", test.args, err, stderr)
		}
		_ = os.Remove(file)
	}
	const hello = `{"id":1,"type":"hello","protocol":1}`
	reply, _, _ := tilecheck(t, hello, "serve")
	if err := validate(t, "protocol", hello+reply); err != nil {
		t.Error(err)
	}
}

func TestStoredFilesFitTheirSchemas(t *testing.T) {
	for _, name := range []string{"schedule", "trace", "casts", "program", "report", "story", "job", "known-failures"} {
		paths := testkit.Must(filepath.Glob(testkit.Path("testdata", "frozen", name+"-1*")))
		if len(paths) == 0 {
			t.Errorf("there is no frozen %s", name)
		}
		for _, path := range append(paths, testkit.Must(filepath.Glob(testkit.Path("examples", name+"s", "*.json*")))...) {
			if err := validate(t, name, string(testkit.Must(os.ReadFile(path)))); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestSchemasRefuseWhatIsWrong(t *testing.T) {
	for name, text := range map[string]string{
		"schedule":       `{"ranks":2,"steps":[[0,null]]}`,
		"trace":          `{"rank":0,"event":"send"}`,
		"program":        `{"format":"tilecheck-program/1","programs":[{"rank":0,"steps":[{"do":"copy","src":"disk[0]"}]}]}`,
		"report":         `{"format":"tilecheck-report/1","verdict":"fine","seed":1,"results":[]}`,
		"protocol":       `{"id":2,"steps":[]}`,
		"vectors":        `{"request":{"type":"point"},"reply":{"error":"no"}}`,
		"known-failures": `{"law":"cast/ingress","class":"route"}`,
	} {
		if validate(t, name, text) == nil {
			t.Errorf("the %s schema accepts %s", name, text)
		}
	}
}
