package files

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
)

func TestEncodings(t *testing.T) {
	text := "é\n" + strings.Repeat("0,1\n", 5000)
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved := testkit.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
		if source, err := Decode("a", iotest.HalfReader(strings.NewReader(saved)), 0); err != nil || string(source.Text) != text {
			t.Errorf("UTF-16 gives %.20q, %v", source.Text, err)
		}
		wantRefusal(t, "a.csv", saved[2:], "byte-order mark")
	}
	wantRefusal(t, "a.json", "\ufeff \r\n", "the file is empty")
}

func TestAFailedReadIsNoEndOfFile(t *testing.T) {
	broken := io.MultiReader(strings.NewReader("0,1\n"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if _, err := Decode("a", broken, 0); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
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

func wantRefusal(t *testing.T, name, text, cause string) {
	t.Helper()
	_, err := Decode(name, strings.NewReader(text), 0)
	if err == nil || !strings.HasPrefix(err.Error(), name+": ") || !strings.Contains(err.Error(), cause) {
		t.Errorf("%q gives %v, want an error with %q", text, err, cause)
	}
}
