package formats

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
)

func TestEncodings(t *testing.T) {
	text := "é\n" + strings.Repeat("0,1\n", 5000)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved := testkit.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
		if source, err := Read("a", iotest.HalfReader(strings.NewReader(saved)), 0); err != nil || string(source.Text) != text {
			t.Errorf("UTF-16 gives %.20q, %v", source.Text, err)
		}
		wantRefusal(t, "a.csv", saved[2:], "byte-order mark")
	}
	wantRefusal(t, "a.json", "\ufeff \r\n", "the file is empty")
}

func TestAFailedReadIsNoEndOfFile(t *testing.T) {
	broken := io.MultiReader(strings.NewReader("0,1\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := Read("a", broken, 0); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}

func TestKind(t *testing.T) {
	for text, want := range map[string]Kind{
		"0,1\n": ScheduleTable, `"from","to"`: ScheduleTable, "\n# POINT TO POINT\n": Profile, " <algo/>": MSCCL,
		`{"note": "tilecheck-trace/1", "steps": []}`:           ScheduleJSON,
		"Title\n" + `{"op": 1, "Format": "tilecheck-trace/1"}`: Trace,
		`{"format": "tilecheck-program/9"}`:                    Program,
	} {
		if got := (Source{"-", []byte(text)}).Kind(); got != want {
			t.Errorf("%q is of kind %d, want %d", text, got, want)
		}
	}
}

func TestATraceSavedAsAnArrayKeepsItsLines(t *testing.T) {
	const header, event = `{"format": "tilecheck-trace/1", "ranks": 1}`, `{"value": [1, 2]}`
	source := testkit.Must(Read("a.json", strings.NewReader("[\n"+header+",\n"+event+" , "+event+"]\n"), 0))
	if string(source.Text) != " \n"+header+" \n"+event+"   "+event+" \n" || source.Kind() != Trace {
		t.Errorf("got %q", source.Text)
	}
}

func TestDamagedProfilesAreRefused(t *testing.T) {
	const send, world = "I\t0\t1\t8 bytes\t1 msgs sent\n", "# COLLECTIVES\nD\tMPI_COMM_WORLD\tprocs: 0,1\nO2A\t0\t8 bytes\n"
	const whole = profileHeading + "\n" + send + world
	read := func(texts ...string) (model.Traffic, error) {
		var sources []Source
		for _, text := range texts {
			sources = append(sources, Source{"p.prof", []byte(text)})
		}
		return ReadTraffic(sources, Header{Op: model.AllReduce})
	}
	traffic, err := read(strings.ReplaceAll(whole, "\n", " \r\n\r\n"))
	want := model.Flow{Step: model.Step{From: 0, To: 1}, Messages: 1, Bytes: 8}
	if err != nil || len(traffic.Flows) != 1 || traffic.Flows[0] != want || traffic.Unrecorded.String() != "1" {
		t.Fatalf("got %+v, %v", traffic, err)
	}
	for cause, texts := range map[string][]string{
		"the top of the file is missing":  {world},
		"cut short":                       {profileHeading + "\n" + send},
		"line 2: \"0\" is not the I or E": {strings.Replace(whole, "I\t", "", 1)},
		"line 2: expected a sender":       {strings.Replace(whole, "1 msgs sent", "", 1)},
		"line 6: a second profile":        {whole + whole},
		"0→2 is not a send":               {strings.Replace(whole, "0\t1", "0\t2", 1)},
		"also the profile of rank 0":      {whole, whole},
		"different runs":                  {whole, strings.Replace(whole, "0,1", "0,1,2", 1)},
	} {
		if _, err := read(texts...); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestWriteFileKeepsTheOlderFileUntilItSucceeds(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "out")
	write := func(text string, result error) error {
		return WriteFile(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, text)
			return result
		})
	}
	if err := errors.Join(write("first", nil), os.Chmod(path, 0o600)); err != nil {
		t.Fatal(err)
	}
	mode := testkit.Must(os.Stat(path)).Mode()
	err := write(strings.Repeat("half", 1e5), io.ErrClosedPipe)
	if !errors.Is(err, io.ErrClosedPipe) || string(testkit.Must(os.ReadFile(path))) != "first" {
		t.Errorf("a failed write gives %v, or damages the file", err)
	}
	if err := write("second", nil); err != nil || string(testkit.Must(os.ReadFile(path))) != "second" {
		t.Errorf("a second write gives %v, or does not replace the file", err)
	}
	if testkit.Must(os.Stat(path)).Mode() != mode || len(testkit.Must(os.ReadDir(dir))) != 1 {
		t.Error("the permissions changed, or a temporary file is left")
	}
}
