package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/tilecheck/tilecheck/internal/adapter"
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// parameters gives each of an algorithm's parameters a value, which is any JSON.
type parameters map[string]json.RawMessage

// algorithm is what hello declares of the programs that an implementation writes.
type algorithm struct {
	// collectives are spelt as the implementation spells them.
	collectives []string
	operator    spec.Operator
	// buffer is how many messages a connection holds, or unbounded.
	buffer          int
	rounds          int
	inPlace, uneven bool
	// settings lists every combination of the parameters' values. Without parameters it has one, which is empty.
	settings []parameters
}

const (
	unbounded   = -1
	maxSettings = 256
	maxRounds   = 64
)

func isAnyCollective(name string) bool {
	op, err := model.ParseCollective(name)
	return err == nil && op != model.Custom
}

// readAlgorithm reads the keys of hello that are about programs.
func (h *hello) readAlgorithm(r *adapter.Reply) {
	a := algorithm{buffer: unbounded, rounds: 1, settings: []parameters{{}}}
	a.collectives = h.known(adapter.ListOf(r, r.Get("ops"), r.Text), isAnyCollective)
	if len(a.collectives) == 0 {
		r.Complain(r.Get("ops"), "a list of collectives such as allreduce")
	}
	if v := r.Get("operator"); v.Given() {
		a.operator, _ = spec.ParseOperator(r.OneOf(v, "float", "exact", "ordered")) // OneOf complains of any other
	}
	if v := r.Get("buffer"); v.Given() && string(v.Text) != `"unbounded"` {
		a.buffer = readBound(r, v, 0)
	}
	if v := r.Get("rounds"); v.Given() {
		a.rounds = r.Whole(v)
		if a.rounds < 1 || a.rounds > maxRounds {
			r.Complain(v, fmt.Sprint("a number from 1 to ", maxRounds))
		}
	}
	a.inPlace = r.Flag(r.Get("in_place"))
	a.uneven = r.Flag(r.Get("uneven"))
	if v := r.Get("parameters"); v.Given() {
		a.settings = readSettings(r, v)
	}
	h.algorithm = a
}

func readSettings(r *adapter.Reply, v adapter.Value) []parameters {
	var values map[string][]json.RawMessage
	if json.Unmarshal(v.Text, &values) != nil {
		r.Complain(v, `an object of lists such as {"radix": [2, 3]}`)
	}
	settings := []parameters{{}}
	for _, name := range sortedKeys(values) {
		if count := len(settings) * len(values[name]); count == 0 || count > maxSettings {
			r.Complain(v, fmt.Sprintf("a choice of 1 to %d combinations", maxSettings))
			break
		}
		var longer []parameters
		for _, setting := range settings {
			for _, value := range values[name] {
				extended := maps.Clone(setting)
				extended[name] = check.JSON(value)
				longer = append(longer, extended)
			}
		}
		settings = longer
	}
	return settings
}

func (h hello) allowsProgram(r Request) bool {
	return slices.Contains(h.collectives, r.Op) && (h.inPlace || !*r.InPlace) && (h.uneven || r.Counts == nil)
}
