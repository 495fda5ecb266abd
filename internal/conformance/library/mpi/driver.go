// Package mpi is the driver for MPI libraries. It compiles a small C program, launches it once, and has it
// make calls on sub-communicators.
package mpi

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/spec"
)

// Driver is the driver of one MPI library. Close it after use.
type Driver struct {
	// Launcher is the command to which "-n N PROGRAM" is appended.
	Launcher []string
	// Compiler is the library's C compiler and its flags. The default is mpicc.
	Compiler []string
	// Algorithms has Open MPI list its algorithms, and lets a case force one.
	Algorithms bool

	// folder holds the compiled program and the ranks' mailboxes, from the first launch on.
	folder, program string
}

// Describe gives the functions and the laws of MPI.
func (d *Driver) Describe() library.Description {
	flags := []string{"--mpi"}
	if len(d.Compiler) > 0 {
		flags = append(flags, "--mpicc", strings.Join(d.Compiler, " "))
	}
	if d.Algorithms {
		flags = append(flags, "--algorithms")
	}
	return library.Description{
		Laws: library.Laws{
			Returns: spec.MPIReturns, Result: spec.MPIResult, RankOrder: spec.MPIRankOrder,
			InBounds: spec.MPIInBounds, InputKept: spec.MPIInputKept, Barrier: spec.MPIBarrier,
		},
		Functions:    functions,
		Types:        types,
		Views:        views,
		LargestBytes: 1<<20 + 12,
		Algorithms:   true,
		Reproduce:    reproduce,
		Flags:        flags,
		CaseFlag:     "--mpi-case",
		Command:      d.Launcher,
		Recognise:    knownFaultNote,
	}
}

// Launch starts the C program, which it compiles the first time.
func (d *Driver) Launch(ctx context.Context, ranks int, limit time.Duration) (library.Job, error) {
	if d.program == "" {
		if err := d.build(ctx); err != nil {
			return nil, err
		}
	}
	program := []string{d.program}
	if d.Algorithms {
		program = append(program, "algorithms")
	}
	j, err := launch(ctx, d.Launcher, program, ranks, limit)
	if err != nil {
		return nil, err
	}
	if d.Algorithms && len(j.library.Algorithms) == 0 {
		j.Kill()
		return nil, fmt.Errorf("--algorithms needs Open MPI's tuned or libnbc component, and %s lists neither", j.library.Name)
	}
	return j, nil
}

func (d *Driver) build(ctx context.Context) (err error) {
	d.folder, err = os.MkdirTemp("", "tilecheck-mpi-")
	if err != nil {
		return err
	}
	folder, err := filepath.Abs(d.folder)
	if err != nil {
		return err
	}
	compiler := d.Compiler
	if len(compiler) == 0 {
		compiler = []string{"mpicc"}
	}
	d.program, err = compile(ctx, compiler, folder)
	return err
}

// Close removes the driver's files.
func (d *Driver) Close() {
	_ = os.RemoveAll(d.folder) // what is left is in the system's temporary folder
	d.folder, d.program = "", ""
}
