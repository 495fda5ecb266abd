package mesh

import (
	"fmt"

	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// LaneCode writes the steps of one lane of a warp tile. Every lane of the tile must be given the same calls.
type LaneCode struct {
	Thread *program.ThreadBuilder
	Tile   WarpTile
	Lane   Lane
	// LaneZero is the rank of lane 0 of the warp.
	LaneZero model.Rank
	// Value is the register that is shuffled and combined, and Spare is where a shuffle puts what it reads.
	Value, Spare program.Slot
	// Inactive lanes compute nothing, though other lanes can still read their registers.
	Inactive bool
}

// Shuffle sets Spare to the Value of this lane's source. It refuses what [WarpTile.Source] does.
func (c LaneCode) Shuffle(shuffle Shuffle, operand int) error {
	if _, err := c.Tile.Source(shuffle, operand, c.Lane); err != nil {
		return err
	}
	c.shuffle(shuffle, operand)
	return nil
}

// shuffle turns lockstep into messages. Of any two lanes the lower acts first, so that the program
// needs no buffering.
func (c LaneCode) shuffle(shuffle Shuffle, operand int) {
	source := c.Tile.source(shuffle, operand, c.Lane)
	if source == c.Lane {
		c.Thread.Copy(c.Spare, c.Value, 1)
	}
	for other := range c.Tile.Lanes() {
		rank := c.LaneZero + model.Rank(other)
		if other == source && other < c.Lane {
			c.Thread.Receive(rank, c.Spare, 1)
		}
		if other != c.Lane && c.Tile.source(shuffle, operand, other) == c.Lane {
			c.Thread.Send(rank, c.Value, 1)
		}
		if other == source && other > c.Lane {
			c.Thread.Receive(rank, c.Spare, 1)
		}
	}
}

// Butterfly adds to Value what xor shuffles of 1, 2, 4 and so on give, which leaves every lane with
// the whole tile's total.
func (c LaneCode) Butterfly() {
	for operand := 1; operand < c.Tile.Width(); operand *= 2 {
		c.shuffle(Xor, operand)
		if !c.Inactive {
			c.Thread.Combine(c.Value, c.Spare, 1)
		}
	}
}

// Guard says whether a scan skips the addition in lanes whose shuffle has no source.
type Guard bool

// The two scans. Only the guarded one is right.
const (
	Guarded   Guard = true
	Unguarded Guard = false
)

// Scan puts in front of Value what up shuffles of 1, 2, 4 and so on give.
func (c LaneCode) Scan(guard Guard) {
	for distance := 1; distance < c.Tile.Width(); distance *= 2 {
		c.shuffle(Up, distance)
		if !c.Inactive && (guard == Unguarded || int(c.Lane-c.Tile.first) >= distance) {
			c.Thread.Combine(c.Value, c.Spare, 1).Swap = true
		}
	}
}

// Butterfly returns the all-reduce of [LaneCode.Butterfly] over the tile's active lanes.
// Each lane is the rank of its own number.
func (t WarpTile) Butterfly(inactive Mask) (*program.Program, error) {
	return t.program("butterfly", model.AllReduce, inactive, LaneCode.Butterfly)
}

// Scan is [WarpTile.Butterfly] for the inclusive scan of [LaneCode.Scan].
func (t WarpTile) Scan(guard Guard, inactive Mask) (*program.Program, error) {
	return t.program("shuffle-up scan", model.Scan, inactive, func(c LaneCode) { c.Scan(guard) })
}

func (t WarpTile) program(name string, op model.Op, inactive Mask, write func(LaneCode)) (*program.Program, error) {
	var active []model.Rank
	labels := map[model.Element]string{}
	for lane := range t.Lanes() {
		if !inactive.Has(lane) {
			active = append(active, model.Rank(lane))
			labels[model.Element{Rank: model.Rank(lane)}] = fmt.Sprint("lane ", lane)
		}
	}
	members, err := model.List(active...)
	if err != nil {
		return nil, fmt.Errorf("none of %v is active", t)
	}
	b := program.NewBuilder(name, model.Call{Op: op, Members: members, Count: 1})
	for lane := range t.Lanes() {
		c := LaneCode{Thread: b.Thread(model.Rank(lane)), Tile: t, Lane: lane, Spare: program.Scratch.At(0)}
		c.Inactive = inactive.Has(lane)
		if c.Inactive {
			c.Value = program.Scratch.At(1) // a register that nothing has written
		} else {
			c.Value = program.Output.At(0)
			c.Thread.Copy(c.Value, program.Input.At(0), 1)
		}
		write(c)
	}
	p, err := b.Build()
	if err == nil {
		p.Labels = labels
	}
	return p, err
}
