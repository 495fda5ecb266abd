package model

// Arguments is what one member passes to one call, right or wrong. Where a [Call] is what all agree on,
// these are compared with one another to learn whether they do.
type Arguments struct {
	Op Op
	// Members is the group that the call is made on.
	Members Members
	// Group is the group's name, which tells it from another of the same members. It may be empty.
	Group string
	Root  Rank
	// Peer is the other end of an [OpSend] or an [OpReceive].
	Peer Rank
	// NonBlocking is true if the member goes on to its next call without waiting for this one.
	NonBlocking bool
	// Send and Receive describe the two buffers. One that the collective ignores at this member is
	// not looked at.
	Send, Receive Side
	// IndexBits is the width of the signed integer that holds totals and offsets. Zero means 64.
	IndexBits int
}

// The operations that [Arguments] may name besides the collectives. A send that blocks waits for its receive.
const (
	OpBarrier Op = "barrier"
	OpSend    Op = "send"
	OpReceive Op = "receive"
)

// Side describes a buffer as a member passes it.
type Side struct {
	// Count is the elements in each block, unless Counts gives one number for each member.
	Count  int64
	Counts []int64
	// Offsets, if set, says where each member's block starts. Otherwise blocks are packed.
	Offsets []int64
	Type    ElementType
}

// ElementType says how an element is stored. A field that is zero is not stated, and agrees with any.
type ElementType struct {
	Name string
	// Width is in bytes.
	Width int
	// Order is "little" or "big".
	Order string
}
