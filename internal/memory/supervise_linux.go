package memory

import (
	"bytes"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"runtime"
	"strconv"
	"syscall"
)

// stderrVariable tells a worker which descriptor is the user's standard error. Its own descriptor 2, to
// which the runtime writes, is a pipe to the supervisor.
const stderrVariable = "TILECHECK_WORKER_STDERR"

// refusedMemory matches what the runtime says when a mapping fails, for the heap or for a thread's stack.
// Go 1.26's collector does not check the mapping for its queue of spans, and faults when it writes there.
const refusedMemory = `(?m)^(fatal error|runtime|runtime/cgo): .*` +
	`(out of memory|cannot allocate|failed to (allocate|reserve|create new OS thread)|pthread_create failed)` +
	`|^SIGSEGV: .*\n.* addr=0x0\n\n.*\nruntime\.\(\*spanQueue\)`

var supervised bool

// Supervised reports whether this process is a worker. A worker hears the terminal's Ctrl-C twice: once
// itself, and once from its supervisor.
func Supervised() bool { return supervised }

// Supervise runs the program again as a worker, if a ulimit bounds its memory, and waits for it. A Go
// program cannot recover from a refused allocation, so only another process can replace the dump with a
// message. It returns false where the caller is to do the work itself.
func Supervise() (Worker, bool) {
	if descriptor, err := strconv.Atoi(os.Getenv(stderrVariable)); err == nil {
		becomeWorker(descriptor)
		return Worker{}, false
	}
	if len(processLimits()) == 0 {
		return Worker{}, false
	}
	program, err := os.Executable()
	if err != nil {
		return Worker{}, false
	}
	stderr, err := syscall.Dup(syscall.Stderr) // the worker inherits it
	if err != nil {
		return Worker{}, false
	}
	defer syscall.Close(stderr)

	var dump bytes.Buffer
	cmd := &exec.Cmd{
		Path: program, Args: os.Args, Env: append(os.Environ(), stderrVariable+"="+strconv.Itoa(stderr)),
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: &dump,
		SysProcAttr: &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL},
	}
	runtime.LockOSThread() // Pdeathsig follows the thread that started the worker
	defer runtime.UnlockOSThread()
	if cmd.Start() != nil {
		return Worker{}, false
	}
	forwardSignals(cmd.Process)
	_ = cmd.Wait() // the state below says how it ended

	worker := Worker{PID: cmd.Process.Pid, ExitCode: cmd.ProcessState.ExitCode()}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		worker.ExitCode = 128 + int(status.Signal())
	}
	worker.OutOfMemory = worker.ExitCode != 0 && regexp.MustCompile(refusedMemory).Match(dump.Bytes())
	if !worker.OutOfMemory {
		_, _ = dump.WriteTo(os.Stderr)
	}
	return worker, true
}

// runtimeStderr keeps descriptor 2 from being closed by the collector.
var runtimeStderr = os.Stderr

func becomeWorker(stderr int) {
	supervised = true
	_ = os.Unsetenv(stderrVariable)
	syscall.CloseOnExec(stderr)
	os.Stderr = os.NewFile(uintptr(stderr), runtimeStderr.Name())
}

func forwardSignals(worker *os.Process) {
	signals := make(chan os.Signal, 4)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	go func() {
		for received := range signals {
			_ = worker.Signal(received) // it may have ended
		}
	}()
}
