package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestActorsSpeakTheirSchema(t *testing.T) {
	testkit.Need(t, "python3")
	dir := t.TempDir()
	requests := filepath.Join(dir, "requests")
	replies := filepath.Join(dir, "replies")
	stdout, stderr, code := tilecheck(t, "", "explore", "--actors", "--tile", "2", "--cast", "a:all", "--crashes", "1", "--",
		"sh", "-c", `tee -a "$1" | python3 "$2" | tee -a "$3"`, "sh", requests, testkit.Path("examples", "actors", "mesh.py"), replies)
	if code != 0 {
		t.Fatalf("it exits %d with:\n%s%s", code, stdout, stderr)
	}
	for _, path := range []string{requests, replies} {
		text := string(testkit.Must(os.ReadFile(path)))
		if err := validate(t, "actors", text[:strings.LastIndex(text, "\n")]); err != nil {
			t.Error(err)
		}
	}
	for _, wrong := range []string{`{"id":2}`, `{"id":2,"state":0,"send":[[1]]}`, `{"id":2,"state":0,"results":[{"id":"a/0"}]}`} {
		if validate(t, "actors", wrong) == nil {
			t.Errorf("the schema accepts %s", wrong)
		}
	}
}

func TestTheFrozenStoryOfActorsReplays(t *testing.T) {
	stdout, stderr, code := tilecheck(t, "", "explore", "--replay", testkit.Path("testdata", "frozen", "story-1-actors.json"),
		"--", testkit.Need(t, "python3"), testkit.Path("examples", "actors", "relay.py"), "--bug")
	if code != 1 || !strings.Contains(stdout, "never delivers a/0") {
		t.Errorf("it exits %d with:\n%s%s", code, stdout, stderr)
	}
}
