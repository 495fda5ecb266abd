package actors

// A queue stands for a list of events, so that a link's contents are one integer. Equal lists are one queue.
type queue int32

const emptyQueue queue = 0

type queueNode struct {
	head eventID
	rest queue
}

// queues numbers lists as they appear.
type queues struct {
	nodes   []queueNode
	numbers map[queueNode]queue
	// added remembers the results of add, for each queue. Few distinct events are ever added to one.
	added [][]addition
}

type addition struct {
	event  eventID
	sorted bool
	result queue
}

// additionsKept bounds the time of looking through the additions to one queue.
const additionsKept = 8

func newQueues() queues {
	return queues{nodes: make([]queueNode, 1), numbers: map[queueNode]queue{}, added: make([][]addition, 1)}
}

func (qs *queues) cons(head eventID, rest queue) queue {
	node := queueNode{head, rest}
	q, known := qs.numbers[node]
	if !known {
		q = queue(len(qs.nodes))
		qs.nodes = append(qs.nodes, node)
		qs.added = append(qs.added, nil)
		qs.numbers[node] = q
	}
	return q
}

// add puts an event at the end or, in a queue that is kept sorted to stand for a multiset, in its place.
func (qs *queues) add(q queue, event eventID, sorted bool) queue {
	for _, known := range qs.added[q] {
		if known.event == event && known.sorted == sorted {
			return known.result
		}
	}
	var result queue
	if node := qs.nodes[q]; q == emptyQueue || sorted && event <= node.head {
		result = qs.cons(event, q)
	} else {
		result = qs.cons(node.head, qs.add(node.rest, event, sorted))
	}
	if len(qs.added[q]) < additionsKept {
		qs.added[q] = append(qs.added[q], addition{event, sorted, result})
	}
	return result
}

// remove takes out the first copy of an event, which must be there.
func (qs *queues) remove(q queue, event eventID) queue {
	node := qs.nodes[q]
	if node.head == event {
		return node.rest
	}
	return qs.cons(node.head, qs.remove(node.rest, event))
}

func (qs *queues) has(q queue, event eventID) bool {
	for ; q != emptyQueue; q = qs.nodes[q].rest {
		if qs.nodes[q].head == event {
			return true
		}
	}
	return false
}
