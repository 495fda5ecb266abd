package mscclppfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// form is how the executor's kernel runs an operation that moves data.
type form struct {
	src, dst roles
	// paired is true if source i goes to destination i. Otherwise the sum of the sources goes to every destination.
	paired bool
	// ports is true if it may use a port channel.
	ports bool
}

var (
	own          = role{reach: local}
	ownPackets   = role{reach: local, packets: true}
	peers        = role{reach: remote}
	peersPackets = role{reach: remote, packets: true}
	all          = role{reach: switched}
	allPackets   = role{reach: switched, packets: true}
)

func just(first ...role) roles       { return roles{first: first} }
func many(rest role) roles           { return roles{rest: &rest} }
func (r roles) then(rest role) roles { return roles{r.first, &rest} }

var forms = map[string]form{
	"copy":      {src: just(own), dst: just(own), paired: true},
	"get":       {src: many(peers), dst: many(own), paired: true},
	"put":       {src: many(own), dst: many(peers), paired: true, ports: true},
	"pws":       {src: many(own), dst: many(peers), paired: true, ports: true},
	"pwsf":      {src: many(own), dst: many(peers), paired: true, ports: true},
	"re":        {src: many(own), dst: just(own)},
	"res":       {src: many(own), dst: just(own).then(peers)},
	"rre":       {src: just(own).then(peers), dst: just(own)},
	"rres":      {src: just(own).then(peers), dst: just(own).then(peers)},
	"glres":     {src: just(all), dst: just(all)},
	"gstore":    {src: just(own), dst: just(all), paired: true},
	"cpkt":      {src: just(own), dst: just(ownPackets), paired: true},
	"upkt":      {src: just(ownPackets), dst: just(own), paired: true},
	"ppkt":      {src: many(own), dst: many(peersPackets), paired: true, ports: true},
	"rppkt":     {src: many(ownPackets), dst: many(peersPackets), paired: true, ports: true},
	"gstorepkt": {src: just(ownPackets), dst: just(allPackets), paired: true},
	"repkt":     {src: just(own).then(ownPackets), dst: just(own)},
	"respkt":    {src: just(own).then(ownPackets), dst: just(own).then(peersPackets)},
	"recpkt":    {src: just(own).then(ownPackets), dst: just(own, ownPackets)},
	"recspkt":   {src: just(own).then(ownPackets), dst: just(own, ownPackets).then(peersPackets)},
}

// form returns the operation's, unless the kernel would not do what the operation says.
func (op *operation) form() (form, error) {
	f, known := forms[op.Name]
	onPort := op.ChannelType == portChannel
	switch {
	case !known:
		return f, errors.New("MSCCL++ has no such operation")
	case op.ReduceOp != "" && words.Fold(op.ReduceOp) != "sum":
		return f, fmt.Errorf(`its "reduce_op" is %.20q, but the executor always adds`, op.ReduceOp)
	case onPort && !f.ports:
		return f, errors.New("the executor cannot do that on a port channel")
	case !onPort && (op.Name == "pws" || op.Name == "pwsf"):
		return f, errors.New("the executor sends its signal only on a port channel")
	case onPort && op.Name == "ppkt":
		f.src = many(ownPackets)
	}
	return f, nil
}

// resolve returns the form and the operands of an operation that moves data.
func (b *block) resolve() (f form, src, dst []operand, err error) {
	f, err = b.op.form()
	if err != nil {
		return f, nil, nil, err
	}
	src, err = b.operands("src_buff", b.op.Src, f.src)
	if err != nil {
		return f, nil, nil, err
	}
	dst, err = b.operands("dst_buff", b.op.Dst, f.dst)
	return f, src, dst, err
}

func (b *block) moveData() error {
	f, src, dst, err := b.resolve()
	if err != nil {
		return err
	}
	steps := b.t.steps
	for _, o := range slices.Concat(src, dst) {
		if err := b.noteUse(o); err != nil {
			return err
		}
		for member := 0; member < len(o.ranks) && o.packets; member++ {
			steps += len(b.t.spanEnds(o.at(member))) - 1
			if steps > maxSteps {
				return errTooManySteps
			}
		}
	}
	if f.paired {
		return b.copyPairs(src, dst)
	}
	return b.sum(src, dst)
}

var errUnequalSizes = errors.New(`its ranges differ in "size"`)

func (b *block) copyPairs(src, dst []operand) error {
	awaited := src[0].packets && b.op.Name != "ppkt" // which puts packets that must already be there
	srcRanges := b.op.Src
	if b.op.Name == "rppkt" {
		if slices.ContainsFunc(src, func(o operand) bool { return o.first != src[0].first || o.count != src[0].count }) {
			return errors.New("its sources differ, but the executor forwards only the first")
		}
		src = slices.Repeat(src[:1], len(dst))
		srcRanges = slices.Repeat(srcRanges[:1], len(dst))
	}
	if len(src) != len(dst) {
		return fmt.Errorf("it has %s but %s", words.Count(len(src), "source"), words.Count(len(dst), "destination"))
	}
	onPort := b.op.ChannelType == portChannel
	if awaited {
		b.await(src[0])
	}
	if awaited && onPort {
		b.join()
	}
	for i := range src {
		switch {
		case srcRanges[i].Size != b.op.Dst[i].Size:
			return errUnequalSizes
		case b.op.Name == "get" && src[i].first != dst[i].first:
			return errors.New("it is between different indexes, which the executor exchanges")
		case b.op.Name != "get" && !onPort && src[i].buffer != src[0].buffer:
			return errors.New("its sources are of mixed types, but the executor takes them all from the first one's buffer")
		case onPort:
			if err := b.put(i, src[i], dst[i]); err != nil {
				return err
			}
		default:
			b.write(src[i], dst[i])
		}
	}
	return nil
}

// sum adds the sources in the kernel's order, in private scratch, so that all reads precede the writes.
func (b *block) sum(src, dst []operand) error {
	differs := func(r chunkRange) bool { return r.Size != b.op.Src[0].Size }
	if slices.ContainsFunc(b.op.Src, differs) || slices.ContainsFunc(b.op.Dst, differs) {
		return errUnequalSizes
	}
	if src[len(src)-1].packets {
		src = append(src[1:], src[0])
	}
	terms := make([]operand, 0, len(src))
	for _, o := range src {
		for member := range o.ranks {
			terms = append(terms, o.at(member))
		}
	}
	total := terms[0]
	if len(terms) > 1 {
		total = b.addUp(terms)
	}
	for _, o := range dst {
		b.write(total, o)
	}
	return nil
}

func (b *block) addUp(terms []operand) operand {
	total := operand{target: target{ranks: []model.Index{b.rank.index}, buffer: program.Scratch}, role: role{reach: private},
		first: int(b.sums.Offset), count: terms[0].count}
	for i, term := range terms {
		if term.packets {
			b.await(term)
		}
		step := b.move(b.detail.Name, term, total)
		if i > 0 && step.Kind == program.Load {
			step.Kind = program.LoadCombine
		} else if i > 0 {
			step.Kind = program.Combine
		}
		b.addData(step)
	}
	return total
}

// write has all the block's GPU threads copy src to each rank of dst.
func (b *block) write(src, dst operand) {
	for member := range dst.ranks {
		to := dst.at(member)
		if dst.reach == switched && b.sameMemory(src, to) {
			continue // it would store the bytes that are already there
		}
		for step := range b.transfer(b.detail.Name, src, to) {
			b.addData(step)
		}
	}
}

func (b *block) sameMemory(x, y operand) bool {
	address := func(o operand) program.Slot {
		if o.buffer == program.Input && *b.t.plan.InPlace {
			return program.Output.At(o.first + b.t.shift(b.rank))
		}
		return b.t.start(o)
	}
	return x.owner() == y.owner() && address(x) == address(y)
}

// put has GPU thread k hand a copy to a port channel.
func (b *block) put(k int, src, dst operand) error {
	c, err := b.channelAt(k)
	if err != nil {
		return err
	}
	if c.peer != dst.owner() {
		return fmt.Errorf("%v leads to rank %d, but its destination is a buffer of rank %d", c, c.peer, dst.owner())
	}
	b.rank.ports[c.id].puts = true
	b.keepOrder(k, c)
	for step := range b.transfer(b.name(c.String()), src, dst) {
		step.Kind = program.Put
		b.addToLane(k, step)
	}
	if b.op.Name == "pws" || b.op.Name == "pwsf" {
		b.signal(k, c, false)
	}
	if b.op.Name == "pwsf" {
		b.addToLane(k, program.Step{Kind: program.Flush, To: c.peer})
	}
	return nil
}

// move returns the step that copies src to dst. If dst is a span of packets, it sets their flag.
func (b *block) move(name string, src, dst operand) program.Step {
	key := detailKey{name: name, src: b.t.start(src), dst: b.t.start(dst)}
	if dst.packets {
		key.op = program.Set
	}
	step := program.Step{Kind: program.Copy, Count: int32(src.count), Src: key.src, Dst: key.dst, Detail: b.t.detailOf(key)}
	if src.owner() != b.rank.index {
		step.Kind = program.Load
		step.From = src.owner()
	} else if dst.owner() != b.rank.index || dst.packets {
		step.Kind = program.Store
		step.To = dst.owner()
	}
	return step
}
