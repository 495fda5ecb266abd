package knownfile

import (
	"encoding/json"
	"fmt"
	"io"
)

// Storable is an [Entry] with what its subject makes of it.
type Storable interface{ Stored() Entry }

// A List is the faults that a team has accepted for now. Each kind of subject has its own type of entry.
type List[E Storable] struct {
	// Name is that of the file that they were read from.
	Name    string
	Entries []E
}

// Stored returns the entry as the file has it.
func (e Entry) Stored() Entry { return e }

// All returns the entries. A nil list has none.
func (l *List[E]) All() []E {
	if l == nil {
		return nil
	}
	return l.Entries
}

// Len returns the number of entries.
func (l *List[E]) Len() int { return len(l.All()) }

// Write puts each entry on a line of its own, so that it is easy to remove.
func (l *List[E]) Write(w io.Writer) error {
	if _, err := fmt.Fprintf(w, "{\"format\":%q}\n", knownFailuresFormat); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, entry := range l.Entries {
		if err := encoder.Encode(entry.Stored()); err != nil {
			return err
		}
	}
	return nil
}
