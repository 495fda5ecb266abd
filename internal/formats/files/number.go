package files

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// Decimal matches text that is written as a number, whole or not.
var Decimal = regexp.MustCompile(`^[-+]?\d{1,40}(\.\d{0,40})?([eE][-+]?\d{1,2})?$`)

// Where a dot separates thousands, 1.000 is a thousand; elsewhere it is one. A comma is the same.
var grouped = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[1-9]\d{0,2}([.,' \x{a0}\x{202f}]\d{3})+$`)
})

// ParseWhole reads an integer, which may be written as a float, as in 3.0 or 1e3. It never rounds.
func ParseWhole(text string) (int64, error) {
	text = strings.TrimSpace(text)
	digits, zeros, ok := splitDecimal(text)
	switch {
	case text == "":
		return 0, errors.New("an empty value is not a number")
	case !ok:
		return 0, fmt.Errorf("%.40q is not a whole number", text)
	case zeros < 0:
		return 0, fmt.Errorf("%.40s is not a whole number", text)
	}
	n, err := strconv.ParseInt(digits+strings.Repeat("0", min(zeros, 20)), 10, 64)
	if err != nil {
		return 0, fmt.Errorf("%.40s is not below the limit of %s", text, words.Limit(model.RankLimit))
	}
	return n, nil
}

// splitDecimal reads a number as signed digits times a power of ten, which is negative only for a fraction.
func splitDecimal(text string) (digits string, power int, ok bool) {
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		exponent, err := strconv.ParseInt(text[at+1:], 10, 16)
		if err != nil {
			return "", 0, false
		}
		text, power = text[:at], int(exponent)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	unsigned := strings.TrimLeft(whole, "+-")
	if unsigned == "" || len(whole) > len(unsigned)+1 || strings.Trim(unsigned+fraction, "0123456789") != "" {
		return "", 0, false
	}
	digits = strings.TrimRight(whole+fraction, "0")
	if strings.TrimLeft(digits, "+-") == "" {
		return "0", 0, true
	}
	return digits, power + len(whole) - len(digits), true
}

// roundedFrom is where spreadsheets start to show, and so to save, only a number's first digits.
const roundedFrom = 1e11

// ParseCell reads a rank from a table, where a dot may not be a decimal point, and a comma may be.
func ParseCell(text string) (model.Rank, error) {
	text = strings.TrimSpace(text)
	if n, length := LeadingDigits([]byte(text)); length > 0 && length == len(text) {
		return model.Rank(n), nil
	}
	if text == "" {
		return 0, errors.New("an empty cell is not a rank")
	}
	if len(text) > 4 && grouped().MatchString(text) {
		return 0, fmt.Errorf("%.40q is ambiguous: write ranks without separators", text)
	}
	n, err := ParseWhole(withoutCommaZero(text))
	if err != nil {
		return 0, fmt.Errorf("not a rank: %w", err)
	}
	if digits := strings.IndexAny(text, "eE") - 1; n >= roundedFrom && digits >= 0 && digits < len(fmt.Sprint(n)) {
		return 0, fmt.Errorf("%.40s may have been rounded: write every digit of a rank", text)
	}
	return ToRank(n)
}

// withoutCommaZero turns 3,0 into 3.
func withoutCommaZero(text string) string {
	if whole, fraction, _ := strings.Cut(text, ","); fraction == "0" || fraction == "00" {
		return whole
	}
	return text
}

// IsNumber reports whether a cell is written as a number, whole or not.
func IsNumber(cell string) bool {
	return Decimal.MatchString(withoutCommaZero(strings.TrimSpace(cell)))
}

// ToRank refuses a number that is no rank.
func ToRank(n int64) (model.Rank, error) {
	if n < 0 {
		return 0, fmt.Errorf("%d is not a rank: it is negative", n)
	}
	if n >= model.RankLimit {
		return 0, fmt.Errorf("%d is not a rank: it is not below the limit of %s", n, words.Limit(model.RankLimit))
	}
	return model.Rank(n), nil
}

// LeadingDigits reads up to 18 digits, which cannot reach the limit on a rank.
func LeadingDigits(text []byte) (n int64, length int) {
	for ; length < min(len(text), 18) && text[length]-'0' <= 9; length++ {
		n = n*10 + int64(text[length]-'0')
	}
	return n, length
}
