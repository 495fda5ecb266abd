package jobfile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	"header": `{"format": "tilecheck-job/1", "ranks": $1, "rank": $2}`,
}

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", fragments) }
