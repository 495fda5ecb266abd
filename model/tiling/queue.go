package tiling

// chunkVisits is small enough to cost a small tile nothing much, and large enough to be rarely crossed.
const chunkVisits = 256

// visitQueue is first in, first out. It reuses the chunks that it has emptied and never copies, so
// its memory is that of the widest level of the tree.
type visitQueue struct {
	head, tail, free *visitChunk
	taken            int // from head
}

type visitChunk struct {
	visits []visit
	next   *visitChunk
}

// reset empties the queue and keeps its chunks.
func (q *visitQueue) reset() {
	if q.head == nil {
		q.head = &visitChunk{} // it grows by append, as most tiles are small
	} else if q.head != q.tail {
		q.tail.next, q.free = q.free, q.head.next
	}
	q.head.visits, q.head.next = q.head.visits[:0], nil
	q.tail, q.taken = q.head, 0
}

func (q *visitQueue) push(tile visit) {
	if len(q.tail.visits) == chunkVisits {
		q.extend()
	}
	q.tail.visits = append(q.tail.visits, tile)
}

func (q *visitQueue) extend() {
	chunk := q.free
	if chunk == nil {
		chunk = &visitChunk{visits: make([]visit, 0, chunkVisits)}
	}
	q.free, chunk.visits, chunk.next = chunk.next, chunk.visits[:0], nil
	q.tail.next, q.tail = chunk, chunk
}

func (q *visitQueue) pop() (visit, bool) {
	if q.taken == len(q.head.visits) {
		emptied := q.head
		if emptied.next == nil {
			return visit{}, false
		}
		q.head, q.taken = emptied.next, 0
		emptied.next, q.free = q.free, emptied
	}
	q.taken++
	return q.head.visits[q.taken-1], true
}
