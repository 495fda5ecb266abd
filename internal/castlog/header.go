// Package castlog is the record of a mesh of actors: who cast what to whom, and what each process did with it.
// A [Log] takes events one at a time, from a file, from running actors or from a search, and may be judged
// after any of them. It refuses what is malformed, and judges nothing.
package castlog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Order is the order of delivery that a mesh promises.
type Order string

// The orders. Causal and Total each include FIFO, and neither includes the other.
const (
	None   Order = "none"
	FIFO   Order = "fifo"
	Causal Order = "causal"
	Total  Order = "total"
)

// ParseOrder reads an order in any letter case.
func ParseOrder(text string) (Order, error) {
	order := Order(words.Fold(text))
	if !slices.Contains([]Order{None, FIFO, Causal, Total}, order) {
		return "", fmt.Errorf("the order %.40q is not none, fifo, causal or total", text)
	}
	return order, nil
}

// The limits of a log.
const (
	maxMembers = 1 << 20
	maxEvents  = 1 << 26
	// maxDestinations bounds the sizes of the distinct sets of destinations, added up.
	maxDestinations = 1 << 25
	// MaxDigits bounds the integers that are combined.
	MaxDigits = 1000
	// MaxWrap is the widest sum that wraps around, in bits.
	MaxWrap = 128
)

// Header is what holds for a whole log.
type Header struct {
	Members model.Members
	Order   Order
	// Combine is how replies make a result. It is empty if no result has a value.
	Combine model.Combine
	// Wrap, if above 0, is the width in bits at which a sum wraps around.
	Wrap int
	// SharedClock says that the times of all processes may be compared.
	SharedClock bool
}

// Validate refuses a header that no log can have.
func (h Header) Validate() error {
	switch {
	case h.Members == nil:
		return errors.New(`the members are not given: the header needs "ranks" or "tile"`)
	case h.Members.Len() > maxMembers:
		return fmt.Errorf("%s are past the limit of %s for a cast log",
			words.Count(h.Members.Len(), "member"), words.Limit(maxMembers))
	case !slices.Contains([]model.Combine{"", model.Sum, model.Min, model.Max, model.Append}, h.Combine):
		return fmt.Errorf(`"combine" is %.40q, not sum, min, max or append`, h.Combine)
	case h.Wrap < 0 || h.Wrap > MaxWrap:
		return fmt.Errorf(`"wrap" is %d, not a width of 1 to %d bits`, h.Wrap, MaxWrap)
	}
	_, err := ParseOrder(string(h.Order))
	return err
}

// CombinesIntegers reports whether replies and results are integers.
func (h Header) CombinesIntegers() bool { return h.Combine != "" && h.Combine != model.Append }

// checkReply refuses a reply that the header's operator cannot take.
func (h Header) checkReply(value model.Value) error {
	switch {
	case value == "":
		return errors.New(`"value" is missing`)
	case h.Combine == model.Append && value[0] != '[':
		return fmt.Errorf("the reply %.40s is not a list, which append needs", value)
	case h.CombinesIntegers() && len(value) > MaxDigits:
		return fmt.Errorf("the reply %.40s… is past the limit of %s digits", value, words.Limit(MaxDigits))
	case h.CombinesIntegers() && !isInteger(string(value)):
		return fmt.Errorf("the reply %.40s is not an integer, which %s needs", value, h.Combine)
	}
	return nil
}

func isInteger(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	return digits != "" && !strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' })
}
