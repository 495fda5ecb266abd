// Package tablefile reads a schedule's steps from CSV, TSV and such tables as people save them.
package tablefile

import (
	"context"
	"errors"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// Format gives [files.Schedules] of one schedule.
var Format = &files.Format{
	Name:       "tables of steps",
	Extensions: []string{".csv", ".tsv"},
	Resembles:  files.ClaimsText(resembles),
	Read: files.ReadsText(func(_ context.Context, source files.Source, flags files.Header) (files.Schedules, error) {
		schedule, err := Read(source, flags)
		return func(visit func(model.Schedule, int)) error {
			visit(schedule, 1)
			return nil
		}, err
	}),
}

// resembles takes text in which a table can be found, even a damaged one, so that the reader can say where.
func resembles(source files.Source) bool {
	if source.IsJSON() {
		return false
	}
	_, err := findTable(source)
	return !errors.Is(err, errNoTable)
}
