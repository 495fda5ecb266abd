package files

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/model/program"
)

// Header is what a file, or the flags that override it, says of who takes part and in what.
// A nil or empty field is not stated.
type Header struct {
	Members model.Members
	Down    *model.RankSet
	Op      model.Op
	// Entries is the root alone, or several entries. Empty but not nil, it says there is no root.
	Entries []model.Rank
}

// Resolve lets flags override the header and fills in the defaults: no rank down, a broadcast, and
// the first live member as the root. The schedule that it returns has no steps.
func (h Header) Resolve(flags Header) (model.Schedule, error) {
	if err := flags.NeedTree(); err != nil {
		return model.Schedule{}, err
	}
	return h.ResolveAnyOp(flags)
}

// NeedTree refuses an op that no single tree can carry.
func (h Header) NeedTree() error {
	if h.Op != "" && !collective.Of(h.Op).Tree {
		return fmt.Errorf("--op %s needs more than one tree, so only a trace or a program can show it; "+
			"this file can be of %s", h.Op, collective.TreeChoices())
	}
	return nil
}

// ParseAnyOp is [model.ParseOp] for every collective in the table.
func ParseAnyOp(text string) (model.Op, error) {
	if row := collective.Parse(text); row.Name != "" {
		return model.Op(row.Name), nil
	}
	return "", fmt.Errorf("%.40q is not %s", text, words.Choices(collective.All[string]()))
}

// ResolveAnyOp is [Header.Resolve] for a format that can hold any collective.
func (h Header) ResolveAnyOp(flags Header) (model.Schedule, error) {
	s := model.Schedule{Op: cmp.Or(flags.Op, h.Op, model.Broadcast), Entries: h.Entries}
	s.Members = flags.Members
	if s.Members == nil {
		s.Members = h.Members
	}
	if s.Members == nil {
		return s, errors.New(`the members are not given: use --ranks or --tile, or in JSON "ranks" or "tile"`)
	}
	if down := cmp.Or(flags.Down, h.Down); down != nil {
		s.Down = *down
	}
	if err := s.Validate(); err != nil {
		return s, err
	}
	if flags.Entries != nil {
		s.Entries = flags.Entries
	}
	if first, ok := s.FirstLive(); ok && s.Entries == nil {
		s.Entries = []model.Rank{first}
	}
	return s, nil
}

// The names that the two ends of a step go by.
var (
	SenderNames   = []string{"from", "src", "source", "sender"}
	ReceiverNames = []string{"to", "dst", "target", "receiver"}
)

// Admits refuses flags that disagree with a program. They cannot override it, as they do a schedule's
// header, because the steps fit only their own call.
func (h Header) Admits(p *program.Program) error {
	if flag := h.contradiction(p); flag != "" {
		return fmt.Errorf("%s differs from what the program is written for", flag)
	}
	return nil
}

func (h Header) contradiction(p *program.Program) (flag string) {
	if h.Down != nil && h.Down.Len() > 0 {
		return "--down"
	}
	for _, call := range p.Calls {
		switch {
		case h.Op != "" && h.Op != call.Op:
			return "--op"
		case h.Entries != nil && call.Op.Rooted() && h.Entries[0] != call.Root:
			return "--root"
		case h.Members != nil && !sameOrder(h.Members, call.Members):
			return "--ranks or --tile"
		}
	}
	return ""
}

func sameOrder(a, b model.Members) bool {
	if a.Len() != b.Len() {
		return false
	}
	for i := range model.Index(a.Len()) {
		if a.RankAt(i) != b.RankAt(i) {
			return false
		}
	}
	return true
}
