package mscclppfile

import (
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// reach is where the executor looks for a range. Each is the key that such a range has.
type reach string

const (
	local    reach = "type"
	remote   reach = "buffer_id"
	switched reach = "switch_channel_id"
	// private is the block's own sum, which no range names.
	private reach = ""
)

// role is what an operation takes one of its ranges for.
type role struct {
	reach   reach
	packets bool
}

// roles is those of a list of ranges: the first few and, if rest is set, any number more.
type roles struct {
	first []role
	rest  *role
}

// operand is the share of a range that one block handles, in pieces.
type operand struct {
	target
	role
	first, count int
}

// owner returns the rank of an operand that is not behind a switch.
func (o operand) owner() model.Index { return o.ranks[0] }

// at returns the part of a switch's operand that one rank has.
func (o operand) at(member int) operand {
	o.ranks = o.ranks[member : member+1]
	return o
}

func (o operand) part(offset, count int) operand {
	o.first += offset
	o.count = count
	return o
}

func (b *block) operands(key string, ranges []chunkRange, expected roles) ([]operand, error) {
	switch least := max(1, len(expected.first)); {
	case len(ranges) < least:
		return nil, fmt.Errorf("%q has %s, but needs %d", key, words.Count(len(ranges), "range"), least)
	case len(ranges) > least && expected.rest == nil:
		return nil, fmt.Errorf("%q has %d ranges, but the executor uses only %d", key, len(ranges), least)
	}
	operands := make([]operand, len(ranges))
	for i, chunks := range ranges {
		as := expected.rest
		if i < len(expected.first) {
			as = &expected.first[i]
		}
		var err error
		operands[i], err = b.operand(chunks, *as)
		if err != nil {
			return nil, fmt.Errorf("range %d of %q: %w", i, key, err)
		}
	}
	return operands, nil
}

func (b *block) operand(chunks chunkRange, as role) (o operand, err error) {
	o.role = as
	o.target, err = b.targetOf(chunks, as.reach)
	switch {
	case err != nil:
		return o, err
	case chunks.Index == nil || *chunks.Index < 0 || *chunks.Index > maxChunks:
		return o, fmt.Errorf(`"index" is missing or not from 0 to %s`, words.Limit(maxChunks))
	case chunks.Size < 1 || chunks.Size > maxChunks:
		return o, fmt.Errorf(`"size" is missing or not from 1 to %s`, words.Limit(maxChunks))
	}
	share, shares, err := b.share(chunks, as)
	if err != nil {
		return o, err
	}
	o.count = chunks.Size * b.t.pieces / shares
	o.first = *chunks.Index*b.t.pieces + share*o.count
	return o, nil
}

func (b *block) targetOf(chunks chunkRange, expected reach) (target, error) {
	switch {
	case expected == switched && chunks.SwitchID != nil:
		return entry(b.groups, *chunks.SwitchID, "switch channel", "thread block")
	case expected == remote && chunks.BufferID != nil && chunks.SwitchID == nil:
		return entry(b.buffers[b.op.ChannelType], *chunks.BufferID, "remote buffer", "thread block")
	case expected == local && chunks.BufferID == nil && chunks.SwitchID == nil:
		buffer, err := bufferOf(chunks.Type)
		return target{[]model.Index{b.rank.index}, buffer}, err
	}
	return target{}, fmt.Errorf("the executor finds it by %q, which it must have in place of any other id", expected)
}

// share says which of how many equal parts of a whole range the block handles now.
func (b *block) share(chunks chunkRange, as role) (share, shares int, err error) {
	group := b.op.Group
	switch {
	case group != nil && (group.Member < 0 || group.Member >= group.Size):
		return 0, 0, fmt.Errorf(`"tb_id" %d is outside a group of %d`, group.Member, group.Size)
	case b.turn == outsidePipeline && group != nil:
		return group.Member, group.Size, nil
	case b.turn == outsidePipeline:
		return 0, 1, nil
	case group != nil && group.Size > 1:
		return 0, 0, errors.New("a group of thread blocks within a pipeline is not modelled")
	case as.packets:
		return 0, 0, errors.New("packets within a pipeline are not modelled")
	case chunks.Size != 1:
		return 0, 0, errors.New(`a "size" other than 1 within a pipeline is not modelled`)
	}
	return b.turn, turns, nil
}

// noteUse refuses the uses of scratch for which the executor's addresses are not those that the plan names.
func (b *block) noteUse(o operand) error {
	p := b.t.plan
	switch {
	case o.packets && o.buffer != program.Scratch:
		return errors.New("packets outside scratch are not modelled: they lie at doubled offsets")
	case o.buffer != program.Scratch:
		return nil
	case !o.packets && p.DoubleScratch && (o.reach != local || b.op.ChannelType == portChannel):
		return errors.New("it makes plain remote or port access to double scratch, for which the executor omits the offset of the second copy")
	}
	for _, index := range o.ranks {
		owner := b.t.ranks[index]
		owner.holdsPackets = owner.holdsPackets || o.packets
		owner.holdsPlain = owner.holdsPlain || !o.packets
		switch {
		case owner.holdsPackets && owner.holdsPlain:
			return fmt.Errorf("rank %d's scratch holds both packets and plain data, which is not modelled: packets lie at doubled offsets", index)
		case !o.packets || p.ReuseResources: // which gives every rank the same large scratch
		case p.DoubleScratch && owner.ScratchChunks != b.rank.ScratchChunks:
			return fmt.Errorf(`rank %d has other "scratch_chunks", so the executor looks for its second copy of scratch in the wrong place`, index)
		case p.Protocol != "" && words.Fold(p.Protocol) != "ll" && 2*(o.first+o.count) > owner.ScratchChunks*b.t.pieces:
			return errors.New(`the packets do not fit, since the executor doubles scratch only if "protocol" is "LL"`)
		}
	}
	return nil
}

// start returns where an operand begins in the first launch.
func (g geometry) start(o operand) program.Slot {
	if o.buffer != program.Scratch || o.reach == private {
		return o.buffer.At(o.first)
	}
	return program.Scratch.At(g.scratchStart(0) + o.first)
}

// inTurn returns a slot of the first launch and, in double scratch, the one that odd launches use in its place.
func (g geometry) inTurn(slot program.Slot) []program.Slot {
	piece := int(slot.Offset) - g.scratchStart(0)
	if slot.Buffer != program.Scratch || piece < 0 || g.oddCopy == 0 {
		return []program.Slot{slot}
	}
	return []program.Slot{slot, program.Scratch.At(g.scratchStart(1) + piece)}
}
