package catalogue

import (
	"io"
	"maps"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance"
	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/sweep"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/tiling"
	"github.com/tilecheck/tilecheck/spec"
)

const routeOfThree = `{"type": "route", "tile": {"sizes": [3]}, "tiling": "block"}`

// conforming asks one request of the reference implementation, whose answers go through a fault.
func conforming(options conformance.Options, request string, fault func(conformance.Answer) (conformance.Answer, error),
) func(*testing.T) spec.Findings {
	return func(t *testing.T) spec.Findings {
		peer := conformance.Handler(func(r conformance.Request) (conformance.Answer, error) {
			answer, err := conformance.Model(r)
			if err != nil || r.Type == "hello" {
				return answer, err
			}
			return fault(answer)
		})
		options.Case = new(testkit.Must(conformance.ParseRequest(request)))
		return findingsIn(testkit.Must(conformance.Run(t.Context(), peer, options)).Results)
	}
}

func answering(answer conformance.Answer) func(conformance.Answer) (conformance.Answer, error) {
	return func(conformance.Answer) (conformance.Answer, error) { return maps.Clone(answer), nil }
}

func blockSchedule(sizes ...int) model.Schedule {
	return testkit.Must(tiling.Plan{Tile: testkit.Must(model.RowMajor(sizes...)), Tiling: tiling.Block{}}.Schedule())
}

func init() {
	var usual conformance.Options
	plant(conforming(usual, routeOfThree, func(conformance.Answer) (conformance.Answer, error) { panic("no route") }),
		spec.ConformNoCrash)
	plant(conforming(usual, routeOfThree, answering(conformance.Answer{"steps": "none"})), spec.ConformWellFormed)
	plant(conforming(usual, routeOfThree, func(conformance.Answer) (conformance.Answer, error) { return nil, io.EOF }),
		spec.ConformAccepts)
	plant(conforming(conformance.Options{Timeout: time.Millisecond}, routeOfThree,
		func(right conformance.Answer) (conformance.Answer, error) {
			time.Sleep(time.Second)
			return right, nil
		}), spec.ConformTimely)
	plant(conforming(conformance.Options{Level: conformance.Tree}, `{"type": "route", "tile": {"sizes": [4]}, "tiling": "bisection"}`,
		answering(conformance.Answer{"ingress": 0, "steps": [][2]int{{0, 2}, {0, 3}, {2, 1}}})), spec.ConformSameTree)
	plant(conforming(conformance.Options{Level: conformance.Exact}, routeOfThree,
		answering(conformance.Answer{"ingress": 0, "steps": [][2]int{{0, 2}, {0, 1}}})), spec.ConformExact)
	plant(conforming(usual, `{"type": "run", "op": "reduce", "tile": {"sizes": [2]}, "inputs": [[0, "a"], [1, "b"]]}`,
		answering(conformance.Answer{"result": "a"})), spec.ConformCollective)

	plant(func(*testing.T) spec.Findings { return conformance.Limits{Depth: 1}.Check(blockSchedule(2, 2)) }, spec.ConformMaxDepth)
	plant(func(*testing.T) spec.Findings { return conformance.Limits{FanOut: 1}.Check(blockSchedule(3)) }, spec.ConformMaxFanOut)

	var asked atomic.Int64
	plant(conforming(conformance.Options{ShrinkCase: true}, routeOfThree, func(right conformance.Answer) (conformance.Answer, error) {
		if asked.Add(1) == 1 {
			return nil, io.EOF
		}
		return right, nil
	}), spec.ConformRepeatable)

	plant(func(t *testing.T) spec.Findings {
		entry := `{"law": "conform/accepts", "class": "route", "request": ` + routeOfThree + `}`
		options := conformance.Options{Known: testkit.Must(conformance.ReadKnownFailures(files.Source{Text: []byte(entry)}))}
		options.Shard = sweep.Shard{Count: 1 << 10}
		return findingsIn(testkit.Must(conformance.Run(t.Context(), conformance.Handler(conformance.Model), options)).Results)
	}, spec.ConformKnownFailures)
}
