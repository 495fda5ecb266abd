package geometry

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/spec"
)

// outcomeOf writes "ok", or the first finding as "law kind: message". A ? marks "cannot tell".
func outcomeOf(findings spec.Findings) string {
	if len(findings) == 0 {
		return "ok"
	}
	f := findings[0]
	return fmt.Sprintf("%s %s%s: %s", f.Law, f.Kind, map[bool]string{true: "?"}[f.Unsure], f.Message)
}

// expectOutcomes checks lines of "fields => outcome", in which "..." stands for any text.
func expectOutcomes(t *testing.T, table string, check func(fields []string) spec.Findings) {
	t.Helper()
	for line := range strings.Lines(table) {
		input, want, _ := strings.Cut(strings.TrimSpace(line), " => ")
		got := outcomeOf(check(strings.Fields(input)))
		before, after, elided := strings.Cut(want, "...")
		if got != want && (!elided || !strings.HasPrefix(got, before) || !strings.HasSuffix(got, after)) {
			t.Errorf("%s\n gives %s\n  want %s", input, got, want)
		}
	}
}

func layoutOf(text string) layout.Layout { return testkit.Must(layout.Parse(text)) }

func numbersOf(text string) (numbers []int) {
	for item := range strings.SplitSeq(text, ",") {
		numbers = append(numbers, testkit.Must(strconv.Atoi(item)))
	}
	return numbers
}

// callOf reads an operation, a, and then b, n=N or -.
func callOf(fields []string) layout.Call {
	call := layout.Call{Op: layout.Op(fields[0]), A: fields[1]}
	if n, ok := strings.CutPrefix(fields[2], "n="); ok {
		call.N = &numbersOf(n)[0]
	} else if fields[2] != "-" {
		call.B = fields[2]
	}
	return call
}

func TestLayoutAnswerPassesTheVectorsAndCatchesTheReference(t *testing.T) {
	for _, v := range testkit.Vectors[struct {
		layout.Call
		layout.Answer
	}](t, "layout/cute.jsonl") {
		if findings := LayoutAnswer(v.Call, v.Answer); len(findings) > 0 {
			t.Error(findings)
		}
	}
	for _, v := range testkit.Vectors[struct {
		layout.Call
		Upstream string `json:"upstream_result"`
		Offsets  []int  `json:"law_offsets"`
	}](t, "layout/cute-unlawful.jsonl") {
		if LayoutAnswer(v.Call, layout.Answer{Result: v.Upstream}).Verdict() != spec.Violated ||
			len(LayoutAnswer(v.Call, layout.Answer{Offsets: v.Offsets})) > 0 || len(LayoutRefusal(v.Call, "")) > 0 {
			t.Errorf("%v is misjudged", v.Call)
		}
	}
}

func TestLayoutAnswer(t *testing.T) {
	expectOutcomes(t, `eval (2,2):(3,1) n=1 _3 0,3,1,4 => ok
		eval (2,2):(3,1) n=1 1 => layout/index value: eval((2,2):(3,1), 1) gives 1, but should give 3
		eval 2:3 n=0 x => layout/index value: ...but should give 0
		eval 2:3 n=1 3 0,1 => layout/index offset: ...whose offset at index 1 is 1, but should be 3
		eval 2:3 n=2 6 => layout/index accepted: eval(2:3, 2) gives 6, but has no answer: it names no index of the layout
		eval 2:3 n=-1 0 => layout/index accepted: ...
		eval 2:3 - 3 => layout/index accepted: ...
		idx2crd (2,(2,3)) n=7 (1,(1,1)) 9 => ok
		idx2crd (2,3) n=1 (0,1) => layout/index value: ...but should give (1,0)
		crd2idx (2,3) (2,0) 2 => layout/index accepted: ...the coordinate is outside the shape
		crd2idx (2,3) (0,0,0) 0 => layout/index accepted: ...
		crd2idx (2,3) x 0 => layout/index accepted: ...found "x"
		transpose 2 - 2 => layout/index accepted: ...there is no such operation
		coalesce 0 - 2 => layout/coalesce accepted: ...the extent 0 is not positive
		coalesce 4 - (1,2,2):(7,1,2) => ok
		coalesce 4 - 3 => layout/coalesce size: coalesce(4) gives 3, whose size is 3, but should be 4
		coalesce 2 - - 0,2 => layout/coalesce offset: coalesce(2) gives a list of offsets, ...
		coalesce 2 - 2:1 0,2 => layout/coalesce listed: ...but lists offsets that are not that layout's
		coalesce 2 - 2:2 0,1 => layout/coalesce offset: ...
		coalesce 2 - two => layout/coalesce unreadable: coalesce(2) gives two, which is no layout: ...
		coalesce 2 - 1048577 => layout/coalesce size: ...whose size 1048577 is far too large
		coalesce (1024,1024) - 1048576 => ok
		coalesce (1024,1025) - 2 => layout/coalesce too-large?: coalesce((1024,1025)): it takes more than 2^20 offsets to check
		composition 4 1048577:0 2 => layout/composition too-large?: ...
		composition 4 5 5 => layout/composition accepted: ...the index 4 is outside a layout of size 4
		composition 4 5 1048577 => layout/composition accepted: ...
		complement 2:2 - (2,3):(1,4) => ok
		complement 1 - 1 => ok
		complement 2:2 n=4 2:1 => ok
		complement 2:2 n=5 2:1 => layout/complement short: ...which fills only 4 of 5 offsets
		complement 2:2 n=4 2:0 => layout/complement order: ...which does not ascend: offset 0 follows 0
		complement 2:2 n=4 3:1 => layout/complement twice: ...so that offset 2 is filled twice
		complement 2:2 n=4 2:4 => layout/complement never: ...so that offset 1 is never filled
		complement 2:2 n=0 2:1 => layout/complement accepted: ...the cotarget is not positive
		complement 2 n=4 524288:2 => ok
		complement 2 n=4 524289:2 => layout/complement too-large?: ...
		complement 2 n=4 1048577:2 => layout/complement too-large?: ...
		right_inverse (2,2):(1,1) - - 0,2,3 => ok
		right_inverse (2,2):(2,1) - 4:1 => layout/right-inverse offset: ...which sends 1 to index 1, where the offset is not 1
		right_inverse 2 - 3 => layout/right-inverse offset: ...
		right_inverse 2 - - -1 => layout/right-inverse offset: ...
		right_inverse 4 - 2 => layout/right-inverse short: ...which stops before offset 2, though index 2 gives it
		logical_divide 4:3 2:2 (2,2):(3,6) => layout/divide offset: ...at index 1 is 3, but should be 6
		logical_divide 6 4 (4,2) => layout/divide accepted: ...the index 6 is outside a layout of size 6
		logical_divide 8 (2,2):(1,3) 8 => layout/divide accepted: ...copies that fill the gaps meet at offset 3
		logical_divide 1024 1025:0 8 => layout/divide too-large?: ...
		logical_product 2:2 2 4 => layout/product offset: ...
		logical_product (2,2):(1,3) 2 8 => layout/product accepted: ...meet at offset 3
		logical_product 1 2:1048575 2:1048575 => ok
		logical_product 1 2:1048576 2 => layout/product too-large?: ...
		logical_product 2:1048576 2 2 => layout/product too-large?: ...`, func(fields []string) spec.Findings {
		answer := layout.Answer{Result: strings.TrimPrefix(fields[3], "-")}
		if len(fields) > 4 {
			answer.Offsets = numbersOf(fields[4])
		}
		return LayoutAnswer(callOf(fields), answer)
	})
}

func TestLayoutRefusal(t *testing.T) {
	const owed = " => layout/answers refused: ...\n"
	expectOutcomes(t, "coalesce 4 - => layout/answers refused: coalesce(4) has an answer, but is refused: no\n"+
		strings.Join([]string{
			"crd2idx (2,2) 3", "complement (2,2,3,1):(4,1,0,3) n=1048576", "right_inverse (2,2):(2,1) -",
			"composition (4,2):(1,8) (2,2):(4,1)", "composition (2,3):(1,8) 6", "composition 4 2:0",
			"logical_divide (4,2):(1,8) 2:2", "logical_product (2,3):(2,12) 6", "",
		}, owed)+`eval 4 n=4 => ok
		crd2idx (2,2) 4 => ok
		complement (2,2):(1,3) n=8 => ok
		complement 2 n=1048577 => ok
		right_inverse (2,2):(1,0) - => ok
		right_inverse (2,2):(1,3) - => ok
		composition 4 2:4 => ok
		composition (4,2):(1,8) 2:3 => ok
		composition (4,2):(1,8) 3:1 => ok
		composition (4,2):(1,8) (2,2):(1,1) => ok
		logical_divide 4 8 => ok
		logical_divide 4 2:0 => ok
		logical_divide (3,2):(1,8) 2 => ok
		logical_product 2:2 3 => ok
		logical_product (2,3):(2,12) 4 => ok
		logical_product 1 2:1048576 => ok
		logical_product (2,2):(1,1) 2 => ok`, func(fields []string) spec.Findings {
		return LayoutRefusal(callOf(fields), "no")
	})
}

func TestLayoutShapes(t *testing.T) {
	expectOutcomes(t, `(4,3) ((2,2),3) => ok
		(4,3) 12 => layout/composition shape: the shape 12 does not refine (4,3)
		(4,3) (3,4) => layout/composition shape: ...`, func(fields []string) spec.Findings {
		return LayoutRefines(layoutOf(fields[0]), layoutOf(fields[1]))
	})
	expectOutcomes(t, `4:1 2:1 2:2 => ok
		4:1 2:2 2:1 => layout/structure offset: append gives 4:1, whose offset at index 1 is 1, but should be 2
		1048577 2 2 => layout/structure too-large?: it takes more than 2^20 offsets to check
		4 1048576 2 => layout/structure too-large?: ...`, func(fields []string) spec.Findings {
		return LayoutRearranged("append", layoutOf(fields[0]), layoutOf(fields[1]), layoutOf(fields[2]))
	})
}

func TestLayoutSurvey(t *testing.T) {
	// The fields are a layout, its size, cosize and gap (0 for none), and any collision.
	expectOutcomes(t, `(2,2):(1,3) 4,5,2 => ok
		(2,2):(1,1) 4,3,0 (0,1) 1 1 => ok
		2:3 2,6,1 => layout/survey size: 2:3 has size 2 and cosize 4, not 2 and 6
		2:3 3,4,1 => layout/survey size: ...
		2:0 2,1,0 => layout/survey missed-collision: 2:0 is called injective, but has 2 indices and 1 offsets
		(2,2):(1,1) 4,3,0 1 1 1 => layout/survey false-collision: 1 and 1 are not two coordinates of (2,2):(1,1) at offset 1
		(2,2):(1,1) 4,3,0 0 1 1 => layout/survey false-collision: ...
		(2,2):(1,1) 4,3,0 1 3 1 => layout/survey false-collision: ...
		(2,2):(1,1) 4,3,0 4 1 1 => layout/survey false-collision: ...
		(2,2):(1,1) 4,3,0 1 4 1 => layout/survey false-collision: ...
		2 2,2,1 => layout/survey false-gap: 2:1 is dense, but is said to leave out offset 1
		2:3 2,4,0 => layout/survey missed-gap: 2:3 first leaves out offset 1, which is not reported
		2:3 2,4,2 => layout/survey missed-gap: ...
		1048577 1,1,0 => layout/survey too-large?: ...`, func(fields []string) spec.Findings {
		said := numbersOf(fields[1])
		facts := LayoutFacts{Size: said[0], Cosize: said[1]}
		if said[2] > 0 {
			facts.Gap = &said[2]
		}
		if len(fields) > 2 {
			facts.Collision = &layout.Collision{First: testkit.Must(layout.ParseTuple(fields[2])),
				Second: testkit.Must(layout.ParseTuple(fields[3])), Offset: numbersOf(fields[4])[0]}
		}
		return LayoutSurvey(layoutOf(fields[0]), facts)
	})
}

// misaddressed is a padded matrix that gives one wrong answer: to a method, with given arguments.
type misaddressed struct {
	layout.Padded
	question string
	answer   int
}

func (m misaddressed) Offset(row, col int) (int, error) {
	if m.question == fmt.Sprintf("offset(%d,%d)", row, col) {
		return m.answer, nil
	}
	return m.Padded.Offset(row, col)
}

func (m misaddressed) Coordinate(offset int) (row, col int, err error) {
	if m.question == fmt.Sprintf("coordinate(%d)", offset) {
		return m.answer, m.answer, nil
	}
	return m.Padded.Coordinate(offset)
}

func (m misaddressed) TileBase(row, col int) (int, error) {
	if m.question == fmt.Sprintf("base(%d,%d)", row, col) {
		return m.answer, nil
	}
	return m.Padded.TileBase(row, col)
}

func TestPadded(t *testing.T) {
	matrix, tile := layout.Shape2D{Rows: 3, Cols: 7}, layout.Shape2D{Rows: 2, Cols: 3}
	p := testkit.Must(layout.NewPadded(matrix, tile))
	expectOutcomes(t, `nothing 0 => ok
		offset(1,2) 36 => padded/bijection outside: (1,2) needs an offset below 36, but gets 36
		offset(1,2) -1 => padded/bijection outside: ...
		offset(1,2) 0 => padded/bijection inverse: (1,2) is at offset 0, whose coordinate is (0,0)
		offset(4,0) 0 => padded/bijection accepted: (4,0) is outside 4x9, but is not refused
		offset(0,9) 0 => padded/bijection accepted: ...
		offset(-1,0) 0 => padded/bijection accepted: ...
		offset(0,-1) 0 => padded/bijection accepted: ...
		coordinate(36) 0 => padded/bijection accepted: offset 36 is outside 4x9, but is not refused
		coordinate(-1) 0 => padded/bijection accepted: ...
		base(2,0) 0 => padded/contiguous-tiles accepted: there is no tile (2,0), but it has a base
		base(0,3) 0 => padded/contiguous-tiles accepted: ...
		base(1,1) 7 => padded/contiguous-tiles scattered: (2,3) is element 0 of its tile and is at offset 24, but the tile's base is 7
		add 13 => padded/no-padding padding: the result holds the padding at (0,7)
		add 21 => padded/no-padding padding: the result holds the padding at (3,0)
		add 0 => padded/no-padding count: the result holds (0,0) 2 times
		drop 1 => padded/no-padding count: the result holds (0,1) 0 times
		add 36 => padded/no-padding outside: the result holds offset 36, which is outside the storage
		add -1 => padded/no-padding outside: ...`, func(fields []string) spec.Findings {
		n, result := numbersOf(fields[1])[0], slices.Collect(p.Elements())
		slices.Reverse(result)
		switch fields[0] {
		case "add":
			result = append(result, n)
		case "drop":
			result = slices.DeleteFunc(result, func(offset int) bool { return offset == n })
		}
		return Padded(matrix, tile, misaddressed{p, fields[0], n}, result)
	})
	for cols, want := range map[int]spec.Verdict{1024: spec.Violated, 1025: spec.Inconclusive} {
		findings := Padded(layout.Shape2D{Rows: 1024, Cols: cols}, layout.Shape2D{Rows: 1, Cols: 1}, p, nil)
		if findings.Against(spec.PaddedNoPadding).Verdict() != want {
			t.Errorf("1024x%d: %v", cols, findings)
		}
	}
}
