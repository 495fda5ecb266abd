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
	// Where a dot separates thousands, 1.000 is a thousand; elsewhere it is one.
	dottedThousands = regexp.MustCompile(`^[1-9]\d{0,2}\.000$`)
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

// parseCell reads a rank from a table, where a dot may not be a decimal point.
func parseCell(text string) (model.Rank, error) {
	switch text = strings.TrimSpace(text); {
	case text == "":
		return 0, errors.New("an empty cell is not a rank")
	case strings.HasSuffix(text, ".000") && dottedThousands.MatchString(text):
		return 0, fmt.Errorf("%s is ambiguous: write ranks without separators", text)
	}
	n, err := parseWhole(text)
	if err != nil {
		return 0, fmt.Errorf("not a rank: %w", err)
	}
	return toRank(n)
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
