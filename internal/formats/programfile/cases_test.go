package programfile_test

import (
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit/readertest"
)

var fragments = readertest.Fragments{
	"step": `{"format": "tilecheck-program/1", "op": "broadcast", "ranks": 2, "programs": [{"rank": 0, "steps": [
{$1}]}]}`,
	"top": `{"format": "tilecheck-program/1", $1, "programs": [{"rank": 0, "steps": [{"do": "nop"}]}]}`,
	"ranks": `{"format": "tilecheck-program/1", "op": "allreduce", "ranks": 2$2, "programs": [
$1]}`,
	"arguments": `{"format": "tilecheck-program/1", "ranks": 2, "programs": [{"rank": 0, "arguments": [
{$1}]}]}`,
}

func TestSteps(t *testing.T)     { readertest.Run(t, "testdata/steps.txt", fragments) }
func TestCalls(t *testing.T)     { readertest.Run(t, "testdata/calls.txt", fragments) }
func TestArguments(t *testing.T) { readertest.Run(t, "testdata/arguments.txt", fragments) }
