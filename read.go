package tilecheck

import (
	"context"
	"fmt"
	"io"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// ReadSchedules reads the schedules of a JSON, JSON Lines, CSV or TSV file.
// The name is for errors, and its extension may tell the format.
func ReadSchedules(name string, r io.Reader, options Options) ([]model.Schedule, error) {
	read, err := readAs[files.Schedules](name, r, options, "schedules")
	if err != nil {
		return nil, err
	}
	var schedules []model.Schedule
	if err := read[0](func(s model.Schedule, _ int) { schedules = append(schedules, s) }); err != nil {
		return nil, err
	}
	return schedules, nil
}

// ReadTrace reads a trace. One whose last line is cut off is returned as a trace that is not closed.
func ReadTrace(name string, r io.Reader, options Options) (model.Trace, error) {
	read, err := readAs[model.Trace](name, r, options, "a trace")
	if err != nil {
		return model.Trace{}, err
	}
	return read[0], nil
}

// ReadPrograms reads a program file, MSCCL XML or an MSCCL++ plan. It returns a program for each mode that the file
// must be right in, such as in place and out of place.
func ReadPrograms(name string, r io.Reader, options Options) ([]*program.Program, error) {
	read, err := readAs[files.Program](name, r, options, "a program")
	var modes []*program.Program
	for _, mode := range read {
		modes = append(modes, mode.Program)
	}
	return modes, err
}

// readAs reads a file of any format, and refuses it unless it holds the wanted kind of noun.
func readAs[Noun any](name string, r io.Reader, options Options, wanted string) ([]Noun, error) {
	header, err := options.header()
	if err != nil {
		return nil, err
	}
	file := files.Streaming(name, r)
	format, err := formats.Of(file)
	if err != nil {
		return nil, err
	}
	subjects, err := format.Read(context.Background(), []*files.File{file}, header)
	if err != nil {
		return nil, err
	}
	var nouns []Noun
	for _, subject := range subjects {
		noun, ok := subject.Noun.(Noun)
		if !ok {
			return nil, fmt.Errorf("%s: it does not hold %s: its format is that of %s", name, wanted, format.Name)
		}
		nouns = append(nouns, noun)
	}
	return nouns, nil
}
