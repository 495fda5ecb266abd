package conformance

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tilecheck/tilecheck/model/tiling"
)

type reply map[string]any

// Serve answers requests with the built-in model until in ends.
func Serve(in io.Reader, out io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxLineBytes)
	encoder := json.NewEncoder(out)
	for lines.Scan() {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		var envelope struct{ ID json.RawMessage }
		_ = json.Unmarshal(lines.Bytes(), &envelope) // answer reports a line that is not JSON
		answered, err := answer(lines.Bytes())
		if err != nil {
			answered = reply{"error": err.Error()}
		}
		answered["id"] = envelope.ID
		if err := encoder.Encode(answered); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return errors.New("a request is past the limit of 256 MiB for a line")
	}
	return lines.Err()
}

func answer(line []byte) (reply, error) {
	var r request
	if err := json.Unmarshal(line, &r); err != nil {
		return nil, err
	}
	if r.Type == "hello" {
		return reply{
			"name": "tilecheck", "requests": []string{"route", "select", "point", "reshape"},
			"tilings": []string{"block", "bisection", "fanout"}, "down": true,
		}, nil
	}
	handle := map[string]func() (reply, error){
		"route": r.route, "select": r.selection, "point": r.point, "reshape": r.reshape,
	}[r.Type]
	switch {
	case handle == nil:
		return reply{"unsupported": true}, nil
	case r.Tile == nil:
		return nil, errors.New(`"tile" is missing`)
	}
	return handle()
}

func (r request) route() (reply, error) {
	cut, err := tiling.Parse(cmp.Or(r.Tiling, "block"))
	if err != nil {
		return nil, err
	}
	schedule, err := tiling.Plan{Tile: *r.Tile, Tiling: cut, Order: tiling.Order(r.Order), Down: r.Down}.Schedule()
	answered := reply{"ingress": nil, "steps": schedule.Steps}
	if ingress, ok := schedule.Ingress(); ok {
		answered["ingress"] = ingress
	}
	return answered, err
}

func (r request) selection() (reply, error) {
	if r.Dim == nil || r.Begin == nil || r.End == nil || r.Step == nil {
		return nil, fmt.Errorf(`%s needs "dim", "begin", "end" and "step"`, r.Type)
	}
	tile, err := r.Tile.Select(*r.Dim, *r.Begin, *r.End, *r.Step)
	return reply{"tile": tile}, err
}

func (r request) point() (reply, error) {
	if r.Rank == nil {
		return nil, errors.New(`"rank" is missing`)
	}
	point, err := r.Tile.PointOf(*r.Rank)
	index, _ := r.Tile.IndexOf(*r.Rank)
	return reply{"point": point, "index": index}, err
}

func (r request) reshape() (reply, error) {
	if r.Limit == nil {
		return nil, errors.New(`"limit" is missing`)
	}
	tile, err := r.Tile.Reshape(*r.Limit)
	return reply{"tile": tile}, err
}
