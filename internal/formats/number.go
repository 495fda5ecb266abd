package formats

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/model"
)

var (
	decimal = regexp.MustCompile(`^[-+]?\d{1,40}(\.\d{0,40})?([eE][-+]?\d{1,2})?$`)
	// Where a dot separates thousands, 1.000 is a thousand; elsewhere it is one. A comma is the same.
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+$`)
)

// parseWhole reads an integer, which may be written as a float, as in 3.0 or 1e3.
func parseWhole(text string) (int64, error) {
	text = strings.TrimSpace(text)
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	if text == "" {
		return 0, errors.New("an empty value is not a number")
	}
	if whole, isFloat := strings.CutSuffix(text, ".0"); isFloat { // common enough to spare the general path
		if n, err := strconv.ParseInt(whole, 10, 64); err == nil {
			return n, nil
		}
	}
	if !decimal.MatchString(text) {
		return 0, fmt.Errorf("%.40q is not a whole number", text)
	}
	n, ok := new(big.Rat).SetString(text)
	switch {
	case !ok || !n.IsInt():
		return 0, fmt.Errorf("%s is not a whole number", text)
	case !n.Num().IsInt64():
		return 0, fmt.Errorf("%s is not below the limit of 2^62", text)
	}
	return n.Num().Int64(), nil
}

// roundedFrom is where spreadsheets start to show, and so to save, only a number's first digits.
const roundedFrom = 1e11

// parseCell reads a rank from a table, where a dot may not be a decimal point, and a comma may be.
func parseCell(text string) (model.Rank, error) {
	text = strings.TrimSpace(text)
	if n, length := leadingDigits([]byte(text)); length > 0 && length == len(text) {
		return model.Rank(n), nil
	}
	if text == "" {
		return 0, errors.New("an empty cell is not a rank")
	}
	if len(text) > 4 && grouped.MatchString(text) {
		return 0, fmt.Errorf("%.40q is ambiguous: write ranks without separators", text)
	}
	n, err := parseWhole(withoutCommaZero(text))
	if err != nil {
		return 0, fmt.Errorf("not a rank: %w", err)
	}
	if digits := strings.IndexAny(text, "eE") - 1; n >= roundedFrom && digits >= 0 && digits < len(fmt.Sprint(n)) {
		return 0, fmt.Errorf("%s may have been rounded: write every digit of a rank", text)
	}
	return toRank(n)
}

// withoutCommaZero turns 3,0 into 3.
func withoutCommaZero(text string) string {
	if whole, fraction, _ := strings.Cut(text, ","); fraction == "0" || fraction == "00" {
		return whole
	}
	return text
}

func isNumber(cell string) bool {
	return decimal.MatchString(withoutCommaZero(strings.TrimSpace(cell)))
}

func toRank(n int64) (model.Rank, error) {
	if n < 0 {
		return 0, fmt.Errorf("%d is not a rank: it is negative", n)
	}
	if n >= model.RankLimit {
		return 0, fmt.Errorf("%d is not a rank: it is not below the limit of 2^62", n)
	}
	return model.Rank(n), nil
}
