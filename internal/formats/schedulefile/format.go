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
	Name:      "schedules in JSON",
	Claims:    files.ClaimsText(claims),
	Resembles: files.ClaimsText(resembles),
	Read: files.ReadsText(func(_ context.Context, source files.Source, flags files.Header) (files.Schedules, error) {
		return func(visit func(model.Schedule, int)) error { return Read(source, flags, visit) }, nil
	}),
}

// claims takes JSON that has steps, which need not declare its format.
func claims(source files.Source) bool {
	if !source.IsJSON() {
		return false
	}
	for key, err := range jsonfile.FirstKeys(source) {
		if err == nil && words.Fold(key) == "steps" {
			return true
		}
	}
	return strings.HasPrefix(jsonfile.DeclaredFormat(source), "tilecheck-schedule/")
}

// resembles takes JSON that has another key of a schedule, or is too damaged to tell.
func resembles(source files.Source) bool {
	if !source.IsJSON() {
		return false
	}
	for key, err := range jsonfile.FirstKeys(source) {
		if err != nil || slices.Contains(jsonfile.HeaderKeys, words.Fold(key)) {
			return true
		}
	}
	return false
}
