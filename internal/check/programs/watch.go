package programs

import (
	"context"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// contextWatch is cheap enough to ask for every chunk, since one step may move millions.
type contextWatch struct {
	ctx  context.Context
	asks uint
	over bool
}

const asksPerLook = 1024

// stopped reports whether the context was done at the last look.
func (w *contextWatch) stopped() bool {
	if w.asks%asksPerLook == 0 {
		w.over = w.ctx.Err() != nil
	}
	w.asks++
	return w.over
}

// watchedTerms stops making values once the context is done, which hurries the interpreter through its loops.
type watchedTerms struct {
	*spec.Terms
	*contextWatch
}

func (t watchedTerms) Input(element model.Element) spec.Value {
	if t.stopped() {
		return spec.Undefined
	}
	return t.Terms.Input(element)
}

func (t watchedTerms) Combine(left, right spec.Value) spec.Value {
	if t.stopped() {
		return spec.Undefined
	}
	return t.Terms.Combine(left, right)
}
