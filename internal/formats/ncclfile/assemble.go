package ncclfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// assemble joins the files of one run.
func assemble(logs []*logFile) *job.Job {
	r := newReplay(logs)
	j := &job.Job{}
	if r.strays > 0 {
		j.Gaps = append(j.Gaps, words.Count(r.strays, "call")+" could not be placed, since the init of the communicator "+
			"was not logged; NCCL_DEBUG_SUBSYS must have INIT as well as COLL")
	}
	if len(r.communicators) == 0 {
		return j
	}
	communicators := slices.SortedFunc(maps.Values(r.communicators), func(a, b *communicator) int {
		return cmp.Or(b.size-a.size, a.age-b.age, strings.Compare(a.key, b.key))
	})
	if communicators[0].ambiguous {
		j.Gaps = append(j.Gaps, "two processes claim one rank of the largest communicator, as in the logs of several runs; check each by itself")
		return j
	}
	communicators[0].name = "world"
	devices := r.number(j, communicators[0])
	ambiguous := 0
	for _, c := range communicators {
		if c.ambiguous {
			ambiguous++
			continue
		}
		c.id = job.GroupID(len(j.Groups))
		j.Groups = append(j.Groups, c.group(len(j.Logs)))
		j.Channels = append(j.Channels, c.channels()...)
	}
	if ambiguous > 0 {
		j.Gaps = append(j.Gaps, "some communicators of equal size have no commId and cannot be told apart, so their calls are not judged")
	}
	signatures := job.Signatures{}
	for _, d := range devices {
		d.finish(signatures, communicators[0])
	}
	if !slices.ContainsFunc(devices, (*device).madeCalls) {
		j.Remarks = append(j.Remarks, "calls are logged only with NCCL_DEBUG_SUBSYS=INIT,COLL")
	}
	return j
}

// number gives each device its rank in the world, and its log to the job. It returns the devices.
func (r *replay) number(j *job.Job, world *communicator) []*device {
	j.Logs = make([]*job.Log, world.size)
	for index, s := range world.seats {
		s.device.rank = model.Rank(index)
		j.Logs[index] = s.device.log
	}
	devices := slices.SortedFunc(maps.Values(r.devices), func(a, b *device) int {
		return cmp.Or(strings.Compare(a.host, b.host), a.pid-b.pid, a.number-b.number)
	})
	for _, d := range devices {
		if d.rank == job.NoRank {
			d.rank = model.Rank(len(j.Logs))
			j.Logs = append(j.Logs, d.log)
		}
	}
	if outside := len(j.Logs) - world.size; outside > 0 {
		j.Remarks = append(j.Remarks, fmt.Sprintf("ranks from %d on are devices outside the largest communicator, by host and pid", world.size))
	}
	return devices
}

func (c *communicator) group(worldSize int) job.Group {
	if c.size == worldSize {
		return job.Group{Name: c.name, Members: job.World(worldSize)}
	}
	group := job.Group{Name: c.name, Open: len(c.seats) < c.size}
	for _, s := range c.seats {
		group.Members = append(group.Members, s.device.rank)
	}
	slices.Sort(group.Members)
	group.Members = slices.Compact(group.Members)
	return group
}

func (c *communicator) channels() (channels []job.Channel) {
	ranks := map[model.Index]model.Rank{}
	byNumber := map[int]*job.Channel{}
	channel := func(number int) *job.Channel {
		if byNumber[number] == nil {
			byNumber[number] = &job.Channel{Group: c.id, Number: number, Size: c.size, Ranks: ranks,
				Ring: map[model.Index]job.RingLinks{}, Tree: map[model.Index]job.TreeLinks{}}
		}
		return byNumber[number]
	}
	for index, s := range c.seats {
		ranks[index] = s.device.rank
		for _, shape := range s.shapes {
			for number, order := range shape.order {
				channel(number).Order = order
			}
			for number, links := range shape.ring {
				channel(number).Ring[index] = links
			}
			for number, links := range shape.tree {
				channel(number).Tree[index] = links
			}
		}
	}
	for _, number := range slices.Sorted(maps.Keys(byNumber)) {
		channels = append(channels, *byNumber[number])
	}
	return channels
}

func (d *device) madeCalls() bool {
	return slices.ContainsFunc(d.seats, func(s *seat) bool { return s.used })
}

// finish puts a device's calls in the job's terms: its groups, and peers as ranks of the world.
func (d *device) finish(signatures job.Signatures, world *communicator) {
	d.log.Closed = slices.ContainsFunc(d.seats, func(s *seat) bool { return s.ended }) &&
		!slices.ContainsFunc(d.seats, func(s *seat) bool { return s.used && !s.ended })
	d.log.Calls = slices.DeleteFunc(d.log.Calls, func(call job.Call) bool { return d.seats[call.Group].ambiguous })
	for i := range d.log.Calls {
		call := &d.log.Calls[i]
		s := d.seats[call.Group]
		call.Group = s.id
		if !call.Op.PointToPoint() {
			continue
		}
		signature := *call.Signature
		if peer := s.seats[model.Index(signature.Peer)]; peer != nil {
			signature.Peer = peer.device.rank
		} else if s.communicator != world || int(signature.Peer) >= world.size {
			signature.Peer = job.NoRank
		}
		call.Signature = signatures.Share(signature)
	}
}
