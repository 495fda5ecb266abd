package mpi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
)

// order is one line of words for the driver. A list is its length and then its numbers.
//
//	COLLECTIVE TYPE OPERATOR VARIABLE VALUE mode large overlaps late root width bytes
//	communicator members, then: communicator topology list list
//	for each buffer: address count datatype lists counts offsets datatypes
//
// VARIABLE and VALUE force an algorithm, or are "-". The line "stop" ends the driver.
func (j *job) order(call library.Call, member int) []byte {
	c, m := call.Case, call.Memories[member]
	variable, value, _ := strings.Cut(cmp.Or(c.Algorithm, "-=-"), "=")
	line := []byte(strings.Join([]string{collectiveOf[c.Function.Name].name, typeName(c), operatorName(c), variable, value}, " "))
	add := func(numbers ...int) {
		for _, number := range numbers {
			line = strconv.AppendInt(append(line, ' '), int64(number), 10)
		}
	}
	addLists := func(lists ...[]int) {
		for _, list := range lists {
			add(len(list))
			add(list...)
		}
	}
	late := c.Late != nil && *c.Late == member
	add(int(c.Function.Mode), bit(isLarge(c.Function)), bit(c.Overlaps), bit(late), c.Root, c.ElementType().Width(), len(m.Bytes))
	members := c.Members()
	add(j.communicator(members, c.Algorithm, nil))
	addLists(members)
	kind, first, second := topologyLists(c.Topology, member)
	add(j.communicator(members, c.Algorithm, c.Topology), kind)
	addLists(first, second)
	for _, side := range []library.Side{library.SendSide, library.ReceiveSide} {
		a := argumentsOf(c, m, side)
		add(a.address, a.count, a.datatype, a.lists)
		addLists(a.counts, a.offsets, a.datatypes)
	}
	return append(line, '\n')
}

// communicator numbers the job's communicators. The driver makes each when it first meets its number.
// Open MPI reads a forced algorithm when a communicator is made, so each algorithm has its own.
func (j *job) communicator(members []int, algorithm string, topology *library.Topology) int {
	key := fmt.Sprint(members, algorithm, topology)
	if _, known := j.communicators[key]; !known {
		j.communicators[key] = len(j.communicators)
	}
	return j.communicators[key]
}
