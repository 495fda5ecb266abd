package conformance

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func selectTopic() *topic {
	return &topic{
		name: "select", laws: []spec.Law{spec.TileSelect},
		answer: answerSelect, judge: judge.selection, flaw: selectFlaw, validate: validateSelect,
		small: smallSelects, sample: sampleSelect, samples: 1500, simpler: simplerSelects, everyday: everydaySelects,
	}
}

func selectOf(tile model.Tile, dim, begin, end, step int) Request {
	return Request{Type: "select", Tile: &tile, Dim: &dim, Begin: &begin, End: &end, Step: &step}
}

func validateSelect(r Request) error {
	if r.Dim == nil || r.Begin == nil || r.End == nil || r.Step == nil {
		return errors.New(`select needs "dim", "begin", "end" and "step"`)
	}
	return nil
}

func answerSelect(r Request) (Answer, error) {
	if err := validateSelect(r); err != nil {
		return nil, err
	}
	tile, err := r.Tile.Select(*r.Dim, *r.Begin, *r.End, *r.Step)
	return Answer{"tile": tile}, err
}

func selectFlaw(r Request) string {
	var flaws []string
	note := func(flaw string, has bool) {
		if has {
			flaws = append(flaws, flaw)
		}
	}
	exists := *r.Dim >= 0 && *r.Dim < r.Tile.Dims()
	note("a negative dimension", *r.Dim < 0)
	note("a dimension past the last", *r.Dim >= r.Tile.Dims())
	note("a negative begin", *r.Begin < 0)
	note("an end past the size", exists && *r.End > r.Tile.Sizes()[*r.Dim])
	note("a negative end", *r.End < 0)
	note("an empty range", *r.End >= 0 && *r.Begin == *r.End)
	note("an end before its begin", *r.End >= 0 && *r.Begin > *r.End)
	note("step 0", *r.Step == 0)
	note("a negative step", *r.Step < 0)
	note("a stride past 2^62", exists && *r.Step > 0 && r.Tile.Strides()[*r.Dim] > (model.RankLimit-1) / *r.Step)
	return strings.Join(flaws, " and ")
}

// clamped reads a selection's range as Python reads a slice: a negative bound counts from the end, and both are
// cut to the size. If that does not make the selection lawful, it is returned as it is.
func clamped(r Request) Request {
	if *r.Dim < 0 || *r.Dim >= r.Tile.Dims() {
		return r
	}
	size := r.Tile.Sizes()[*r.Dim]
	cut := func(bound int) int {
		if bound < 0 {
			return max(bound+size, 0)
		}
		return min(bound, size)
	}
	if lawful := selectOf(*r.Tile, *r.Dim, cut(*r.Begin), cut(*r.End), *r.Step); lawful.flaw() == "" {
		return lawful
	}
	return r
}

func (j judge) selection(r Request, reply *adapter.Reply) spec.Findings {
	if flaw := r.flaw(); flaw != "" {
		return spec.Found(spec.TileSelect, "accepted", "a selection with %s must be refused, but is accepted", flaw)
	}
	return j.tileAnswer(r, reply, spec.TileSelect, func(got model.Tile) spec.Findings {
		return geometry.Select(*r.Tile, geometry.Selection{Dim: *r.Dim, Begin: *r.Begin, End: *r.End, Step: *r.Step}, got, nil)
	})
}

// tileAnswer judges a reply that is a tile: by check, and at the exact level by its spelling too.
func (j judge) tileAnswer(r Request, reply *adapter.Reply, law spec.Law, check func(model.Tile) spec.Findings) spec.Findings {
	got, err := reply.Tile(reply.Get("tile"))
	if err != nil {
		return spec.Found(law, "no tile", "the answer is not a lawful tile: %v", err)
	}
	if findings := check(got); len(findings) > 0 || j.level != Exact {
		return findings
	}
	if want := must(Model(r))["tile"].(model.Tile); got.String() != want.String() {
		return spec.Found(spec.ConformExact, "differs", "the tile is written %v, where the model has %v", got, want)
	}
	return nil
}

// selectsOf lists selections from one dimension, up to a bound on each argument: the lawful ones,
// and those with exactly one flaw, so that a failure has one cause.
func selectsOf(tile model.Tile, dim, bound int) []Request {
	var all []Request
	size := tile.Sizes()[dim]
	for end := min(size, bound); end > 0; end-- {
		for begin := range end {
			for step := 1; step <= min(size+1, bound); step++ {
				all = append(all, selectOf(tile, dim, begin, end, step))
			}
		}
	}
	return append(all, flawedSelects(tile, dim, 0, size, 1, 1)...)
}

// flawedSelects spoils a lawful selection in each way, going past a limit by excess.
func flawedSelects(tile model.Tile, dim, begin, end, step, excess int) []Request {
	size := tile.Sizes()[dim]
	return []Request{
		selectOf(tile, dim, begin, size+excess, step), selectOf(tile, dim, size, size+excess, step),
		selectOf(tile, dim, begin, end, 0), selectOf(tile, dim, begin, end, -excess),
		selectOf(tile, dim, -excess, end, step), selectOf(tile, dim, begin, -excess, step),
		selectOf(tile, dim, begin, begin, step), selectOf(tile, dim, end, begin, step),
		selectOf(tile, -excess, begin, end, step), selectOf(tile, tile.Dims()-1+excess, begin, end, step),
	}
}

func smallSelects(h hello) iter.Seq[Request] {
	var all []Request
	for tile := range smallTiles(h, 4, 8, 0) {
		for dim := range tile.Dims() {
			all = append(all, selectsOf(tile, dim, 8)...)
		}
	}
	return slices.Values(all)
}

func sampleSelect(h hello, d dice) Request {
	tile := d.tile(h)
	if tile.Dims() == 0 {
		return selectOf(tile, 0, 0, 1, 1)
	}
	dim := d.IntN(tile.Dims())
	size := tile.Sizes()[dim]
	begin := pick(d, 0, d.IntN(size), d.IntN(size))
	end := pick(d, size, begin+1+d.IntN(size-begin))
	step := pick(d, 1, 2, 3, 1+d.IntN(size+2))
	if d.IntN(4) == 0 {
		return pick(d, flawedSelects(tile, dim, begin, end, step, pick(d, 1, 1, 2, 1+d.IntN(size+2)))...)
	}
	return selectOf(tile, dim, begin, end, step)
}

func simplerSelects(_ hello, r Request) iter.Seq[Request] {
	dim, begin, end, step := *r.Dim, *r.Begin, *r.End, *r.Step
	return func(yield func(Request) bool) {
		for _, by := range []int{256, 64, 16, 4, 2, 1, -1} {
			for _, less := range [][4]int{{by, 0, 0, 0}, {0, by, by, 0}, {0, by, 0, 0}, {0, 0, by, 0}, {0, 0, 0, by}} {
				if !yield(selectOf(*r.Tile, dim-less[0], begin-less[1], end-less[2], step-less[3])) {
					return
				}
			}
		}
		for tile := range simplerTiles(*r.Tile) {
			candidates := []Request{selectOf(tile, dim, begin, end, step), selectOf(tile, dim-1, begin, end, step)}
			for d, size := range tile.Sizes() {
				if d == dim || d == dim-1 || tile.Len() <= 16 {
					candidates = append(candidates, selectOf(tile, d, min(begin, size-1), min(end, size), step),
						selectOf(tile, d, min(begin, size-1), size+1, step), selectOf(tile, d, min(begin, 1), size, min(step, 2)))
				}
			}
			for _, candidate := range candidates {
				if !yield(candidate) {
					return
				}
			}
		}
	}
}
