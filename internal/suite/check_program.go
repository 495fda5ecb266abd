package suite

import (
	"context"
	"errors"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/spec"
)

// ProgramOptions is what the flags say about checking a program.
type ProgramOptions struct{}

func (c Checker) checkProgram(context.Context, formats.Source) ([]spec.Result, error) {
	return nil, errors.ErrUnsupported
}
