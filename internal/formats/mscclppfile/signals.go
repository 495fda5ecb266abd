package mscclppfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

func (c channel) String() string { return fmt.Sprintf("%s channel %d", c.kind, c.id) }

// channelAt returns the channel of entry k of the operation.
func (b *block) channelAt(k int) (channel, error) {
	kind := b.op.ChannelType
	if kind != memoryChannel && kind != portChannel {
		return channel{}, fmt.Errorf(`its "channel_type" is %.20q, but must be "memory" or "port"`, kind)
	}
	if k >= len(b.op.ChannelIDs) {
		return channel{}, errors.New(`it has too few "channel_ids"`)
	}
	return entry(b.channels[kind], b.op.ChannelIDs[k], string(kind)+" channel", "thread block")
}

// counter names the flag that counts the signals which one end of a channel receives.
func counter(kind channelType, id int, from model.Index) string {
	return fmt.Sprintf("%s channel %d from rank %d", kind, id, from)
}

func (b *block) signalOrWait() error {
	for k := range max(1, len(b.op.ChannelIDs)) {
		c, err := b.channelAt(k)
		if err != nil {
			return err
		}
		// Upstream's switch examples close with a relaxed pair after remote stores, and rely on it to publish them.
		relaxed := strings.HasPrefix(b.op.Name, "rlx") && c.kind == memoryChannel && !b.t.plainSwitch
		if strings.HasSuffix(b.op.Name, "signal") {
			b.signal(k, c, relaxed)
			continue
		}
		flag := program.Flag{Name: counter(c.kind, c.id, c.peer), Op: program.Take, Value: 1, Relaxed: relaxed}
		b.addToLane(k, program.Step{Kind: program.Wait, Detail: &program.Detail{Name: b.name(c.String()), Flag: flag}})
	}
	return nil
}

func (b *block) signal(k int, c channel, relaxed bool) {
	flag := program.Flag{Op: program.Add, Value: 1, Relaxed: relaxed}
	if back := b.t.ranks[c.peer].toPeer[link{c.kind, b.rank.index}]; c.ordinal < len(back) {
		flag.Name = counter(c.kind, back[c.ordinal], b.rank.index)
	} else {
		flag.Name = "unpaired " + counter(c.kind, c.id, b.rank.index) // the executor makes an idle partner
	}
	if c.kind == portChannel {
		b.keepOrder(k, c)
	}
	b.addToLane(k, program.Step{Kind: program.Signal, To: c.peer, Detail: &program.Detail{Name: b.name(c.String()), Flag: flag}})
}

// port is the use of one port channel.
type port struct {
	puts   bool
	fences []program.Place
}

// keepOrder puts what a lane next does on a port channel behind what the channel already carries.
func (b *block) keepOrder(k int, c channel) {
	use := &b.rank.ports[c.id]
	use.fences = append(use.fences, b.addToLane(k, program.Step{Kind: program.Fence, To: c.peer}))
}

// finishPorts drops the fences of channels that carry no data, since a fence covers every channel to its peer.
// Where several to one peer do carry data, the fences promise more than the channels do, and the verdict says so.
func (t *translation) finishPorts(r *rank) {
	carried := map[model.Index]bool{}
	for id, use := range r.ports {
		peer := r.peers[portChannel][id].peer
		if use.puts {
			t.sharedPeer = t.sharedPeer || carried[peer]
			carried[peer] = true
			continue
		}
		for _, fence := range use.fences {
			r.step(fence).Kind = program.Nop
		}
	}
}
