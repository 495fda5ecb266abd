package tablefile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

func TestCases(t *testing.T) { readertest.Run(t, "testdata/cases.txt", nil) }
