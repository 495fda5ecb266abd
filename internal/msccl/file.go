package msccl

import (
	"math"
	"slices"

	"github.com/tilecheck/tilecheck/model/program"
)

// File is what an XML file says to the runtimes, apart from its steps.
type File struct {
	// Name is the path as the user gave it.
	Name string
	// Protocol is empty if the file names none that exists.
	Protocol Protocol
	// Chunks is nchunksperloop. The data is cut into that many chunks, each a whole number of bytes.
	Chunks int
	// MinBytes and MaxBytes bound the larger of input and output. MaxBytes is nil if the file has none.
	MinBytes int64
	MaxBytes *int64
	// Obstacles holds the first few reasons why a runtime cannot load the file as it is written.
	Obstacles map[*Runtime][]Obstacle
	// Surprises says where the runtimes load something other than the steps as they are written.
	Surprises []string
}

// An Obstacle is one reason why a runtime refuses a file, or misreads it.
type Obstacle struct {
	Line int
	Why  string
}

// Mode is a file in one of its modes, in place or out of place.
type Mode struct {
	*File
	// Written is the program that the steps seem to be. It is nil unless there are Surprises.
	Written *program.Program
}

// NoLimit is the end of a range of sizes that has none.
const NoLimit = math.MaxInt64

// MicrosoftMaxBytes is the maxBytes that microsoft/msccl gives a file without one.
const MicrosoftMaxBytes = 128 << 20

// chunkBytes returns the least and the most bytes in a chunk for which a runtime picks the file.
// If it never does, most is below least.
func (f *File) chunkBytes(runtime *Runtime) (least, most int64) {
	chunks := int64(f.Chunks)
	least = (max(f.MinBytes, 1)-1)/chunks + 1
	switch {
	case runtime == Microsoft && f.MaxBytes == nil:
		return least, (MicrosoftMaxBytes - 1) / chunks
	case runtime == Microsoft: // it leaves out maxBytes itself, and gives 0 no special meaning
		return least, (max(*f.MaxBytes, 1) - 1) / chunks
	case f.MaxBytes == nil || *f.MaxBytes <= 0:
		return least, NoLimit
	}
	return least, *f.MaxBytes / chunks
}

// Loads reports whether a runtime loads the file as it is written.
func (f *File) Loads(runtime *Runtime) bool { return len(f.Obstacles[runtime]) == 0 }

// Picks reports whether there is a size of data for which a runtime would use the file.
func (f *File) Picks(runtime *Runtime) bool {
	least, most := f.chunkBytes(runtime)
	return least <= most
}

// Runners returns the runtimes that load the file and would use it. If none does, it returns those that come closest.
func (f *File) Runners() []*Runtime {
	runners := Runtimes
	for _, such := range []func(*Runtime) bool{f.Loads, f.Picks} {
		kept := slices.DeleteFunc(slices.Clone(runners), func(runtime *Runtime) bool { return !such(runtime) })
		if len(kept) > 0 {
			runners = kept
		}
	}
	return runners
}

// A Band is a range of sizes in which a runtime cuts the steps into the same messages.
type Band struct {
	// From and To are the first and the last size in bytes. To may be [NoLimit].
	From, To int64
	// PerMessage is the most chunks in one message.
	PerMessage int
}

// Bands divides the file's range of sizes, smallest first, for steps that send at most widest chunks.
// The file must have a protocol. An empty range is taken to have no upper end.
func (f *File) Bands(runtime *Runtime, widest int) []Band {
	least, most := f.chunkBytes(runtime)
	if most < least {
		most = NoLimit
	}
	messageBytes := runtime.messageBytes[f.Protocol]
	var bands []Band
	for {
		perMessage := max(1, min(messageBytes/least, int64(widest), MaxCount))
		last := most
		if perMessage > 1 {
			last = min(most, messageBytes/perMessage)
		}
		bands = append(bands, Band{From: f.size(least), To: f.size(last), PerMessage: int(perMessage)})
		if last == most {
			return bands
		}
		least = last + 1
	}
}

func (f *File) size(chunkBytes int64) int64 {
	if chunkBytes > NoLimit/int64(f.Chunks) {
		return NoLimit
	}
	return chunkBytes * int64(f.Chunks)
}
