package mpi

import (
	"errors"
	"slices"
	"strconv"
	"strings"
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

func (c Case) order(m memory) []byte {
	n, send, receive := c.Tile.Len(), m.buffers[sendSide], m.buffers[receiveSide]
	line := []byte(c.Function.function)
	add := func(numbers ...int) {
		for _, number := range numbers {
			line = strconv.AppendUint(append(line, ' '), uint64(number), 10)
		}
	}
	bit := map[bool]int{true: 1}
	count := c.Count // of the side that has a single block
	if c.Function.send == own {
		count = send.counts[0]
	} else if c.Function.receive == own {
		count = receive.counts[0]
	}
	add(bit[c.Function.nonblocking], bit[m.inPlace], bit[c.Recording], c.Root, count, n)
	for member := range c.Tile.All() {
		add(int(member))
	}
	for _, list := range [][]int{send.counts, send.offsets, receive.counts, receive.offsets} {
		add(slices.Concat(list, make([]int, n-len(list)))...)
	}
	for _, b := range m.buffers {
		add(b.segments[len(b.segments)-1].offset+2*guardElements, len(b.segments))
		for _, s := range b.segments {
			add(s.length, int(s.first.sum), int(s.first.order), int(s.first.scale))
		}
	}
	return append(line, '\n')
}

// sighting is what a segment held after the call: steady elements whose sums grow by step from the
// first's, and then, unless that is all of them, another.
type sighting struct {
	first   element
	step    uint64
	steady  int
	another element
}

var errGarbled = errors.New("the driver's reply is garbled")

func parseSightings(text string, m memory) ([]sighting, error) {
	const width = 8
	var numbers []uint64
	for word := range strings.FieldsSeq(text) {
		number, err := strconv.ParseUint(word, 10, 64)
		if err != nil {
			return nil, errGarbled
		}
		numbers = append(numbers, number)
	}
	if len(numbers) != width*(len(m.buffers[sendSide].segments)+len(m.buffers[receiveSide].segments)) {
		return nil, errGarbled
	}
	var sightings []sighting
	for n := range slices.Chunk(numbers, width) {
		sightings = append(sightings, sighting{element{n[0], n[1], n[2]}, n[3], int(n[4]), element{n[5], n[6], n[7]}})
	}
	return sightings, nil
}

// firstDifference compares a sighting with length elements whose sums grow by step from first's.
func (s sighting) firstDifference(first element, step uint64, length int) (at int, got element, differs bool) {
	switch {
	case s.first != first:
		return 0, s.first, true
	case s.steady > 1 && s.step != step:
		return 1, s.first.plus(int(s.step)), true
	}
	return s.steady, s.another, s.steady < length
}
