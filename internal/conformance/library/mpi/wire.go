package mpi

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/conformance/library"
)

// An order to the driver is one line of words:
//
//	FUNCTION nonblocking in-place recording root count size
//	members, send counts, send offsets, receive counts, receive offsets (size numbers each)
//	for each buffer: elements segments, then for each segment: length sum order scale
//
// The line "stop" ends the driver. Each reply is one line that starts with one of these words.
const (
	ready   = "ready"   // then the size of the world and the library's name
	calling = "calling" // the communicator exists, and the collective is about to be called
	saw     = "saw"     // then a sighting for each segment
	failed  = "error"   // then the library's words for the error code
	trouble = "trouble" // then why the driver itself cannot go on
)

func orderOf(c library.Case, m library.Memory) []byte {
	n, send, receive := c.Tile.Len(), m.Buffers[library.SendSide], m.Buffers[library.ReceiveSide]
	line := []byte(blockingName(c.Function))
	add := func(numbers ...int) {
		for _, number := range numbers {
			line = strconv.AppendUint(append(line, ' '), uint64(number), 10)
		}
	}
	count := c.Count // of the side that has a single block
	if c.Function.Row().Input.Blocks == collective.Own {
		count = send.Counts[0]
	} else if c.Function.Row().Output.Blocks == collective.Own {
		count = receive.Counts[0]
	}
	add(bit(c.Function.Nonblocking), bit(m.InPlace), bit(c.Recording), c.Root, count, n)
	for member := range c.Tile.All() {
		add(int(member))
	}
	for _, list := range [][]int{send.Counts, send.Offsets, receive.Counts, receive.Offsets} {
		add(slices.Concat(list, make([]int, n-len(list)))...)
	}
	for _, b := range m.Buffers {
		add(b.Segments[len(b.Segments)-1].Offset+2*library.GuardElements, len(b.Segments))
		for _, s := range b.Segments {
			add(s.Length, int(s.First.Sum), int(s.First.Order), int(s.First.Scale))
		}
	}
	return append(line, '\n')
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

var errGarbled = errors.New("the driver's reply is garbled")

func parseSightings(text string, m library.Memory) ([]library.Sighting, error) {
	const width = 8
	var numbers []uint64
	for word := range strings.FieldsSeq(text) {
		number, err := strconv.ParseUint(word, 10, 64)
		if err != nil {
			return nil, errGarbled
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != width*(len(m.Buffers[library.SendSide].Segments)+len(m.Buffers[library.ReceiveSide].Segments)) {
		return nil, errGarbled
	}
	var sightings []library.Sighting
	for n := range slices.Chunk(numbers, width) {
		sightings = append(sightings, library.Sighting{
			First:   library.Element{Sum: n[0], Order: n[1], Scale: n[2]},
			Step:    n[3],
			Steady:  int(n[4]),
			Another: library.Element{Sum: n[5], Order: n[6], Scale: n[7]},
		})
	}
	return sightings, nil
}
