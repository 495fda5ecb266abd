package programfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// statedArguments is what one rank passes to a call. What is given for the call holds for both its sides.
type statedArguments struct {
	statedCall
	both, send, receive statedSide
	indexBits           int32
}

type statedSide struct {
	model.Side
	counted bool
}

var (
	sideKeys     = []string{"count", "counts", "offsets", "type", "width", "byte_order"}
	argumentKeys = slices.Concat([]string{"op", "ranks", "tile", "root", "index_bits", "send", "receive"}, sideKeys)
)

func (r *programReader) arguments() (statedArguments, error) {
	a := statedArguments{statedCall: statedCall{line: r.NextLine()}}
	_, err := r.StrictObject(argumentKeys, func(key string) (err error) {
		switch key {
		case "send":
			_, err = r.StrictObject(sideKeys, func(key string) error { return r.sideKey(&a.send, key) })
		case "receive":
			_, err = r.StrictObject(sideKeys, func(key string) error { return r.sideKey(&a.receive, key) })
		case "index_bits":
			a.indexBits, err = r.Int32()
			if err == nil && (a.indexBits < 2 || a.indexBits > 64) {
				err = r.Errorf(`"index_bits" is %d, but must be from 2 to 64`, a.indexBits)
			}
		case "op", "ranks", "tile", "root":
			err = r.callKey(&a.statedCall, key)
		default:
			err = r.sideKey(&a.both, key)
		}
		return err
	})
	return a, err
}

func (r *programReader) sideKey(side *statedSide, key string) (err error) {
	if key == "count" || key == "counts" {
		if side.counted {
			return r.Errorf(`give "count" or "counts", not both`)
		}
		side.counted = true
	}
	switch key {
	case "count":
		side.Count, err = r.Integer()
	case "counts":
		side.Counts, err = jsonfile.ListOf(r.Reader, r.Integer)
	case "offsets":
		side.Offsets, err = jsonfile.ListOf(r.Reader, r.Integer)
	case "type":
		side.Type.Name, err = r.Text()
	case "width":
		var width int32
		width, err = r.Int32()
		if err == nil && width < 1 {
			err = r.Errorf("%d is not a width in bytes", width)
		}
		side.Type.Width = int(width)
	case "byte_order":
		side.Type.Order, err = jsonfile.Parsed(r.Reader, func(text string) (string, error) {
			if order := strings.TrimSuffix(words.Squeeze(text), "endian"); order == "little" || order == "big" {
				return order, nil
			}
			return "", fmt.Errorf("the byte order %.40q is not little or big", text)
		})
	}
	return err
}

func (s statedSide) over(both statedSide) model.Side {
	if !s.counted {
		s.Count, s.Counts = both.Count, both.Counts
	}
	if s.Offsets == nil {
		s.Offsets = both.Offsets
	}
	s.Type = model.ElementType{Name: cmp.Or(s.Type.Name, both.Type.Name),
		Width: cmp.Or(s.Type.Width, both.Type.Width), Order: cmp.Or(s.Type.Order, both.Type.Order)}
	return s.Side
}

func (p *statedProcess) resolveArguments(everyone model.Members) error {
	for _, a := range p.arguments {
		call, err := a.withDefaults(everyone)
		if err == nil && !a.both.counted && !a.send.counted && !a.receive.counted {
			err = errors.New(`"count" is missing`)
		}
		if err != nil {
			return lineError{a.line, err}
		}
		p.Arguments = append(p.Arguments, model.Arguments{Op: call.Op, Members: call.Members, Root: call.Root,
			Send: a.send.over(a.both), Receive: a.receive.over(a.both), IndexBits: int(a.indexBits)})
	}
	return nil
}
