package flightfile

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// groupKey tells groups apart. Those that were split from one parent may share a name.
type groupKey struct {
	name    string
	members *memberList
	// successors counts the groups that were made under the same name after this one was destroyed.
	successors int
}

// assemble joins the dumps of one run, which are in order of rank.
func assemble(dumps []*dump) *job.Job {
	j := &job.Job{Logs: make([]*job.Log, worldSize(dumps)), Unrecorded: []string{"roots", "operators"}}
	ids := map[groupKey]job.GroupID{}
	for _, d := range dumps {
		j.Logs[d.rank] = d.log
		successors := map[string]int{}
		for _, local := range slices.Backward(d.groups) {
			key := groupKey{local.name, local.members, successors[local.name]}
			successors[local.name]++
			id, ok := ids[key]
			if !ok {
				id = job.GroupID(len(j.Groups))
				ids[key] = id
				j.Groups = append(j.Groups, local.group(len(j.Logs)))
			}
			local.id = id
			group := &j.Groups[id]
			if local.members == nil && local.name != worldName {
				group.Members = append(group.Members, d.rank)
			}
			if local.lastCollective > 0 {
				d.log.Passed[id] = local.lastCollective - local.drift
			}
		}
		for i := range d.log.Calls {
			d.log.Calls[i].Group = d.groups[d.log.Calls[i].Group].id
		}
	}
	if slices.ContainsFunc(dumps, func(d *dump) bool { return d.gloo }) {
		j.Unrecorded = append(j.Unrecorded, "sends", "receives")
	}
	noteUnseenMembers(j, dumps)
	dropAdrift(j, dumps)
	readCounters(j, dumps)
	return j
}

// noteUnseenMembers keeps a job from passing when its last ranks left no dump and no list of members tells of them.
func noteUnseenMembers(j *job.Job, dumps []*dump) {
	// A member may have no entry of a group left in a ring that has wrapped.
	wrapped := slices.ContainsFunc(dumps, func(d *dump) bool { return d.log.Partial })
	for _, d := range dumps {
		for _, local := range d.groups {
			group := j.Groups[local.id]
			if local.size > int64(len(j.Logs)) || !wrapped && local.size > int64(len(group.Members)) {
				j.Gaps = append(j.Gaps, fmt.Sprintf("an all-gather shows that group %.80s has %s, but the dumps show only %d",
					group.Name, words.Count(local.size, "member"), len(group.Members)))
				return
			}
		}
	}
	if len(j.Logs) == 1 && len(dumps[0].listed) == 0 {
		j.Gaps = append(j.Gaps, "there is one dump, and it does not say how many ranks the job had")
	}
}

// dropAdrift leaves out the collectives of groups whose members do not number them alike.
func dropAdrift(j *job.Job, dumps []*dump) {
	adrift := map[job.GroupID]bool{}
	for _, d := range dumps {
		for _, local := range d.groups {
			if local.adrift {
				adrift[local.id] = true
			}
		}
	}
	if len(adrift) == 0 {
		return
	}
	const why = "batches of sends took the numbers of collectives and the ring has wrapped, so some collectives cannot be matched"
	dropped := func(call job.Call) bool { return adrift[call.Group] && !call.Op.PointToPoint() }
	for _, d := range dumps {
		if slices.ContainsFunc(d.log.Calls, dropped) {
			j.Gaps = []string{why}
		}
		if slices.ContainsFunc(d.log.Calls, func(call job.Call) bool { return dropped(call) && call.State != job.Finished }) {
			d.log.Damage = why
		}
		d.log.Calls = slices.DeleteFunc(d.log.Calls, dropped)
		for id := range adrift {
			delete(d.log.Passed, id)
		}
	}
}

func worldSize(dumps []*dump) int {
	highest := dumps[len(dumps)-1].rank
	seen := map[*memberList]bool{}
	for _, d := range dumps {
		for _, list := range d.listed {
			if !seen[list] {
				seen[list] = true
				highest = max(highest, slices.Max(list.ranks))
			}
		}
		for _, call := range d.log.Calls {
			highest = max(highest, call.Peer)
		}
	}
	return int(highest) + 1
}

func (g *localGroup) group(worldSize int) job.Group {
	group := job.Group{Name: g.description, Open: g.members == nil}
	if g.description == "" || g.description == "undefined" {
		group.Name = g.name
	}
	if g.members != nil {
		group.Members = g.members.ranks
	} else if g.name == worldName {
		group.Members = job.World(worldSize)
	}
	return group
}

// unfinishedRange is the collectives of a group that some rank has not finished, and the group's slot on that rank.
type unfinishedRange struct {
	first, last int64
	slot        slot
}

// readCounters decides, for a member whose dump has no entry of a group, whether it has finished the calls that
// others wait in or has not come to them. Its pg_status says, but only entries tie a slot to a group. One of its
// untied slots must be this group's, and must count either up to the call before, or into the unfinished ones.
// If slots of both kinds exist, the slot that the group has on the waiting rank decides.
func readCounters(j *job.Job, dumps []*dump) {
	ranges := map[job.GroupID]unfinishedRange{}
	byRank := map[model.Rank]*dump{}
	for _, d := range dumps {
		byRank[d.rank] = d
		slots := map[job.GroupID]slot{}
		for _, local := range d.groups {
			slots[local.id] = local.slot
		}
		for _, call := range d.log.Calls {
			if call.State != job.Unfinished || call.Op.PointToPoint() {
				continue
			}
			r, ok := ranges[call.Group]
			if !ok || call.Number < r.first {
				r.first = call.Number
				r.slot = slots[call.Group]
			}
			r.last = max(r.last, call.Number)
			ranges[call.Group] = r
		}
	}
	for id, r := range ranges {
		for _, rank := range j.Groups[id].Members {
			if d := byRank[rank]; d != nil && d.log.Partial && d.log.Damage == "" && d.log.Passed[id] == 0 {
				if passed, ok := r.passedBy(d.untied); ok {
					d.log.Passed[id] = passed
				}
			}
		}
	}
}

func (r unfinishedRange) passedBy(untied map[slot]counters) (number int64, ok bool) {
	inside := func(c counters) bool { return c.completed >= r.first && c.completed <= r.last }
	if same, ok := untied[r.slot]; ok && inside(same) {
		return same.completed, true
	}
	for _, c := range untied {
		if c.enqueued == r.first-1 || r.first <= 1 {
			return 0, false
		}
		if inside(c) {
			number = max(number, c.completed)
		}
	}
	return number, number > 0
}
