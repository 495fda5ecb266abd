package adapter

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
)

// maxLineBytes is the longest line that either end reads.
const maxLineBytes = 256 << 20

// ErrLongLine is a line that is too long to read.
var ErrLongLine = fmt.Errorf("past the limit of %s for a line", words.Bytes(maxLineBytes))

// ReadLine returns the next line that is not blank, in time and memory proportional to its length.
func ReadLine(in *bufio.Reader) ([]byte, error) { return readLineUpTo(in, maxLineBytes) }

// readLineUpTo refuses a line of more than limit bytes, not counting its newline.
func readLineUpTo(in *bufio.Reader, limit int) ([]byte, error) {
	var pieces [][]byte
	for length := 0; ; {
		piece, err := in.ReadSlice('\n')
		length += len(bytes.TrimSuffix(piece, []byte("\n")))
		if length > limit {
			return nil, ErrLongLine
		}
		pieces = append(pieces, bytes.Clone(piece))
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if line := bytes.TrimSpace(bytes.TrimPrefix(bytes.Join(pieces, nil), []byte("\ufeff"))); len(line) > 0 {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
		pieces, length = nil, 0
	}
}
