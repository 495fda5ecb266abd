package mscclppfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// wiring is a GPU's lists of channels and remote buffers, which its blocks' lists index.
type wiring struct {
	// peers holds the memory and port channels by type.
	peers map[channelType][]channel
	// toPeer holds the ids of the channels of one type to one rank. The k-th pairs with that rank's k-th back.
	toPeer   map[link][]int
	switches []target
	remotes  []target
}

type link struct {
	kind channelType
	peer model.Index
}

// channel is one of a GPU's channels: the id-th of its type, and the ordinal-th of those to its peer.
type channel struct {
	link
	id, ordinal int
}

// target is one buffer of one rank or, behind a switch, of several.
type target struct {
	ranks  []model.Index
	buffer program.Buffer
}

// blockWiring is the lists that a block's operations index.
type blockWiring struct {
	channels map[channelType][]channel
	groups   []target
	buffers  map[channelType][]target
}

func bufferOf(letter string) (program.Buffer, error) {
	switch words.Fold(letter) {
	case "i":
		return program.Input, nil
	case "o":
		return program.Output, nil
	case "s":
		return program.Scratch, nil
	}
	return 0, fmt.Errorf(`the buffer type %.20q is none of "i", "o" and "s"`, letter)
}

// entry returns what an id stands for.
func entry[T any](list []T, id int, noun, owner string) (value T, err error) {
	if id < 0 || id >= len(list) {
		return value, fmt.Errorf("%s %d is outside the %s's list, which has %d", noun, id, owner, len(list))
	}
	return list[id], nil
}

func wire(g *gpu, own, ranks int) (wiring, error) {
	w := wiring{peers: map[channelType][]channel{}, toPeer: map[link][]int{}}
	for _, list := range g.Channels {
		var err error
		switch list.Type {
		case memoryChannel, portChannel:
			err = w.addChannels(list, own, ranks)
		case switchChannel:
			err = w.addSwitches(list, own, ranks)
		default:
			err = unknownChannelType(list.Type)
		}
		if err != nil {
			return w, err
		}
	}
	for i, remote := range g.RemoteBuffers {
		buffer, err := bufferOf(remote.Type)
		if err != nil {
			return w, fmt.Errorf("remote buffer %d: %w", i, err)
		}
		if remote.Rank == nil || *remote.Rank < 0 || *remote.Rank >= ranks || *remote.Rank == own {
			return w, fmt.Errorf(`the "rank" of remote buffer %d is not another rank of the plan`, i)
		}
		w.remotes = append(w.remotes, target{[]model.Index{model.Index(*remote.Rank)}, buffer})
	}
	return w, nil
}

func unknownChannelType(kind channelType) error {
	return fmt.Errorf(`the channel type %.20q is none of "memory", "port" and "switch"`, kind)
}

func (w *wiring) addChannels(list channelList, own, ranks int) error {
	for _, peer := range list.ConnectedTo {
		if peer == own {
			return fmt.Errorf("it has a %s channel to its own rank", list.Type)
		}
		if peer < 0 || peer >= ranks {
			return fmt.Errorf("it has a %s channel to rank %d, which the plan does not have", list.Type, peer)
		}
		to := link{list.Type, model.Index(peer)}
		added := channel{link: to, id: len(w.peers[list.Type]), ordinal: len(w.toPeer[to])}
		w.peers[list.Type] = append(w.peers[list.Type], added)
		w.toPeer[to] = append(w.toPeer[to], added.id)
	}
	return nil
}

func (w *wiring) addSwitches(list channelList, own, ranks int) error {
	if list.BufferType == "" {
		return errors.New(`a switch channel has no "buffer_type", so the executor cannot load it`)
	}
	buffer, err := bufferOf(list.BufferType)
	if err != nil {
		return err
	}
	for _, group := range list.RankGroups {
		sorted := slices.Compact(slices.Sorted(slices.Values(group.Ranks)))
		if !slices.Contains(sorted, own) || len(sorted) < len(group.Ranks) || sorted[0] < 0 || sorted[len(sorted)-1] >= ranks {
			return fmt.Errorf("switch channel %d must list distinct ranks of the plan, with its own among them", len(w.switches))
		}
		members := target{buffer: buffer}
		for _, member := range sorted {
			members.ranks = append(members.ranks, model.Index(member))
		}
		w.switches = append(w.switches, members)
	}
	return nil
}

func (r *rank) wireBlock(block *threadBlock, position int) (blockWiring, error) {
	w := blockWiring{channels: map[channelType][]channel{}, buffers: map[channelType][]target{}}
	if block.ID != position {
		return w, fmt.Errorf(`its "id" is %d, but the executor needs "threadblocks" in order`, block.ID)
	}
	for _, list := range block.Channels {
		for _, id := range list.IDs {
			if err := w.addChannel(r, list.Type, id); err != nil {
				return w, err
			}
		}
	}
	for _, list := range block.RemoteBufferRefs {
		for _, id := range list.IDs {
			remote, err := entry(r.remotes, id, "remote buffer", "rank")
			if err != nil {
				return w, err
			}
			if !slices.Contains(r.RemoteBuffers[id].Access, list.Access) {
				return w, fmt.Errorf(`the "access_channel_types" of remote buffer %d lack %.20q`, id, list.Access)
			}
			w.buffers[list.Access] = append(w.buffers[list.Access], remote)
		}
	}
	return w, nil
}

func (w *blockWiring) addChannel(r *rank, kind channelType, id int) error {
	switch kind {
	case switchChannel:
		group, err := entry(r.switches, id, "switch channel", "rank")
		w.groups = append(w.groups, group)
		return err
	case memoryChannel, portChannel:
		found, err := entry(r.peers[kind], id, string(kind)+" channel", "rank")
		w.channels[kind] = append(w.channels[kind], found)
		return err
	}
	return unknownChannelType(kind)
}
