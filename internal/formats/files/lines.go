package files

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/tilecheck/tilecheck/internal/words"
)

// maxLineBytes is the longest line of a log that is read.
const maxLineBytes = 64 << 20

// Lines splits a log of JSON Lines at LF, CR LF or a bare CR.
type Lines struct {
	// Number is that of the latest line, from 1.
	Number  int
	scanner *bufio.Scanner
}

// NewLines reads from a stream that [File.ReadLog] gives.
func NewLines(stream io.Reader) *Lines {
	scanner := bufio.NewScanner(stream)
	scanner.Buffer(nil, maxLineBytes)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		if at := bytes.IndexByte(bytes.TrimRight(line, "\r"), '\r'); at >= 0 {
			return at + 1, line[:at], nil
		}
		return advance, line, err
	})
	return &Lines{scanner: scanner}
}

// Scan goes to the next line, and reports whether there is one.
func (l *Lines) Scan() bool {
	l.Number++
	return l.scanner.Scan()
}

// Trimmed is the line without the space around it, the byte-order mark of a file that was appended to another, or
// the zeros that a crash of the machine leaves. It is valid until the next Scan.
func (l *Lines) Trimmed() []byte {
	return bytes.Trim(bytes.TrimPrefix(l.scanner.Bytes(), []byte("\ufeff")), " \t\r\x00")
}

// Err says why Scan stopped before the end, if it did.
func (l *Lines) Err() error {
	if errors.Is(l.scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: the line is past the limit of %s", l.Number, words.Bytes(maxLineBytes))
	}
	return l.scanner.Err()
}
