package pickle

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

func show(d *Document, v Value) string {
	var items []string
	for _, item := range d.Items(v) {
		items = append(items, show(d, item))
	}
	if n, ok := v.Int(); ok {
		return fmt.Sprint(n)
	}
	list := "[" + strings.Join(items, " ") + "]"
	return [...]string{None: "None", Other: "?", Text: string(d.Text(v)), List: list, Dict: "map" + list}[v.Kind]
}

func TestWhatPythonPicklesIsRead(t *testing.T) {
	const script = `
import pickle, sys
shared = ["é", None]
value = {"a": [0, 255, 256, 70000, -1, -2**40, 2**62, 2**70, 0.5, True], "b": (shared, shared, (), (1,)), "c": list(range(2500))}
sys.stdout.buffer.write(pickle.dumps(value, int(sys.argv[1])))`
	want := fmt.Sprintf("map[a [0 255 256 70000 -1 -1099511627776 4611686018427387904 ? ? 1] b [[é None] [é None] [] [1]] c %v]", job.World(2500))
	var d Document
	for _, protocol := range []string{"2", "3", "4", "5"} {
		data := testkit.Must(exec.Command(testkit.Need(t, "python3"), "-c", script, protocol).Output())
		if got := show(&d, testkit.Must(d.Decode(data))); got != want {
			t.Errorf("protocol %s gives %.200s", protocol, got)
		}
		for length := range 150 {
			if _, err := d.Decode(data[:length]); err == nil {
				t.Errorf("the first %d bytes are taken for a whole pickle", length)
			}
		}
	}
}

func TestCodeIsRefusedByName(t *testing.T) {
	for op, name := range runsCode {
		if _, err := new(Document).Decode([]byte{opProto, 2, op, opStop}); err == nil || !strings.Contains(err.Error(), name+" would run code") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestNestingAndSharingAreBounded(t *testing.T) {
	var d Document
	if _, err := d.Decode([]byte("N" + strings.Repeat("\x85", 1_000_000) + ".")); err != nil {
		t.Errorf("a million nested tuples give %v", err)
	}
	// Each of 60 tuples holds the one before twice.
	show(&d, testkit.Must(d.Decode([]byte("N"+strings.Repeat("q\x00h\x00\x86", 60)+"."))))
	if d.Err() == nil {
		t.Error("2^60 items were walked")
	}
}

func TestTheFastPathChangesNothing(t *testing.T) {
	sound := testkit.Must(os.ReadFile(testkit.Path("examples", "jobs", "dumps", "trace_0")))
	random := rand.New(rand.NewPCG(3, 4))
	for changes := range 600 {
		data := slices.Clone(sound)
		for range changes % 3 {
			data[random.IntN(len(data))] = data[random.IntN(len(data))]
		}
		fast, plain := Document{}, Document{plain: true}
		got, gotErr := fast.Decode(data)
		want, wantErr := plain.Decode(data)
		if got != want || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) || !slices.Equal(fast.items, plain.items) {
			t.Fatalf("%q gives %v and %v, not %v and %v", data, got, gotErr, want, wantErr)
		}
	}
}
