package tracefile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	"header": `{"format": "tilecheck-trace/1", "ranks": 2$1}`,
	"start":  `{"rank": $1, "event": "start"}`,
}

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", fragments) }
