package catalogue

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mpi"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// faultyLibrary stands in for a driver's ranks. Its calls end as its fault says.
type faultyLibrary struct {
	library.Driver
	fault func([]library.Memory) library.Return
}

func (l faultyLibrary) Launch(context.Context, int, time.Duration) (library.Job, error) {
	return l, nil
}

func (faultyLibrary) Library() string            { return "faulty" }
func (faultyLibrary) Finish(time.Duration) error { return nil }
func (faultyLibrary) Kill()                      {}

func (l faultyLibrary) Call(_ context.Context, _ library.Case, memories []library.Memory, _ time.Duration,
) (library.Return, error) {
	return l.fault(memories), nil
}

// filling is a library that leaves each segment of every buffer starting with one element.
func filling(first func([]library.Memory) library.Element) func([]library.Memory) library.Return {
	return func(memories []library.Memory) (returned library.Return) {
		for _, m := range memories {
			segments := len(m.Buffers[library.SendSide].Segments) + len(m.Buffers[library.ReceiveSide].Segments)
			sighting := library.Sighting{First: first(memories), Steady: 1}
			returned.Sightings = append(returned.Sightings, slices.Repeat([]library.Sighting{sighting}, segments))
		}
		return returned
	}
}

// plantInLibrary plants a fault against each law of a driver. AllReduce names its all-reduce.
func plantInLibrary(driver library.Driver, allReduce string) {
	about := driver.Describe()
	calling := func(fault func([]library.Memory) library.Return) func(*testing.T) spec.Findings {
		return func(t *testing.T) spec.Findings {
			text := `{"call": "` + allReduce + `", "tile": {"sizes": [2]}, "count": 1, "non_commutative": true}`
			options := library.Options{Case: new(testkit.Must(library.ParseCase(text, about.Functions)))}
			return findingsIn(testkit.Must(library.Run(t.Context(), faultyLibrary{driver, fault}, options)).Results)
		}
	}
	plant(calling(func([]library.Memory) library.Return {
		return library.Return{Failure: &spec.Finding{Kind: library.KindAbort, Message: "it aborted"}}
	}), about.Laws.Returns)
	plant(calling(filling(func([]library.Memory) library.Element { return library.Element{} })),
		about.Laws.Result, about.Laws.InBounds, about.Laws.InputKept)
	plant(calling(filling(func(memories []library.Memory) library.Element {
		left := memories[1].Buffers[library.SendSide].Segments[1].First
		right := memories[0].Buffers[library.SendSide].Segments[1].First
		return library.Element{Sum: left.Sum + right.Sum, Order: left.Order*right.Scale + right.Order, Scale: left.Scale * right.Scale}
	})), about.Laws.RankOrder)
}

func init() { plantInLibrary(&mpi.Driver{Launcher: []string{"mpirun"}}, "MPI_Allreduce") }
