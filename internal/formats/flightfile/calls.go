package flightfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/model"
)

// A dump is one rank's log. Until [assemble] has run, a call's group is a position in groups.
type dump struct {
	rank   model.Rank
	log    *job.Log
	groups []*localGroup
	// listed has the members of every group in pg_config, used or not, by name.
	listed map[string]*memberList
	// untied has the counters of the groups that no entry names.
	untied map[slot]counters
	gloo   bool
}

// localGroup is a group as one rank's dump has it.
type localGroup struct {
	name, description string
	slot              slot
	// members is nil if the dump does not list them.
	members *memberList
	id      job.GroupID
	// size is how many members an all-gather shows it to have, or 0.
	size int64
	// lastCollective and lastPair are the highest counts in its entries.
	lastCollective, lastPair int64
	// batches is true if the group is seen to launch calls in batches.
	batches bool
	// drift counts the batches of sends that took a collective's number, as they did in 2024's versions.
	drift int64
	// adrift is true if that is seen in a ring that has wrapped, where it cannot be counted from the start.
	adrift bool
	// launches counts the single calls and the batches that have been read.
	launches int
}

// worldName is the name of the default group.
const worldName = "0"

// operation is what an entry's name says.
type operation struct {
	op job.Op
	// peer is an index in the group, or absent.
	peer int
	// gloo is true of that backend, whose entries have no state but retired.
	gloo      bool
	coalesced bool
	// last is the signature that it had last, which it mostly has again.
	last *job.Signature
}

func (o *operation) share(all job.Signatures, signature job.Signature) *job.Signature {
	if o.last == nil || *o.last != signature {
		o.last = all.Share(signature)
	}
	return o.last
}

var pairName = regexp.MustCompile(`^(send|recv) \d+ ?(?:->|<-) ?(\d{1,7})$`)

func (r *reader) operation(name string) *operation {
	o, ok := r.operations[name]
	if ok {
		return o
	}
	backend, bare, hasBackend := strings.Cut(name, ":")
	if !hasBackend {
		bare = name
	}
	o = &operation{op: job.ParseOp(bare), peer: absent, gloo: backend == "gloo", coalesced: strings.HasSuffix(bare, "coalesced")}
	if parts := pairName.FindStringSubmatch(bare); parts != nil {
		o.op = job.ParseOp(parts[1])
		o.peer, _ = strconv.Atoi(parts[2])
	}
	r.operations[name] = o
	return o
}

// digester turns the entries of one dump into calls.
type digester struct {
	*reader
	*dump
	contents
	// groupOf and operationOf have each entry's.
	groupOf     []*localGroup
	operationOf []*operation
	// onlyActive is true if the dump may have been asked to leave out what has completed.
	onlyActive bool
}

func (r *reader) digest(rank model.Rank, c contents) (*dump, error) {
	d := digester{reader: r, contents: c, onlyActive: true,
		dump: &dump{rank: rank, log: &job.Log{Passed: map[job.GroupID]int64{}}, listed: map[string]*memberList{}, untied: maps.Clone(c.status)}}
	for _, name := range slices.Sorted(maps.Keys(c.members)) {
		list, err := r.lists.parse(c.members[name])
		if err != nil {
			return nil, err
		}
		if list != nil {
			d.listed[name] = list
		}
	}
	if err := d.survey(); err != nil {
		return nil, err
	}
	d.log.Calls = make([]job.Call, 0, len(c.entries))
	for first := 0; first < len(c.entries); {
		end := d.endOfLaunch(first)
		if err := d.launch(first, end); err != nil {
			return nil, err
		}
		first = end
	}
	return d.dump, nil
}

// survey finds each entry's group and operation, and what the dump leaves out.
func (d *digester) survey() error {
	entries := d.entries
	d.groupOf = make([]*localGroup, len(entries))
	d.operationOf = make([]*operation, len(entries))
	type groupKey struct {
		name string
		slot slot
	}
	byKey := map[groupKey]*localGroup{}
	var group *localGroup
	var completed int64
	for i := range entries {
		e := &entries[i]
		if e.name == "" || e.collectives < 0 || e.elements < 0 {
			return fmt.Errorf("entry %d has no profiling_name, no collective_seq_id (PyTorch 2.4 and later have it) or wrong sizes", i)
		}
		if group == nil || group.slot != e.slot || group.name != e.group {
			group = byKey[groupKey{e.group, e.slot}]
			completed = d.status[e.slot].completed
		}
		if group == nil {
			group = &localGroup{
				name: e.group, description: e.description, slot: e.slot,
				members: d.listed[e.group], id: job.GroupID(len(d.groups)),
			}
			if group.members != nil && !group.members.has[d.rank] {
				return fmt.Errorf("by its file's name it is rank %d's, but that is no member of its group %.40q", d.rank, e.group)
			}
			byKey[groupKey{e.group, e.slot}] = group
			d.groups = append(d.groups, group)
			delete(d.untied, e.slot)
		}
		o := d.operation(e.name)
		d.groupOf[i] = group
		d.operationOf[i] = o
		d.gloo = d.gloo || o.gloo
		d.onlyActive = d.onlyActive && !e.completed
		d.log.Partial = d.log.Partial || e.record != int64(i)
		if e.tensors == 1 {
			group.size = max(group.size, e.blocks)
		}
		group.lastPair = max(group.lastPair, e.pairs)
		group.batches = group.batches || d.closes(i) || d.continues(i) || d.ownNumber(i) == completed
	}
	// With no completed entry, only the counters can show that some were left out, as from an empty dump.
	for _, status := range d.status {
		d.log.Partial = d.log.Partial || d.onlyActive && status.completed > 0 && (!d.gloo || len(entries) == 0)
	}
	return nil
}

// closes reports whether an entry is the one that ends a batch, which alone has the batch's state.
func (d *digester) closes(i int) bool { return d.operationOf[i].coalesced && d.entries[i].tensors == 0 }

// ownNumber is an entry's number among the calls of its kind.
func (d *digester) ownNumber(i int) int64 {
	if d.operationOf[i].op.PointToPoint() {
		return d.entries[i].pairs
	}
	return d.entries[i].collectives
}

// continues reports whether an entry is of the same batch as the one before it.
func (d *digester) continues(i int) bool {
	if i == 0 || d.groupOf[i] != d.groupOf[i-1] || d.operationOf[i].gloo {
		return false
	}
	before, e := &d.entries[i-1], &d.entries[i]
	if before.completed || d.closes(i-1) {
		return false
	}
	return before.collectives == e.collectives && before.pairs == e.pairs
}

// endOfLaunch returns where the single call or the batch ends that starts at an entry.
func (d *digester) endOfLaunch(first int) int {
	end := first + 1
	for end < len(d.groupOf) && d.continues(end) {
		end++
	}
	return end
}

// state returns that of a launch, whose last entry is given.
func (d *digester) state(first, last int) job.State {
	switch e := &d.entries[last]; {
	case e.completed || !d.operationOf[last].gloo && d.leftOver(first, last):
		return job.Finished
	case e.retired && d.operationOf[last].gloo:
		return job.Retired
	}
	return job.Unfinished
}

// leftOver reports whether some entries are what a finished batch leaves in a dump of unfinished entries: its parts
// stay scheduled for ever, and its closer is left out. One such part looks just like a single call that is
// unfinished, and sends may finish out of order, so it is left over only in a group that is seen to batch.
func (d *digester) leftOver(first, last int) bool {
	e, group := &d.entries[last], d.groupOf[last]
	status, hasStatus := d.status[e.slot]
	followed := last+1 < len(d.groupOf) && d.entries[last+1].record == e.record+1
	if !d.onlyActive || !hasStatus || d.closes(last) || followed || !group.batches {
		return false
	}
	number := d.ownNumber(last)
	switch {
	case first < last && last+1 < len(d.groupOf):
		return true
	case status.completed == status.enqueued:
		return status.enqueued != number-1 // or else it is being launched
	case d.operationOf[last].op.PointToPoint():
		if status.completed > group.lastPair { // it counts a collective, which must have come later
			return status.completed > e.collectives
		}
		return number <= status.completed
	}
	return number <= status.completed && (group.lastPair == 0 || status.completed > group.lastPair)
}

// launch adds the calls of a single entry or of a batch.
func (d *digester) launch(first, end int) error {
	last, group := end-1, d.groupOf[first]
	call := job.Call{Group: group.id, State: d.state(first, last), Stack: d.entries[first].stack}
	group.launches++
	parts := end
	if d.closes(last) {
		parts = last
	}
	counted := d.entries[last].collectives
	onlyPairs := !slices.ContainsFunc(d.operationOf[first:parts], func(o *operation) bool { return !o.op.PointToPoint() })
	if onlyPairs && (first < parts || d.operationOf[last].op == "coalesced") {
		if tookNumber := d.closes(last) && counted > group.lastCollective; tookNumber && !d.log.Partial {
			group.drift += counted - group.lastCollective
		} else if tookNumber && !d.onlyActive && group.launches > 1 {
			group.adrift = true
		}
		group.lastCollective = max(group.lastCollective, counted)
		d.addPairs(call, first, parts)
		return nil
	}
	if counted <= group.lastCollective && counted > 0 || counted < group.lastCollective {
		return fmt.Errorf("its calls of group %.40q are out of order at number %d", group.name, counted)
	}
	group.lastCollective = counted
	call.Number = counted - group.drift
	call.Signature = d.operationOf[last].share(d.signatures, d.collective(first, parts, last))
	d.log.Calls = append(d.log.Calls, call)
	return nil
}

// collective returns the signature of a single collective, or of a batch as a whole.
func (d *digester) collective(first, parts, last int) job.Signature {
	signature := job.Bare(d.operationOf[last].op)
	isBatch := d.closes(last) || first < last || strings.HasSuffix(d.entries[first].name, "_oop")
	if isBatch {
		signature.Op = "coalesced" // a dump may lack its closer or its parts, so neither can name it
	}
	startsInside := isBatch && first == 0 && d.log.Partial
	if startsInside || signature.Op == job.Barrier || first == parts || d.entries[first].tensors == 0 {
		return signature
	}
	signature.Type = d.entries[first].elementType
	signature.Count = 0
	for _, e := range d.entries[first:parts] {
		signature.Count += e.elements
	}
	return signature
}

func (d *digester) addPairs(call job.Call, first, parts int) {
	if first == parts && call.State != job.Finished { // the ring starts at the closer
		call.Signature = d.signatures.Share(job.Bare(job.Receive))
		d.log.Calls = append(d.log.Calls, call)
	}
	for i := first; i < parts; i++ {
		e, o, group := &d.entries[i], d.operationOf[i], d.groupOf[i]
		signature := job.Bare(o.op)
		switch {
		case group.members != nil && o.peer >= 0 && o.peer < len(group.members.ranks):
			signature.Peer = group.members.ranks[o.peer]
		case group.members == nil && group.name == worldName && o.peer >= 0 && o.peer < job.MaxRanks:
			signature.Peer = model.Rank(o.peer)
		}
		if e.tensors > 0 {
			signature.Count = e.elements
			signature.Type = e.elementType
		}
		call.Signature = o.share(d.signatures, signature)
		call.Batched = i > first
		d.log.Calls = append(d.log.Calls, call)
	}
}
