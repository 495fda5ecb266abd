package jobfile

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/model"
)

// membership is a rank and the name of a group. Groups may share a name if they share no member.
type membership struct {
	name string
	rank model.Rank
}

type assembler struct {
	*job.Job
	groupOf map[membership]job.GroupID
	// undeclared has the groups whose members no line lists.
	undeclared map[string]job.GroupID
	declared   map[string]bool
}

// assemble joins the files of one job.
func assemble(parts []*part) (*job.Job, error) {
	size := 0
	for _, p := range parts {
		size = max(size, p.size)
	}
	a := assembler{Job: &job.Job{Logs: make([]*job.Log, size)},
		groupOf: map[membership]job.GroupID{}, undeclared: map[string]job.GroupID{}, declared: map[string]bool{}}
	for _, p := range parts {
		if p.declared != 0 && p.declared != size {
			return nil, fmt.Errorf(`%s: "ranks" is %d, but the job has a rank %d`, p.file, p.declared, size-1)
		}
		for _, d := range p.groups {
			if !a.declare(d) {
				return nil, files.Source{Name: p.file}.Errorf(d.line, "the group %.40q was given other members before", d.name)
			}
		}
	}
	if !a.declared[worldName] && slices.ContainsFunc(parts, func(p *part) bool { return slices.Contains(p.names, worldName) }) {
		a.declare(declaration{name: worldName, members: job.World(size)})
	}
	for _, p := range parts {
		for _, rank := range slices.Sorted(maps.Keys(p.logs)) {
			if err := a.addLog(p, rank); err != nil {
				return nil, err
			}
		}
	}
	return a.Job, nil
}

// declare reports false if a member is already in another group of that name.
func (a *assembler) declare(d declaration) bool {
	a.declared[d.name] = true
	if id, ok := a.groupOf[membership{d.name, d.members[0]}]; ok {
		return slices.Equal(a.Groups[id].Members, d.members)
	}
	for _, rank := range d.members {
		if _, ok := a.groupOf[membership{d.name, rank}]; ok {
			return false
		}
		a.groupOf[membership{d.name, rank}] = job.GroupID(len(a.Groups))
	}
	a.Groups = append(a.Groups, job.Group{Name: d.name, Members: d.members})
	return true
}

func (a *assembler) addLog(p *part, rank model.Rank) error {
	if other := a.Logs[rank]; other != nil {
		return fmt.Errorf(`%s and %s both have calls of rank %d; if they are two jobs, give each its own "job"`, other.File, p.file, rank)
	}
	log := &p.logs[rank].Log
	a.Logs[rank] = log
	for i := range log.Calls {
		call := &log.Calls[i]
		name := p.names[call.Group]
		for _, member := range []model.Rank{call.Peer, call.Root, rank} {
			if member == job.NoRank {
				continue
			}
			id, ok := a.join(name, member)
			if own, known := a.groupOf[membership{name, rank}]; !ok || known && own != id {
				return files.Source{Name: p.file}.Errorf(int(call.Line), "rank %d is no member of the group %.40q", member, name)
			}
			call.Group = id
		}
	}
	return nil
}

// join returns a rank's group of some name. If no line lists that group's members, the rank becomes one.
func (a *assembler) join(name string, rank model.Rank) (id job.GroupID, ok bool) {
	id, ok = a.groupOf[membership{name, rank}]
	if ok || a.declared[name] {
		return id, ok
	}
	id, ok = a.undeclared[name]
	if !ok {
		id = job.GroupID(len(a.Groups))
		a.undeclared[name] = id
		a.Groups = append(a.Groups, job.Group{Name: name, Open: true})
	}
	a.groupOf[membership{name, rank}] = id
	a.Groups[id].Members = append(a.Groups[id].Members, rank)
	return id, true
}
