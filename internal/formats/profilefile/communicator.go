package profilefile

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// communicator is a block of a profile: a "D" line, and the tallies of the calls on that communicator.
type communicator struct {
	name string
	size int
	// likeWorld is true if its processes are 0, 1, 2 and so on.
	likeWorld bool
	// rank is the writer's rank in the world, or -1 if no line has given it.
	rank    model.Rank
	tallies []model.Tally
}

var tallyKinds = map[string]model.Op{"O2A": model.Broadcast, "A2O": model.Reduce, "A2A": model.AllReduce}

// newCommunicator reads the fields after "D". A name may hold spaces, or be empty.
func newCommunicator(fields []string) communicator {
	at := slices.Index(fields, "procs:")
	if at < 0 {
		return communicator{rank: -1}
	}
	processes := strings.Split(strings.Join(fields[at+1:], ""), ",")
	c := communicator{name: strings.Join(fields[:at], " "), size: len(processes), likeWorld: true, rank: -1}
	for i, process := range processes {
		c.likeWorld = c.likeWorld && process == strconv.Itoa(i)
	}
	return c
}

// readTally reads a line such as "O2A 2 640 bytes 1 msgs sent". Of one that is cut short it takes the rank.
func (c *communicator) readTally(fields []string) (err error) {
	c.rank, err = files.ParseCell(fields[1])
	if err != nil || len(fields) < 6 || fields[3] != "bytes" {
		return err
	}
	bytes, errBytes := files.ParseCell(fields[2])
	calls, errCalls := files.ParseCell(fields[4])
	c.tallies = append(c.tallies, model.Tally{Rank: c.rank, Op: tallyKinds[fields[0]], Calls: int(calls), Bytes: int(bytes)})
	return errors.Join(errBytes, errCalls)
}

// findWorld picks MPI_COMM_WORLD by its name or, since a program may rename it, as the largest that is
// like it. Calls on its duplicates count as its own.
func (p *profile) findWorld() {
	for _, c := range p.communicators {
		named := c.name == "MPI_COMM_WORLD"
		if named || c.likeWorld && c.name != "MPI_COMM_SELF" && c.size > p.world {
			p.world = c.size
			p.rank = c.rank
		}
		if named {
			break
		}
	}
	for _, c := range p.communicators {
		if c.size != p.world || !c.likeWorld {
			continue
		}
		for _, tally := range c.tallies {
			at := slices.IndexFunc(p.tallies, func(other model.Tally) bool { return other.Op == tally.Op })
			if at < 0 {
				p.tallies = append(p.tallies, tally)
				continue
			}
			p.tallies[at].Calls += tally.Calls
			p.tallies[at].Bytes += tally.Bytes
		}
	}
}
