package ncclfile

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// process is a host, without what was glued to its name, and a pid.
type process struct {
	host string
	pid  int
}

// A device is one GPU of one process, and so one rank.
type device struct {
	process
	number int
	rank   model.Rank
	// log's calls have the position of their seat in seats as their group, until the groups are known.
	log   *job.Log
	seats []*seat
	// made counts the communicators that it has begun, by what their lines have in common.
	made map[string]int
}

// A communicator is a group.
type communicator struct {
	key  string
	name string
	size int
	// age is how many communicators its first device had begun before it.
	age   int
	seats map[model.Index]*seat
	// ambiguous is true if two devices claim one index, so that it is really several that cannot be told apart.
	ambiguous bool
	id        job.GroupID
}

// A seat is one device's part in a communicator.
type seat struct {
	*communicator
	device *device
	index  model.Index
	// local is its position in the device's seats, and initAt is that of its init in the device's calls.
	local       job.GroupID
	initAt      int
	collectives int64
	used, ended bool
	shapes      []*shapeRecord
}

type handle struct {
	process
	comm pointer
}

type threadKey struct {
	process
	tid, device int
}

type deviceKey struct {
	process
	number int
}

// replay follows the records of a run in order.
type replay struct {
	processes     map[*thread]process
	devices       map[deviceKey]*device
	communicators map[string]*communicator
	live          map[handle]*seat
	// initialising has the seat whose init each thread has started. Early holds the shapes that a thread printed
	// without one, which belong to the next that it completes.
	initialising map[threadKey]*seat
	early        map[threadKey][]*shapeRecord
	// strays counts the calls on communicators whose init was not logged.
	strays int
}

func newReplay(logs []*logFile) *replay {
	r := &replay{processes: processesOf(logs), devices: map[deviceKey]*device{}, communicators: map[string]*communicator{},
		live: map[handle]*seat{}, initialising: map[threadKey]*seat{}, early: map[threadKey][]*shapeRecord{}}
	for _, log := range logs {
		for _, rec := range log.records {
			who := threadKey{r.processes[rec.thread], rec.tid, rec.device}
			switch {
			case rec.init != nil:
				r.stage(log, who, rec)
			case rec.call != nil:
				r.call(who, rec)
			case r.initialising[who] != nil:
				r.initialising[who].shapes = append(r.initialising[who].shapes, rec.shape)
			default:
				r.early[who] = append(r.early[who], rec.shape)
			}
		}
		if log.damage == "" {
			continue
		}
		for _, d := range r.devices {
			if d.log.File == log.name {
				d.log.Damage = log.damage
			}
		}
	}
	return r
}

// processesOf strips what was glued to host names: a host is the shortest end of its name that was seen with its pid.
func processesOf(logs []*logFile) map[*thread]process {
	seen := map[process]bool{}
	for _, log := range logs {
		for who := range log.threads {
			seen[process{who.host, who.pid}] = true
		}
	}
	processes := map[*thread]process{}
	for _, log := range logs {
		for _, who := range log.threads {
			start := max(len(who.host)-1, 0)
			for !seen[process{who.host[start:], who.pid}] {
				start--
			}
			processes[who] = process{who.host[start:], who.pid}
		}
	}
	return processes
}

func (r *replay) stage(log *logFile, who threadKey, rec record) {
	at := handle{who.process, rec.init.comm}
	s := r.live[at]
	if rec.init.stage == destroyed || rec.init.stage == aborted {
		if s != nil {
			s.ended = rec.init.stage == destroyed
			delete(r.live, at)
		}
		return
	}
	if s == nil || s.device.log.Calls[s.initAt].State == job.Finished {
		s = r.begin(log, who.process, rec)
		r.live[at] = s
	}
	if rec.init.stage == initStart {
		r.initialising[who] = s
	} else {
		s.device.log.Calls[s.initAt].State = job.Finished
		s.shapes = append(s.shapes, r.early[who]...)
		delete(r.initialising, who)
	}
	delete(r.early, who)
}

var initSignature = job.Bare(job.Init)

// begin seats a device in a communicator. Lines that say the same are of one communicator if each is the nth such
// of its device.
func (r *replay) begin(log *logFile, p process, rec record) *seat {
	line := rec.init
	d := r.devices[deviceKey{p, line.device}]
	if d == nil {
		d = &device{process: p, number: line.device, rank: job.NoRank, log: &job.Log{File: log.name}, made: map[string]int{}}
		r.devices[deviceKey{p, line.device}] = d
	}
	key := fmt.Sprint(line.id, " ", line.size, " ", line.split)
	name := cmp.Or(line.id, fmt.Sprintf("%d of %s", len(d.seats), words.Count(line.size, "rank")))
	if parent := r.live[handle{p, line.parent}]; parent != nil {
		key = fmt.Sprintf("%x %s", sha256.Sum256([]byte(parent.key)), key)
		name = "split " + strings.TrimPrefix(line.split, "/")
	}
	d.made[key]++
	key = fmt.Sprint(key, " ", d.made[key])
	c := r.communicators[key]
	if c == nil {
		c = &communicator{key: key, name: name, size: line.size, age: len(d.seats), seats: map[model.Index]*seat{}}
		r.communicators[key] = c
	}
	s := &seat{communicator: c, device: d, index: line.index, local: job.GroupID(len(d.seats)), initAt: len(d.log.Calls)}
	c.ambiguous = c.ambiguous || c.seats[s.index] != nil
	c.seats[s.index] = s
	d.seats = append(d.seats, s)
	d.log.Calls = append(d.log.Calls, job.Call{Signature: &initSignature, Group: s.local, Line: rec.line, State: job.Unfinished})
	return s
}

func (r *replay) call(who threadKey, rec record) {
	s := r.live[handle{who.process, rec.call.comm}]
	if rec.call.comm == "" {
		s = r.seatOfTorn(who, rec)
	} else if s == nil {
		r.strays++
	}
	if s == nil || s.device.log.Damage != "" {
		return
	}
	log := s.device.log
	log.Calls[s.initAt].State = job.Finished
	s.used = true
	call := job.Call{Signature: &rec.call.Signature, Group: s.local, Line: rec.line}
	if call.Op.PointToPoint() {
		call.Batched = log.Calls[len(log.Calls)-1].Op.PointToPoint()
	} else {
		s.collectives++
		call.Number = s.collectives
	}
	log.Calls = append(log.Calls, call)
}

// seatOfTorn returns the only seat that a torn call can be of. If there are more, the device's later calls
// cannot be numbered, and its log ends here.
func (r *replay) seatOfTorn(who threadKey, rec record) *seat {
	d := r.devices[deviceKey{who.process, who.device}]
	switch {
	case d == nil:
		r.strays++
	case len(d.seats) == 1 && !rec.call.Op.PointToPoint():
		return d.seats[0]
	case d.log.Damage == "":
		d.log.Damage = fmt.Sprintf("the call on line %d is torn", rec.line)
	}
	return nil
}
