package adapter

import (
	"bufio"
	"errors"
	"strings"
	"testing"
)

func TestTheLimitOnALineIsTheSameWithoutANewline(t *testing.T) {
	const limit = 32
	for _, end := range []string{"", "\n"} {
		for length, want := range map[int]error{limit: nil, limit + 1: ErrLongLine} {
			in := bufio.NewReaderSize(strings.NewReader("\n"+strings.Repeat("x", length)+end), limit/2)
			if line, err := readLineUpTo(in, limit); !errors.Is(err, want) || err == nil && len(line) != length {
				t.Errorf("%d bytes and %q give %q, %v", length, end, line, err)
			}
		}
	}
}
