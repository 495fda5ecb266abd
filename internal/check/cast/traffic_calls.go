package cast

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/model"
)

// setUpBytes is the size of the message with which Open MPI 4 sets up a segment of shared memory.
const setUpBytes = 4136

// tallyOf returns the kind of tally that a call of op adds to, and the profile's name for it.
func tallyOf(op model.Op) (model.Op, string) {
	switch {
	case !op.Rooted():
		return model.AllReduce, "A2A"
	case op.Inward():
		return model.Reduce, "A2O"
	}
	return model.Broadcast, "O2A"
}

// callDoubt says why the messages may not be those of one call with the claimed root, or returns "".
// A monitor sees only point-to-point messages, so their absence proves nothing, and their presence little,
// unless they carry what the call itself says that it moved. otherRoot is true if the tallies contradict
// the claimed root outright.
func callDoubt(t model.Traffic) (why string, otherRoot bool) {
	if t.Tallies == nil || t.Members.Len() == 1 {
		return "", false
	}
	kind, name := tallyOf(t.Op)
	var own model.Tally
	var callers []model.Rank
	for _, tally := range t.Tallies {
		if tally.Op != kind || tally.Calls == 0 {
			continue
		}
		callers = append(callers, tally.Rank)
		if tally.Rank == t.Root {
			own = tally
		}
	}
	switch {
	case len(callers) == 0:
		return fmt.Sprintf("the %s lines record no %s: it was not called, or it was of no data and sent nothing", name, t.Op), false
	case t.Op.Rooted() && own.Calls == 0:
		return fmt.Sprintf("the %s lines show that the root was rank %d, not rank %d", name, callers[0], t.Root), true
	case own.Calls != 1 || t.Op.Rooted() && len(callers) > 1:
		return fmt.Sprintf("the %s lines record other than one call, and the messages of all are added up", name), false
	}
	return payloadDoubt(t, own.Bytes), false
}

// payloadDoubt compares the library's messages with the bytes that the root exchanged with all the others.
func payloadDoubt(t model.Traffic, total int) string {
	const unseen = ": the data may have moved in pieces, or through shared memory, which a profile does not record"
	flows := slices.DeleteFunc(slices.Clone(t.Flows), func(flow model.Flow) bool { return flow.Application })
	payload := total / (t.Members.Len() - 1)
	if len(flows) == 0 {
		return "the library sent no message" + unseen
	}
	atRoot := 0
	for _, flow := range flows {
		if flow.From == t.Root || flow.To == t.Root {
			atRoot += flow.Bytes
		}
	}
	for _, flow := range flows {
		fits := flow.Bytes == payload
		if t.Op.Blocked() { // a step carries the blocks of a subtree, and the blocks may be uneven
			fits = atRoot == total || payload > 0 && flow.Bytes%payload == 0
		}
		if !fits {
			return fmt.Sprintf("%v carried %d bytes, but the call is of %d for each rank%s", flow.Step, flow.Bytes, payload, unseen)
		}
	}
	if !slices.ContainsFunc(flows, func(flow model.Flow) bool { return flow.From != 0 || flow.Bytes != setUpBytes }) {
		return "the only messages are of the size that sets up shared memory" + unseen
	}
	return ""
}
