package linearizability

import (
	"encoding/binary"
	"hash/maphash"

	"github.com/anishathalye/porcupine"

	"github.com/tilecheck/tilecheck/internal/ledger"
)

// searchBudget is about how many bytes the searches of one trace may fill. It is not a time, so that
// a verdict does not depend on the machine.
const searchBudget = 64 << 20

// stepCost is about what porcupine keeps for a step, apart from the queue and a bit for each operation.
const stepCost = 64

// search lets porcupine try every order of a link's operations on a plain queue of sends.
func (c *checker) search(transfers []transfer) porcupine.CheckResult {
	var ops []porcupine.Operation
	for _, t := range transfers {
		for _, op := range []operation{t.send, t.receive} {
			ops = append(ops, porcupine.Operation{Input: op, Call: op.begin, Return: op.end})
		}
	}
	const width = 8 // of a send in the queue
	seed := maphash.MakeSeed()
	result := porcupine.CheckOperationsTimeout(porcupine.Model{
		Init: func() any { return "" },
		Hash: func(state any) uint64 { return maphash.String(seed, state.(string)) },
		Step: func(state, input, _ any) (bool, any) {
			queue, op := state.(string), input.(operation)
			c.budget -= stepCost + len(queue) + len(ops)/8
			switch {
			case c.budget < 0:
				return false, nil
			case op.role == giving:
				return true, queue + string(binary.BigEndian.AppendUint64(nil, uint64(op.event)))
			case queue == "":
				return false, nil
			}
			return c.Fits(ledger.Ref(binary.BigEndian.Uint64([]byte(queue[:width]))), op.event), queue[width:]
		},
	}, ops, 0)
	if result != porcupine.Ok && c.budget < 0 {
		return porcupine.Unknown
	}
	return result
}
