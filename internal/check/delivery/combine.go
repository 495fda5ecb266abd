package delivery

import (
	"math/big"
	"strconv"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// A part is a destination's reply. A result must hold it if it is required, and otherwise may.
type part struct {
	value    model.Value
	required bool
	reply    castlog.Ref
}

// An operator knows which results some replies can make.
type operator interface {
	// fits is Holds if some choice of the parts combines to the result, and Violated if none does.
	fits(result model.Value, parts []part) spec.Verdict
	// explain says what is odd about a result that does not hold, and which reply that points to, if any.
	explain(result model.Value, parts []part, actor func(castlog.Ref) string) (string, castlog.Ref)
	// doubt says why fits is Inconclusive.
	doubt(result model.Value, parts []part) string
}

func operatorOf(header castlog.Header) operator {
	switch header.Combine {
	case model.Sum:
		return sum{header.Wrap}
	case model.Min:
		return extreme{"min", -1}
	case model.Max:
		return extreme{"max", 1}
	default:
		return concatenation{}
	}
}

const searchRanOut = "the search for the replies that make it ran out of budget"

// parseInteger reads a value into n.
func parseInteger(value model.Value, n *big.Int) bool {
	if small, err := strconv.ParseInt(string(value), 10, 64); err == nil {
		n.SetInt64(small)
		return true
	}
	if len(value) > 2*castlog.MaxDigits {
		return false // no sum of replies is so long
	}
	_, ok := n.SetString(string(value), 10)
	return ok
}
