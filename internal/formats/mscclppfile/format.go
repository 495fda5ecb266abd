// Package mscclppfile reads the execution plans of MSCCL++, and translates each into a one-sided program.
// What the translation cannot express, or the executor does not do as the plan says, is refused by name.
package mscclppfile

import (
	"context"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
)

// launches is the fewest calls in a row that use one copy of a double scratch buffer twice.
const launches = 3

// Format gives a [files.Program].
var Format = &files.Format{
	Name:   "MSCCL++ execution plans",
	Claims: files.ClaimsText(claims),
	Read: files.ReadsText(func(_ context.Context, source files.Source, flags files.Header) (files.Program, error) {
		file, err := Read(source)
		if err != nil {
			return files.Program{}, err
		}
		if err := flags.Admits(file.Program); err != nil {
			return files.Program{}, fmt.Errorf("%s: %w", source.Name, err)
		}
		return file, nil
	}),
}

// claims takes JSON that has "collective" and "gpus", even if it is cut short after them, and no key of a schedule.
func claims(source files.Source) bool {
	if !source.IsJSON() {
		return false
	}
	var collective, gpus bool
	for key, err := range jsonfile.FirstKeys(source) {
		if err != nil {
			break
		}
		key = words.Fold(key)
		if key == "format" || key == "steps" || slices.Contains(jsonfile.HeaderKeys, key) {
			return false
		}
		collective = collective || key == "collective"
		gpus = gpus || key == "gpus"
	}
	return collective && gpus
}

// Read translates one plan. Its errors name the file.
func Read(source files.Source) (files.Program, error) {
	decoded, err := jsonfile.DecodeOne[plan](source, "an execution plan")
	if err != nil {
		return files.Program{}, err
	}
	decoded.numberLines(source)
	t, err := prepare(&decoded)
	if err == nil {
		err = t.run()
	}
	if err != nil {
		return files.Program{}, fmt.Errorf("%s: %w", source.Name, err)
	}
	return files.Program{Program: t.program, Rounds: launches, Assumes: t.assumptions()}, nil
}
