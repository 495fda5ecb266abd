package browser

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

//go:embed flaws.js
var flaws string

// binary is the tilecheck that makes the pages.
var binary string

func TestMain(m *testing.M) {
	folder := testkit.Must(os.MkdirTemp("", "tilecheck-browser"))
	defer func() { _ = os.RemoveAll(folder) }()
	binary = filepath.Join(folder, "tilecheck")
	if out, err := exec.Command("go", "build", "-C", testkit.Path(), "-o", binary, "./cmd/tilecheck").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, out))
	}
	m.Run()
}

// pageOf runs a command in the root of the repository, and returns its HTML.
func pageOf(t *testing.T, command string) string {
	name, rest, _ := strings.Cut(command, " ")
	if strings.Contains(rest, "python3") {
		testkit.Need(t, "python3")
	}
	cmd := exec.CommandContext(t.Context(), binary, append([]string{name, "--format", "html"}, strings.Fields(rest)...)...)
	cmd.Dir, cmd.Stderr = testkit.Path(), t.Output()
	page, err := cmd.Output()
	if len(page) == 0 {
		t.Fatalf("%s: %v", command, err)
	}
	return string(page)
}

func fileOf(t *testing.T, name string, lines ...any) string {
	var text []byte
	for _, line := range lines {
		text = append(append(text, testkit.Must(json.Marshal(line))...), '\n')
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

type object = map[string]any

// brokenGrid writes a broadcast over 4x16 with its faults at the far right: 46 is missed, and 63 served twice.
func brokenGrid(t *testing.T) string {
	steps := [][2]int{{0, 16}, {0, 32}, {0, 48}}
	for rank := range 64 {
		if rank%16 != 0 && rank != 46 {
			steps = append(steps, [2]int{rank - rank%16, rank})
		}
	}
	return fileOf(t, "grid.json", object{"tile": "4x16", "steps": append(steps, [2]int{29, 63})})
}

// lossyTrace writes 20 rounds of a broadcast, in which the messages of rounds 2 and 17 are lost.
func lossyTrace(t *testing.T) string {
	lines := []any{object{"format": "tilecheck-trace/1", "ranks": 2, "op": "broadcast", "rounds": 20}}
	for round := range 20 {
		log := func(rank int, event string, more object) {
			more["rank"], more["event"], more["round"], more["value"] = rank, event, round, round
			lines = append(lines, more)
		}
		log(0, "start", object{})
		log(0, "send", object{"peer": 1})
		if round != 2 && round != 17 {
			log(1, "receive", object{"peer": 0})
		}
		log(0, "finish", object{})
		log(1, "finish", object{})
	}
	return fileOf(t, "trace.jsonl", append(lines, object{"event": "end"})...)
}

// longRing writes a ring's program over more ranks than a figure has room for.
func longRing(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "ring.json")
	testkit.Must(exec.CommandContext(t.Context(), binary, "program", "ring", "--ranks", "210", "-o", path).Output())
	return path
}

// shows maps a selector to the texts of what it selects, joined by "|".
type shows map[string]string

type picture struct {
	name, command string
	shows         shows
}

func pictures(t *testing.T) []picture {
	const request = `{"type":"route","tile":{"offset":0,"sizes":[],"strides":[]},"order":"bfs","down":[]}`
	const composition = `{"type":"layout","op":"composition","a":"(4,2):(1,8)","b":"4:2"}`
	return []picture{
		{"verify", "verify --law claim/fan-out-survives-failure,claim/inactive-lane,layout/coalesce", shows{
			"header strong": "1 holds · 2 known-false claims, refuted as expected", ".evidence dt": "exhaustive|sampled",
		}},
		{"schedule", "check examples/schedules/broken.json", shows{".step.fault": "3|4", ".close-up": ""}},
		{"wide grid", "check " + brokenGrid(t), shows{".close-up .missed": "missed46", ".close-up .twice": "twice63"}},
		{"large plan", "plan --tile 32x32 --tiling bisection", shows{
			".ranks details:nth-child(13) tbody tr:nth-child(9) > *": "rank 776:|768|60|777, 778, 780",
		}},
		{"reduce", "plan --tile 2x3 --op reduce --down 4", shows{
			"header p":                                   "5 live members, towards rank 0, depth 2, fan-in 3 · down: 4",
			".ranks thead th":                            "rank|sends to|in step|receives from",
			".ranks tbody tr:nth-child(4) > *":           "rank 3:|0|4|5",
			".ranks tbody tr:nth-child(2) td:last-child": "nobody",
		}},
		{"trace", "check " + lossyTrace(t), shows{
			".heads .number": "line", "li.fault:has(.lost) .number": "13|87",
			".excerpt": "An excerpt around what goes wrong. Not drawn: 76 other events.",
		}},
		{"history", "check examples/traces/reused-buffer.jsonl", shows{
			".timeline p": "rank 0: finishes round 1 with 7 at 12..13|rank 1: starts round 1 with 5 at 20..21",
		}},
		{"hang", "explore --tile 4x4 --crashes 1 --law no-deadlock", shows{
			".waits .crashed": "0 crashed", ".waits .cell:not(.crashed)": "1|2|3|4|5|6|7|8|9|10|11|12|13|14|15",
			"li:has(.crash) .told": "rank 0 crashes",
		}},
		{"drop", "explore --tile 2 --drops 1 --law no-deadlock", shows{
			"li:has(.lost) .told": "rank 0 sends r0[0] to rank 1, and the network drops it", "li:has(.arrives)": "",
		}},
		{"deadlock", "explore examples/explore/ring.json --network rendezvous --law no-deadlock", shows{
			".waits svg .rank": "0|1|2", "li:has(.lost) .number": "1|2|3",
		}},
		{"long cycle", "check --buffer 0 --law no-deadlock " + longRing(t), shows{
			".waits svg .rank": "0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|…", ".wait-list .aside": "and 194 more",
		}},
		{"race", "check --law no-race examples/msccl/race.xml", shows{"li.fault .number": "1|6"}},
		{"actors", "explore --actors --tile 3 --cast a:all --crashes 1 -- python3 examples/actors/relay.py --bug", shows{
			".heads b": "a|rank 0|rank 1|rank 2", "li:has(.crash) .told": "rank 0 crashes",
		}},
		{"casts", "check testdata/cases/casts/replies-early-flush.jsonl", shows{"li.fault .number": "12"}},
		{"casts on a clock", "check testdata/cases/casts/clock-shared-wrong.jsonl", shows{
			".timeline p:is(:nth-of-type(1), :nth-of-type(3))": "client casts a to rank 0 (line 2)|rank 0 delivers a (line 4)",
		}},
		{"job", "check examples/jobs/dumps", shows{".job-ranks .role-culprit": "3"}},
		{"dead adapter", "conform --case " + request + " -- python3 browser/testdata/dead_adapter.py", shows{
			"article h3 code": "conform/no-crash", "article dt": "request|stderr|evidence|replay",
			"pre.request": request,
		}},
		{"wrong reply", "conform --case " + composition + " -- python3 browser/testdata/wrong_adapter.py", shows{
			"pre.request": composition, "pre.reply": `{"id": 1, "result": "4:2"}`, "td.wrong": "4→8|6→10",
		}},
		{"layout", "layout (3,2):(1,2)", shows{".offsets td": "0|2|1|3|2|4", "td.repeated": "2|2"}},
		{"padding", "layout padded(1x3,1x2)", shows{"td.padding": "3"}},
		{"wrong layout", "layout (2,2):(1,2) --expect (2,2):(1,3)", shows{"td.wrong": "3→2|4→3"}},
		{"wide wrong layout", "layout (1,(12,2)):(0,(1,12)) --expect (1,(12,2)):(0,(1,13))", shows{
			".close-up td:nth-of-type(2)": "13→12",
		}},
	}
}

func TestEveryKindOfPicture(t *testing.T) {
	browser := newTab(t)
	browser.resize(desk) // which starts it, so that it outlives each subtest
	for _, p := range pictures(t) {
		t.Run(p.name, func(t *testing.T) {
			b := tab{t, browser.ctx}
			page := pageOf(t, p.command)
			b.open(page)
			for selector, want := range p.shows {
				got := evaluate[string](b, fmt.Sprintf(`[...document.querySelectorAll(%q)].map(e => e.textContent.trim()).join('|')`, selector))
				if got != want {
					t.Errorf("%s shows %q, want %q", selector, got, want)
				}
			}
			b.expect(`[...document.querySelectorAll('details')].slice(0, 3).every(e => e.open = true)`)
			for _, width := range []int64{desk, phone} {
				b.resize(width)
				b.expectNoFlaws(fmt.Sprint("at ", width), "document")
			}
			b.open(inNotebook(page))
			b.expectNoFlaws("in a notebook", "frames[0].document")
		})
	}
}

// inNotebook puts a page in a frame of middling width that may run no script.
func inNotebook(page string) string {
	return `<iframe sandbox="allow-same-origin" width="700" height="500" srcdoc="` + html.EscapeString(page) + `"></iframe>`
}

func (b tab) expectNoFlaws(where, document string) {
	b.Helper()
	b.expect(document + ".querySelector('main h1') != null")
	for _, flaw := range evaluate[[]string](b, fmt.Sprintf("(%s)(%s)", flaws, document)) {
		b.Errorf("%s, %s", where, flaw)
	}
}

func TestPlantedFlawsAreSeen(t *testing.T) {
	b := newTab(t)
	b.resize(phone)
	page := pageOf(t, "check "+brokenGrid(t))
	for style, want := range map[string]string{
		"svg { min-width: 0 !important }":         "pixels high",
		".close-up { display: none !important }":  ".cell.missed is out of view",
		".laws td { min-width: 400px }":           "is off the screen",
		"textarea { height: 9px }":                "is cut off",
		"svg text { font-size: 70px !important }": "an arrow runs through",
	} {
		b.open(strings.Replace(page, "</style>", style+"</style>", 1))
		if found := evaluate[[]string](b, "("+flaws+")(document)"); !strings.Contains(strings.Join(found, "\n"), want) {
			t.Errorf("with %s, the flaws are %q", style, found)
		}
	}
}
