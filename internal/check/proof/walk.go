package proof

import (
	"context"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// DefaultMaxShapes is a budget for [Prove] that is spent in a fraction of a second.
const DefaultMaxShapes = 1 << 17

// intervalsPerShape is how many intervals a shape may take on average: one for each dimension of each run.
const intervalsPerShape = 32

// proofBudget bounds the time and the memory of a walk.
type proofBudget struct {
	ctx               context.Context
	shapes, intervals int // still to be spent
	stopped           bool
}

// lasts is asked before each piece of work. Once it says no, work has been left out.
func (b *proofBudget) lasts() bool {
	b.stopped = b.shapes < 0 || b.intervals < 0 || b.ctx.Err() != nil
	return !b.stopped
}

// provenShape stands for every tile of the same sizes.
type provenShape struct {
	sizes    []int
	members  int
	children []provenRun // the anchor is last
	order    []int       // as in splitCheck
	// answer shares its slices with the tiling, and digest is what it held when it was checked.
	answer model.Split
	digest uint64
	shapeFigures
}

// provenRun is count children of one shape, whose roots are step apart in the whole tile's coordinate order.
type provenRun struct {
	shape        *provenShape
	count        int
	offset, step int
}

// shapeWalk visits each distinct shape below a whole one.
type shapeWalk struct {
	tiling    model.Tiling
	maxShapes int
	budget    proofBudget
	shapes    []*provenShape // the whole one first
	known     map[string]*provenShape
	seed      maphash.Seed
	scratch   []byte
	// faults are those of faulty, the smallest shape that has any.
	faults spec.Findings
	faulty *provenShape
}

func walkShapes(ctx context.Context, tiling model.Tiling, sizes []int, maxShapes int) *shapeWalk {
	w := &shapeWalk{tiling: tiling, maxShapes: maxShapes, known: map[string]*provenShape{}, seed: maphash.MakeSeed()}
	w.budget = proofBudget{ctx: ctx, shapes: maxShapes}
	w.budget.intervals = min(maxShapes, math.MaxInt/intervalsPerShape) * intervalsPerShape
	w.shapeOf(sizes)
	for i := 0; i < len(w.shapes) && w.budget.lasts(); i++ {
		if w.shapes[i].members > 1 {
			w.visit(w.shapes[i])
		}
	}
	// An impure tiling is best caught after other questions, and in another order.
	for _, shape := range slices.Backward(w.shapes) {
		if w.faults == nil && shape.members > 1 && w.budget.lasts() {
			w.askAgain(shape)
		}
	}
	for _, shape := range w.shapes {
		if w.faults == nil && shape.children != nil && w.digestOf(shape.answer) != shape.digest {
			w.impure(shape, "reused", "the tiling later changes its answer: it reuses its slices")
		}
	}
	return w
}

func (w *shapeWalk) shapeOf(sizes []int) *provenShape {
	w.scratch = appendInts(w.scratch[:0], sizes...)
	shape := w.known[string(w.scratch)]
	if shape == nil {
		shape = &provenShape{sizes: slices.Clone(sizes), members: geometry.Volume(sizes)}
		w.known[string(w.scratch)], w.shapes = shape, append(w.shapes, shape)
		w.budget.shapes--
	}
	return shape
}

func (w *shapeWalk) visit(shape *provenShape) {
	answer, ok := w.ask(shape)
	if !ok {
		return
	}
	shape.answer, shape.digest = answer, w.digestOf(answer)
	w.budget.intervals -= (len(answer.Siblings) + 1) * len(shape.sizes)
	check := checkSplit(shape.sizes, answer, &w.budget)
	w.blame(shape, check.findings)
	shape.order, shape.children = check.order, make([]provenRun, len(check.runs))
	whole := w.shapes[0].sizes
	for i, run := range check.runs {
		shape.children[i] = provenRun{
			shape: w.shapeOf(run.First.Sizes), count: run.Count,
			offset: indexIn(whole, run.First.Start), step: run.First.Sizes[run.Dim] * geometry.Volume(whole[run.Dim+1:]),
		}
	}
}

func (w *shapeWalk) ask(shape *provenShape) (answer model.Split, ok bool) {
	defer func() {
		if cause := recover(); cause != nil {
			w.impure(shape, "panic", "the tiling panics: "+words.Clip(fmt.Sprint(cause), 200))
		}
	}()
	lent := slices.Clone(shape.sizes)
	answer = w.tiling.Split(lent)
	ok = slices.Equal(lent, shape.sizes)
	if !ok {
		w.impure(shape, "argument", "the tiling changes the sizes that it is given")
	}
	return answer, ok
}

func (w *shapeWalk) askAgain(shape *provenShape) {
	if answer, ok := w.ask(shape); ok && w.digestOf(answer) != shape.digest {
		w.impure(shape, "fickle", "the tiling answers differently when it is asked again")
	}
}

func (w *shapeWalk) digestOf(answer model.Split) uint64 {
	text := appendInts(appendInts(w.scratch[:0], answer.Anchor.Start...), answer.Anchor.Sizes...)
	for _, run := range answer.Siblings {
		text = appendInts(appendInts(appendInts(text, run.First.Start...), run.First.Sizes...), run.Dim, run.Count)
	}
	w.scratch = text
	return maphash.Bytes(w.seed, text)
}

func appendInts(text []byte, values ...int) []byte {
	text = binary.AppendUvarint(text, uint64(len(values)))
	for _, value := range values {
		text = binary.AppendUvarint(text, uint64(value))
	}
	return text
}

func (w *shapeWalk) impure(shape *provenShape, kind spec.Kind, what string) {
	w.blame(shape, spec.Found(spec.TilingPure, kind, "in shape %s, %s", shapeText(shape.sizes), what))
}

func (w *shapeWalk) blame(shape *provenShape, faults spec.Findings) {
	if len(faults) > 0 && (w.faulty == nil || shape.members < w.faulty.members) {
		w.faulty, w.faults = shape, faults
	}
}

// findings is empty only if every shape was checked and is right.
func (w *shapeWalk) findings() spec.Findings {
	if w.faults != nil || !w.budget.stopped {
		return w.faults
	}
	var why string
	switch whole := shapeText(w.shapes[0].sizes); {
	case w.budget.shapes < 0:
		why = fmt.Sprintf("%s has more distinct shapes than the budget of %s", whole, words.Number(w.maxShapes))
	case w.budget.intervals < 0:
		why = fmt.Sprintf("the shapes of %s have more runs of children than a budget of %s allows",
			whole, words.Count(w.maxShapes, "shape"))
	default:
		why = fmt.Sprintf("%v before every shape was checked", context.Cause(w.budget.ctx))
	}
	return spec.Findings{{Law: spec.TilingCover, Kind: "budget", Unsure: true, Message: why}}
}
