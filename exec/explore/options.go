package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/exec/explore/internal/search"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

// Network says in what order messages may be taken.
type Network string

// The networks. Empty means FIFO.
const (
	// FIFO keeps the order of the messages from one rank to another.
	FIFO Network = "fifo"
	// Mailbox keeps the order of all messages to one rank.
	Mailbox Network = "mailbox"
	// Unordered keeps no order.
	Unordered Network = "unordered"
	// Rendezvous holds no message: a send ends when it is received.
	Rendezvous Network = "rendezvous"
)

// Networks lists the networks.
func Networks() []Network { return []Network{FIFO, Mailbox, Unordered, Rendezvous} }

// Reduction is a way to visit fewer states without missing a violation.
type Reduction string

// The reductions. The manual has the argument for each.
const (
	PartialOrder Reduction = "partial-order"
	Merge        Reduction = "merge"
	Fold         Reduction = "fold"
	OneRun       Reduction = "one-run"
	Relax        Reduction = "relax"
)

// Reductions lists the reductions.
func Reductions() []Reduction { return []Reduction{PartialOrder, Merge, Fold, OneRun, Relax} }

// maxFaults keeps every count of faults far from overflow.
const maxFaults = 1000

// Options is what a model runs on, and how to search it. The zero value is unbounded FIFO links,
// a float operator, no faults, and every reduction.
type Options struct {
	Network Network
	// Buffer, if above 0, is how many messages one rank may have on their way to another, per channel.
	Buffer   int
	Operator spec.Operator
	// These are the most faults of each kind in one run. Only the reliable protocol has timeouts.
	Crashes, Drops, Duplicates, EarlyTimeouts int

	// Laws picks the laws to check.
	Laws spec.Filter
	// Off lists the reductions not to use.
	Off []Reduction
	// Memory, if above 0, is how many bytes the whole process may hold before the search gives up.
	Memory int64
	// Progress, if set, is told the number of states now and then.
	Progress func(states int64)
}

func (o Options) validate() error {
	switch faults := o.faults(); {
	case !slices.Contains(Networks(), o.network()):
		return fmt.Errorf("%.40q is not a network; they are %s", o.Network, words.List(Networks(), 0))
	case o.Buffer < 0 || o.Memory < 0:
		return errors.New("the buffer or the memory is negative")
	case o.Buffer > 0 && o.Network == Rendezvous:
		return errors.New("a rendezvous has no buffer")
	case o.Operator > spec.Ordered:
		return errors.New("there is no such operator")
	case slices.Min(faults[:]) < 0 || slices.Max(faults[:]) > maxFaults:
		return fmt.Errorf("a number of faults is not between 0 and the limit of %d", maxFaults)
	}
	return among(o.Off, Reductions(), "reduction")
}

func among[T ~string](given, known []T, noun string) error {
	for _, name := range given {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%.40q is not a %s; they are %s", name, noun, words.List(known, 0))
		}
	}
	return nil
}

func (o Options) network() Network { return cmp.Or(o.Network, FIFO) }

func (o Options) uses(reduction Reduction) bool { return !slices.Contains(o.Off, reduction) }

func (o Options) unreduced() Options {
	o.Off = Reductions()
	return o
}

func (o Options) faults() search.Budget {
	return search.Budget{
		search.Crash: o.Crashes, search.Drop: o.Drops, search.Duplicate: o.Duplicates, search.EarlyTimeout: o.EarlyTimeouts,
	}
}

func (o Options) hasFaults() bool { return o.faults() != search.Budget{} }

// bound names the network and the faults.
func (o Options) bound() string {
	network := fmt.Sprintf("%s network, unbounded buffers", o.network())
	if o.Network == Rendezvous {
		network = "rendezvous network"
	} else if o.Buffer > 0 {
		network = fmt.Sprintf("%s network, %s a link", o.network(), words.Count(o.Buffer, "message"))
	}
	if !o.hasFaults() {
		return network + ", no faults"
	}
	faults := slices.DeleteFunc([]string{
		strings.Replace(words.Count(o.Crashes, "crash"), "crashs", "crashes", 1), words.Count(o.Drops, "drop"),
		words.Count(o.Duplicates, "duplicate"), words.Count(o.EarlyTimeouts, "early timeout"),
	}, func(count string) bool { return strings.HasPrefix(count, "0 ") })
	return network + ", at most " + words.List(faults, 0)
}

// buffer returns how many messages a link holds, or nil if there is no bound.
func (o Options) buffer() *int {
	if o.Buffer == 0 && o.Network != Rendezvous {
		return nil
	}
	return &o.Buffer
}
