package memory

// A Worker is the ended process that ran a command under [Supervise].
type Worker struct {
	PID int
	// ExitCode is as a shell gives it: 128 and the signal's number if one ended the process.
	ExitCode int
	// OutOfMemory is true if the kernel refused it memory. Then it has not said why it ended.
	OutOfMemory bool
}
