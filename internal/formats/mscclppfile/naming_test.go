package mscclppfile

import (
	"testing"

	"github.com/tilecheck/tilecheck/model/program"
)

func TestChunksAreNamedAsThePlanNamesThem(t *testing.T) {
	n := naming{geometry: geometry{pieces: 2, private: 3, oddCopy: 4}, threads: [][]string{{"thread block 0"}}}
	for slot, want := range map[program.Slot]string{
		program.Output.At(3):  "output 1 part 2/2",
		program.Scratch.At(2): "registers",
		program.Scratch.At(3): "second scratch 0 part 1/2",
		program.Scratch.At(6): "second scratch 1 part 2/2",
		program.Scratch.At(7): "scratch 0 part 1/2",
	} {
		if got := n.Slot(slot); got != want {
			t.Errorf("%v is called %q, want %q", slot, got, want)
		}
	}
	if first, added := n.Thread(0, 0), n.Thread(0, 1); first != "thread block 0" || added != "kernel" {
		t.Errorf("the threads are called %q and %q", first, added)
	}
}
