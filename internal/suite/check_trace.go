package suite

import (
	"context"
	"errors"

	"github.com/tilecheck/tilecheck/internal/formats"
	"github.com/tilecheck/tilecheck/spec"
)

// TraceOptions is what the flags say about checking a trace.
type TraceOptions struct{}

func (c Checker) checkTrace(context.Context, formats.Source) ([]spec.Result, error) {
	return nil, errors.ErrUnsupported
}
