package program

import "github.com/tilecheck/tilecheck/model"

// Naming gives messages the terms of the file that a program was translated from, where its threads and chunks
// are not the file's own. [Detail.Name] does so for steps.
type Naming interface {
	// Thread names a thread within its rank, as in "thread block 2".
	Thread(rank model.Index, thread int) string
	// Slot names a chunk of any rank's buffer, and Input what a chunk of input holds in the first round.
	Slot(Slot) string
	Input(model.Element) string
	// Unordered says what the file lacks beside a step, which may be why the step is in a race, or returns "".
	Unordered(StepID) string
}
