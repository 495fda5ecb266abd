package castfile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	"header":  `{"format": "tilecheck-casts/1", "ranks": 3$1}`,
	"deliver": `{"rank": $1, "event": "deliver", "id": "a"}`,
}

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", fragments) }
