package delivery

import (
	"fmt"
	"math/big"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// extreme picks the least or the greatest integer.
type extreme struct {
	name string
	// beyond is what comparing a better integer with a worse one gives.
	beyond int
}

// beater returns the best required part that is better than a result, and whether the result is among the parts.
func (e extreme) beater(result model.Value, parts []part) (beater *part, given bool) {
	var best, n big.Int
	if !parseInteger(result, &best) {
		return nil, false
	}
	for i, p := range parts {
		given = given || p.value == result
		if p.required && parseInteger(p.value, &n) && n.Cmp(&best) == e.beyond {
			best.Set(&n)
			beater = &parts[i]
		}
	}
	return beater, given
}

func (e extreme) fits(result model.Value, parts []part) spec.Verdict {
	if beater, given := e.beater(result, parts); beater == nil && given {
		return spec.Holds
	}
	return spec.Violated
}

func (e extreme) explain(result model.Value, parts []part, actor func(castlog.Ref) string) (string, castlog.Ref) {
	if p, _ := e.beater(result, parts); p != nil {
		return fmt.Sprintf("as if %s's %s were left out of the %s", actor(p.reply), show(p.value), e.name), p.reply
	}
	return "which no destination replied", castlog.NoEvent
}

func (extreme) doubt(model.Value, []part) string { return "" }
