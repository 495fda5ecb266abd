// Package schedulefile reads and writes schedules in JSON and JSON Lines.
package schedulefile

import (
	"context"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Format gives [files.Schedules].
var Format = &files.Format{
	Name:   "schedules in JSON",
	Claims: files.ClaimsText(claims),
	Read: files.ReadsText(func(_ context.Context, source files.Source, flags files.Header) (files.Schedules, error) {
		return func(visit func(model.Schedule, int)) error { return Read(source, flags, visit) }, nil
	}),
}

// claims takes JSON that has any key of a schedule, which need not declare its format. It also takes JSON
// that is too damaged to tell, so that the reader can say where.
func claims(source files.Source) bool {
	if !source.IsJSON() {
		return false
	}
	for key, err := range jsonfile.FirstKeys(source) {
		if err != nil || words.Fold(key) == "steps" || slices.Contains(jsonfile.HeaderKeys, words.Fold(key)) {
			return true
		}
	}
	return strings.HasPrefix(jsonfile.DeclaredFormat(source), "tilecheck-schedule/")
}
