package catalogue

import (
	"context"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/mpi"
	"github.com/tilecheck/tilecheck/internal/conformance/library/torch"
	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model"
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

func (faultyLibrary) Library() library.Library   { return library.Library{Name: "faulty"} }
func (faultyLibrary) Finish(time.Duration) error { return nil }
func (faultyLibrary) Kill()                      {}

func (l faultyLibrary) Call(_ context.Context, calls []library.Call, _ time.Duration) (library.Return, error) {
	return l.fault(calls[0].Memories), nil
}

// zeroing clears all memory, and lets rank 0 return early.
func zeroing(memories []library.Memory) library.Return {
	var after [][]byte
	for _, m := range memories {
		after = append(after, make([]byte, len(m.Bytes)))
	}
	return library.Return{Memories: [][][]byte{after}, Early: []model.Rank{0}}
}

// backwards reduces one recording element of two ranks to rank 0, with rank 1's on the left.
func backwards(memories []library.Memory) library.Return {
	const width = 24
	word := func(rank int, side library.Side, memory []byte, lane int) []byte {
		return memory[memories[rank].Buffers[side].Regions[0].Start*width+8*lane:]
	}
	root := slices.Clone(memories[0].Bytes)
	for lane := range width / 8 {
		sum := binary.NativeEndian.Uint32(word(0, library.SendSide, root, lane)) +
			binary.NativeEndian.Uint32(word(1, library.SendSide, memories[1].Bytes, lane))
		binary.NativeEndian.PutUint64(word(0, library.ReceiveSide, root, lane), 2<<58|(2*9+1)<<32|uint64(sum))
	}
	return library.Return{Memories: [][][]byte{{root, memories[1].Bytes}}}
}

func callingFaulty(driver library.Driver, fields string, fault func([]library.Memory) library.Return) func(*testing.T) spec.Findings {
	return func(t *testing.T) spec.Findings {
		c := testkit.Must(driver.Describe().ParseCase(`{"tile": {"sizes": [2]}, ` + fields + "}"))
		return findingsIn(testkit.Must(library.Run(t.Context(), faultyLibrary{driver, fault}, library.Options{Case: &c})).Results)
	}
}

// plantInLibrary plants a fault against each law that all drivers have.
func plantInLibrary(driver library.Driver, gather, barrier string) {
	laws := driver.Describe().Laws
	gathering := `"count": 1, "call": "` + gather + `"`
	plant(callingFaulty(driver, gathering, func([]library.Memory) library.Return {
		return library.Return{Failure: &spec.Finding{Kind: library.KindAbort, Message: "it aborted"}}
	}), laws.Returns)
	plant(callingFaulty(driver, gathering, zeroing), laws.Result, laws.InBounds, laws.InputKept)
	plant(callingFaulty(driver, `"late": 1, "call": "`+barrier+`"`, zeroing), laws.Barrier)
}

func init() {
	anMPI := &mpi.Driver{Launcher: []string{"mpirun"}}
	plantInLibrary(anMPI, "MPI_Gather", "MPI_Barrier")
	plant(callingFaulty(anMPI, `"call": "MPI_Reduce", "count": 1, "non_commutative": true`, backwards), spec.MPIRankOrder)
	plantInLibrary(&torch.Driver{Interpreter: []string{"python3"}}, "gather", "barrier")
}
