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
	group               string
	nonBlocking         bool
	// peerKey is the key that gave the peer, or "".
	peerKey string
	peer    model.Rank
}

type statedSide struct {
	model.Side
	counted bool
}

var (
	sideKeys     = []string{"count", "counts", "offsets", "type", "width", "byte_order"}
	argumentKeys = slices.Concat([]string{"op", "ranks", "tile", "root", "index_bits", "send", "receive",
		"group", "blocking", "to", "from", "peer"}, sideKeys)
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
		case "group":
			a.group, err = r.Text()
		case "blocking":
			var blocking bool
			blocking, err = r.Bool()
			a.nonBlocking = !blocking
		case "to", "from", "peer":
			if a.peerKey != "" {
				return r.Errorf("give %q or %q, not both", a.peerKey, key)
			}
			a.peerKey = key
			a.peer, err = r.Rank()
		case "op":
			a.Op, err = jsonfile.Parsed(r.Reader, parseCalledOp)
		case "ranks", "tile", "root":
			err = r.callKey(&a.statedCall, key)
		default:
			err = r.sideKey(&a.both, key)
		}
		return err
	})
	return a, err
}

// parseCalledOp reads the name of a collective, or of a barrier, a send or a receive.
func parseCalledOp(text string) (model.Op, error) {
	switch strings.TrimPrefix(words.Squeeze(text), "mpi") {
	case "barrier":
		return model.OpBarrier, nil
	case "send":
		return model.OpSend, nil
	case "receive", "recv":
		return model.OpReceive, nil
	}
	op, err := model.ParseCollective(text)
	if err != nil {
		err = fmt.Errorf("%w; a call may also be a barrier, a send or a receive", err)
	}
	return op, err
}

// checkPeer demands that a send says where to, a receive where from, and no other call either.
func (a statedArguments) checkPeer() error {
	want := map[model.Op]string{model.OpSend: "to", model.OpReceive: "from"}[a.Op]
	switch {
	case want == "" && a.peerKey != "":
		return fmt.Errorf("%q is only for a send or a receive", a.peerKey)
	case want != "" && a.peerKey != want && a.peerKey != "peer":
		return fmt.Errorf("%q is missing", want)
	}
	return nil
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
		if err == nil {
			err = a.checkPeer()
		}
		if err == nil && a.Op != model.OpBarrier && !a.both.counted && !a.send.counted && !a.receive.counted {
			err = errors.New(`"count" is missing`)
		}
		if err != nil {
			return lineError{a.line, err}
		}
		p.Arguments = append(p.Arguments, model.Arguments{Op: call.Op, Members: call.Members, Root: call.Root,
			Group: a.group, Peer: a.peer, NonBlocking: a.nonBlocking,
			Send: a.send.over(a.both), Receive: a.receive.over(a.both), IndexBits: int(a.indexBits)})
	}
	return nil
}
