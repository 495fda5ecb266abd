package main

import (
	"os"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestTheManualListsTheCurrentLaws(t *testing.T) {
	table, _, _ := tilecheck(t, "", "laws", "--markdown")
	page := string(testkit.Must(os.ReadFile(testkit.Path("docs", "laws.md"))))
	if _, listed, _ := strings.Cut(page, "\n\n| law |"); "| law |"+listed != table {
		t.Error("replace the table in docs/laws.md with the output of `tilecheck laws --markdown`")
	}
}
