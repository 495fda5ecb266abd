package programfile

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
)

// promiseKey is callKey for a call that steps carry out, which may state its own result.
func (r *programReader) promiseKey(call *statedCall, key string) (err error) {
	switch key {
	case "op":
		call.Op, err = jsonfile.Parsed(r.Reader, parseOp)
	case "expect":
		row := func() ([][]model.Element, error) { return jsonfile.ListOf(r.Reader, r.expected) }
		call.Expect, err = jsonfile.ListOf(r.Reader, row)
		call.detailed = true
	default:
		err = r.callKey(call, key)
	}
	return err
}

func parseOp(text string) (model.Op, error) {
	if words.Squeeze(text) == string(model.Custom) {
		return model.Custom, nil
	}
	return model.ParseCollective(text)
}

func (r *programReader) expected() ([]model.Element, error) {
	if r.Null() {
		return nil, nil
	}
	return jsonfile.Parsed(r.Reader, parseSum)
}

var inputChunk = regexp.MustCompile(`^\s*[rR](\d{1,10})\s*\[\s*(\d{1,10})\s*\]\s*$`)

// parseSum reads "r0[1] + r2[1]".
func parseSum(text string) (sum []model.Element, err error) {
	for operand := range strings.SplitSeq(text, "+") {
		match := inputChunk.FindStringSubmatch(operand)
		if match == nil {
			return nil, fmt.Errorf(`%.40q is not a chunk of input or a sum of them, such as "r0[1] + r2[1]"`, text)
		}
		rank, _ := strconv.Atoi(match[1]) // the pattern admits only digits
		slot, _ := strconv.Atoi(match[2])
		sum = append(sum, model.Element{Rank: model.Rank(rank), Slot: slot})
	}
	return sum, nil
}

func expectText(expect [][][]model.Element) (rows [][]*string) {
	for _, sums := range expect {
		row := make([]*string, len(sums))
		for i, sum := range sums {
			var operands []string
			for _, element := range sum {
				operands = append(operands, element.String())
			}
			if len(operands) > 0 {
				row[i] = new(strings.Join(operands, " + "))
			}
		}
		rows = append(rows, row)
	}
	return rows
}
