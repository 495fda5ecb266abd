// Package torch is the driver for torch.distributed. It starts the user's interpreter once, on an embedded
// worker that imports PyTorch and then forks the ranks of each job.
package torch

import (
	"context"
	_ "embed" // for the worker
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tilecheck/tilecheck/internal/child"
	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/spec"
)

//go:embed worker/worker.py
var workerSource []byte

// The defaults of [Driver].
const (
	DefaultBackend = "gloo"
	DefaultDevice  = "cpu"
)

// Driver is the driver of one installation of PyTorch. Close it after use.
type Driver struct {
	// Interpreter is the command to which the worker's path is appended.
	Interpreter     []string
	Backend, Device string
	// Imports lists modules, or paths of Python files, that each rank loads first.
	Imports []string

	// folder holds the worker and a folder for each job, from the first launch on.
	folder string
	server *child.Process
	jobs   int
}

// Describe gives the functions and the laws of torch.distributed.
func (d *Driver) Describe() library.Description {
	flags := []string{"--torch"}
	if d.Backend != DefaultBackend {
		flags = append(flags, "--backend", d.Backend)
	}
	if d.Device != DefaultDevice {
		flags = append(flags, "--device", d.Device)
	}
	for _, module := range d.Imports {
		flags = append(flags, "--import", module)
	}
	return library.Description{
		Laws: library.Laws{
			Returns: spec.TorchReturns, Result: spec.TorchResult, InBounds: spec.TorchInBounds,
			InputKept: spec.TorchInputKept, Barrier: spec.TorchBarrier,
		},
		Functions:    allFunctions(),
		Types:        types,
		Views:        views,
		Lengths:      lengths(),
		LargestBytes: 4 << 20,
		SortedGroups: true,
		Flags:        flags,
		CaseFlag:     "--torch-case",
		Command:      d.Interpreter,
		Reproduce:    d.reproduce,
		Recognise:    knownFaultNote,
	}
}

// settings is what the worker is told of a job.
type settings struct {
	Ranks   int      `json:"ranks"`
	Backend string   `json:"backend"`
	Device  string   `json:"device"`
	Imports []string `json:"imports"`
}

// Launch has the worker fork a job. It starts the worker the first time.
func (d *Driver) Launch(ctx context.Context, ranks int, limit time.Duration) (library.Job, error) {
	if d.server == nil {
		if err := d.startServer(ctx); err != nil {
			return nil, err
		}
	}
	d.jobs++
	j := &job{driver: d, folder: filepath.Join(d.folder, fmt.Sprint("job.", d.jobs)), size: ranks}
	text, _ := json.Marshal(settings{ranks, d.Backend, d.Device, append([]string{}, d.Imports...)}) // it is all text and numbers
	if err := j.start(ctx, text, limit); err != nil {
		j.Kill()
		return nil, err
	}
	return j, nil
}

func (d *Driver) startServer(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "tilecheck-torch-")
	if err != nil {
		return err
	}
	d.folder, err = filepath.Abs(folder)
	worker := filepath.Join(d.folder, "worker.py")
	if err := errors.Join(err, os.WriteFile(worker, workerSource, 0o600)); err != nil {
		return err
	}
	d.server, err = child.Start(ctx, exec.Command(d.Interpreter[0], slices.Concat(d.Interpreter[1:], []string{worker})...))
	return err
}

// Close ends the worker and removes its files.
func (d *Driver) Close() {
	if d.server != nil {
		d.server.Stop()
	}
	_ = os.RemoveAll(d.folder) // what is left is in the system's temporary folder
	d.folder, d.server = "", nil
}

// knownFaultNote returns "" for a failure that looks like no fault of a released PyTorch.
func knownFaultNote(name string, _ spec.Law, c library.Case) string {
	gapped := func(view library.View) bool { return !view.Dense() }
	if strings.HasSuffix(name, "gloo on cpu") && slices.ContainsFunc(slices.Concat(c.SendViews, c.ReceiveViews), gapped) {
		return "Gloo in PyTorch 2.10 is known to ignore a tensor's strides, as examples/torch/strided_views.py shows; " +
			"--view contiguous tests the rest"
	}
	return ""
}
