package profilefile

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/model"
)

// profile is what Open MPI's monitoring wrote for one rank.
type profile struct {
	rank  model.Rank
	world int
	flows []model.Flow
	// tallies are those of the world, from among the communicators.
	tallies       []model.Tally
	communicators []communicator
	// section is the last heading that was read.
	section string
	// complete is set by the heading of the sends. Without it some may have been cut off.
	complete bool
}

const profileHeading = "# POINT TO POINT"

// Read joins the .prof files of one run. They state neither the op nor the root, so flags must.
func Read(sources []files.Source, flags files.Header) (model.Traffic, error) {
	traffic, name := model.Traffic{Op: flags.Op}, sources[0].Name
	if err := flags.NeedTree(); err != nil {
		return traffic, fmt.Errorf("%s: %w", name, err)
	}
	switch {
	case flags.Op == "" || flags.Op != model.AllReduce && len(flags.Entries) != 1:
		return traffic, fmt.Errorf("%s: a profile does not say what was run: give --op and --root", name)
	case flags.Down != nil && flags.Down.Len() > 0:
		return traffic, fmt.Errorf("%s: --down does not apply to a profile", name)
	case len(flags.Entries) == 1:
		traffic.Root = flags.Entries[0]
	}
	world, recorded := 0, map[model.Rank]string{}
	for _, source := range sources {
		p, err := readProfile(source)
		switch {
		case err != nil:
			return traffic, err
		case world != 0 && p.world != world:
			return traffic, fmt.Errorf("%s: it has %d ranks but %s has %d, so they are of different runs",
				source.Name, p.world, name, world)
		case recorded[p.rank] != "":
			return traffic, fmt.Errorf("%s: %s is also the profile of rank %d", source.Name, recorded[p.rank], p.rank)
		}
		world, recorded[p.rank] = p.world, source.Name
		traffic.Flows = append(traffic.Flows, p.flows...)
		traffic.Tallies = append(traffic.Tallies, p.tallies...)
	}
	for rank := range model.Rank(world) {
		if recorded[rank] == "" {
			traffic.Unrecorded.Add(rank)
		}
	}
	var err error
	traffic.Members, err = files.CountedMembers(world)
	switch {
	case err != nil:
		return traffic, fmt.Errorf("%s: %w", name, err)
	case flags.Members != nil && !files.SameMembers(flags.Members, traffic.Members):
		return traffic, fmt.Errorf("%s: the members are the %d ranks of MPI_COMM_WORLD, not those given", name, world)
	case int(traffic.Root) >= world:
		return traffic, fmt.Errorf("%s: the root, rank %d, is not among its %d ranks", name, traffic.Root, world)
	}
	return traffic, nil
}

func readProfile(source files.Source) (profile, error) {
	p, number := profile{rank: -1}, 0
	for line := range bytes.Lines(source.Text) {
		number++
		if err := p.readLine(strings.Fields(string(line))); err != nil {
			return p, source.Errorf(number, "%w", err)
		}
	}
	p.findWorld()
	if p.world == 0 || p.rank < 0 {
		return p, source.Errorf(number, "there is no block for MPI_COMM_WORLD: the file is cut short, or is no profile")
	}
	if !p.complete {
		return p, source.Errorf(1, "there is no %q heading: the top of the file is missing", profileHeading)
	}
	for _, flow := range p.flows {
		if flow.From != p.rank || int(max(flow.To, p.rank)) >= p.world {
			return p, fmt.Errorf("%s: %v is not a send by rank %d of %d", source.Name, flow.Step, p.rank, p.world)
		}
	}
	if int(p.rank) >= p.world {
		return p, fmt.Errorf("%s: rank %d is not among its %d ranks", source.Name, p.rank, p.world)
	}
	return p, nil
}

func (p *profile) readLine(fields []string) (err error) {
	switch {
	case len(fields) == 0:
	case fields[0][0] == '#':
		p.section = strings.Join(fields, " ")
		if p.section == profileHeading && p.complete {
			return errors.New("a second profile starts here: give each rank's file by itself")
		}
		p.complete = p.complete || p.section == profileHeading
	case fields[0] == "I" || fields[0] == "E":
		if len(fields) < 8 || fields[4] != "bytes" || fields[6] != "msgs" {
			return errors.New("expected a sender, a receiver, \"B bytes\" and \"M msgs sent\"")
		}
		var numbers [4]model.Rank
		for i, column := range []int{1, 2, 3, 5} {
			numbers[i], err = files.ParseCell(fields[column])
			if err != nil {
				return err
			}
		}
		if numbers[3] > 0 {
			p.flows = append(p.flows, model.Flow{Step: model.Step{From: numbers[0], To: numbers[1]},
				Bytes: int(numbers[2]), Messages: int(numbers[3]), Application: fields[0] == "E"})
		}
	case p.section == profileHeading:
		return fmt.Errorf("%.40q is not the I or E that starts a send", fields[0])
	case fields[0] == "D":
		p.communicators = append(p.communicators, newCommunicator(fields[1:]))
	case len(fields) > 2 && tallyKinds[fields[0]] != "" && len(p.communicators) > 0:
		err = p.communicators[len(p.communicators)-1].readTally(fields)
	}
	return err
}
