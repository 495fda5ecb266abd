package formats

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/formats/castfile"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/mscclfile"
	"github.com/tilecheck/tilecheck/internal/formats/profilefile"
	"github.com/tilecheck/tilecheck/internal/formats/programfile"
	"github.com/tilecheck/tilecheck/internal/formats/schedulefile"
	"github.com/tilecheck/tilecheck/internal/formats/tablefile"
	"github.com/tilecheck/tilecheck/internal/formats/tracefile"
	"github.com/tilecheck/tilecheck/internal/testkit"
)

func holding(name, text string) *files.File {
	return files.Holding(files.Source{Name: name, Text: []byte(text)})
}

func TestAFileIsKnownByItsContent(t *testing.T) {
	for text, want := range map[string]*files.Format{
		"0,1\n":                tablefile.Format,
		`"from","to"`:          tablefile.Format,
		"\n# POINT TO POINT\n": profilefile.Format,
		" <algo/>":             mscclfile.Format,
		`{"note": "tilecheck-trace/1", "steps": []}`:           schedulefile.Format,
		"Title\n" + `{"op": 1, "Format": "tilecheck-trace/1"}`: tracefile.Format,
		`[{"format": "tilecheck-trace/1"}]`:                    tracefile.Format,
		`{"format": "tilecheck-program/9"}`:                    programfile.Format,
	} {
		if got, err := Of(holding("-", text)); got != want {
			t.Errorf("%q is of %v (%v), want %s", text, got, err, want.Name)
		}
	}
}

func TestAFileThatNoFormatClaimsIsToldWhatItLooksLike(t *testing.T) {
	for text, want := range map[string]string{
		`{"name": "x", "gpus": []}`:        `but with "name" and "gpus"`,
		`{"format": "tilecheck-report/1"}`: `of the format "tilecheck-report/1"`,
		"{}":                               "an empty JSON object",
		"Dear reader,\nhello":              `text that starts "Dear reader,"`,
	} {
		if _, err := Of(holding("a", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestAFolderStandsForTheFilesThatAreJoined(t *testing.T) {
	folder := testkit.Path("testdata", "vectors", "openmpi", "prof", "bcast-binomial-n6-root2")
	alone := testkit.Path("testdata", "frozen", "trace-1.jsonl")
	var got []string
	for input, err := range Inputs([]string{folder, alone}, nil) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(len(input.Files), input.Paths))
	}
	if want := []string{"1 [" + alone + "]", "6 [" + folder + "]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLookingAtTheHeadOfAPipeDoesNotUseItUp(t *testing.T) {
	file := files.Named("-", strings.NewReader("0,1\n"))
	head := string(file.Head())
	if source, err := file.Text(); head != "0,1\n" || string(source.Text) != head || err != nil {
		t.Errorf("the head is %q, and the text %q, %v", head, source.Text, err)
	}
}

func TestALogSavedAsOneListIsRefusedByName(t *testing.T) {
	for _, text := range []string{
		`[{"format": "tilecheck-casts/1", "ranks": 2}, {"event": "end"}]`,
		"[\n {\n  \"ranks\": 2,\n  \"format\": \"tilecheck-job/1\"\n }\n]",
	} {
		_, err := Of(files.Streaming("log.json", strings.NewReader(text)))
		if err == nil || !strings.Contains(err.Error(), "the log is one JSON list") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestALogWithoutAHeaderIsNotSkippedAmongTraces(t *testing.T) {
	trace := testkit.Must(os.ReadFile(testkit.Path("testdata", "frozen", "trace-1.jsonl")))
	for text, refused := range map[string]bool{
		"": true, `{"format": "tilech`: true, `{"rank": 0, "event": "start", "op": "x"}`: true, `{"loss": 0.5}`: false,
	} {
		folder := t.TempDir()
		err := errors.Join(os.WriteFile(folder+"/a.jsonl", trace, 0o644), os.WriteFile(folder+"/b.jsonl", []byte(text), 0o644))
		for input, inputErr := range Inputs([]string{folder}, nil) {
			if err = cmp.Or(err, inputErr); err == nil {
				_, err = input.Read(t.Context(), files.Header{})
			}
		}
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "b.jsonl: it lies among traces") {
			t.Errorf("beside %q: got %v", text, err)
		}
	}
}

func TestAFileThatIsClaimedIsNotSearched(t *testing.T) {
	searches := castfile.Format.Searches
	defer func() { castfile.Format.Searches = searches }()
	castfile.Format.Searches = func(file *files.File) bool {
		t.Errorf("%s is searched", file.Name)
		return false
	}
	for _, err := range Inputs([]string{testkit.Path("testdata", "frozen", "schedule-1.json"), testkit.Path("examples", "msccl", "ring.xml")}, nil) {
		if err != nil {
			t.Error(err)
		}
	}
}
