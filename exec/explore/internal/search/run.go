package search

import (
	"fmt"
	"strings"
)

// Run is a list of moves from the first state.
type Run []Move

const moveFormat = "%d:%d:%d:%d"

// MarshalText writes each move as ACTOR:ACTION:FAULT:CHOICE, with spaces between them.
func (r Run) MarshalText() ([]byte, error) {
	moves := make([]string, len(r))
	for i, move := range r {
		moves[i] = move.String()
	}
	return []byte(strings.Join(moves, " ")), nil
}

func (m Move) String() string { return fmt.Sprintf(moveFormat, m.Actor, m.Action, m.Fault, m.Choice) }

// UnmarshalText reads what MarshalText writes.
func (r *Run) UnmarshalText(text []byte) error {
	*r = nil
	for field := range strings.FieldsSeq(string(text)) {
		var m Move
		if _, err := fmt.Sscanf(field, moveFormat, &m.Actor, &m.Action, &m.Fault, &m.Choice); err != nil || m.String() != field {
			return fmt.Errorf("move %d, %.40q, is not ACTOR:ACTION:FAULT:CHOICE", len(*r)+1, field)
		}
		*r = append(*r, m)
	}
	return nil
}
