package search

// Network is the order in which messages may be taken.
type Network string

// The networks.
const (
	FIFO       Network = "fifo"
	Mailbox    Network = "mailbox"
	Unordered  Network = "unordered"
	Rendezvous Network = "rendezvous"
)
