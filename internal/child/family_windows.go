package child

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A family is a job object, which the program's descendants join and which kills them all when it is closed.
type family struct{ job windows.Handle }

func startFamily(cmd *exec.Cmd) (*family, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	f := &family{job}
	if err := cmd.Start(); err != nil {
		f.kill()
		return nil, err
	}
	if err := f.adopt(cmd.Process.Pid); err != nil {
		// The program has exited already, or cannot be supervised. Either way it must not run on.
		_ = cmd.Process.Kill()
	}
	return f, nil
}

func (f *family) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(f.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	return windows.AssignProcessToJobObject(f.job, process)
}

// Windows has no gentler way to ask.
func (f *family) askToEnd() { _ = windows.TerminateJobObject(f.job, 1) }

func (f *family) kill() { _ = windows.CloseHandle(f.job) }
