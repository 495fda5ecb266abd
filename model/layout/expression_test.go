package layout

import (
	"fmt"
	"strings"
	"testing"
)

func ExampleComposition() {
	a, _ := Parse("(4,2):(1,8)")
	for _, text := range []string{"4:2", "6:1"} {
		b, _ := Parse(text)
		if result, err := Composition(a, b); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(result)
		}
	}
	// Output:
	// (2,2):(2,8)
	// (4,2):(1,8) wraps every 4 indices, which cuts the mode 6:1 after 4 of its 6 elements, and 4 does not divide 6
}

const overflow = "a size, a stride or an offset is not below the limit of 2^62"

// numbers lets a table say LIMIT for 2^62, TOP for one less, and HALF for 2^61.
var numbers = strings.NewReplacer("LIMIT", "4611686018427387904", "TOP", "4611686018427387903", "HALF", "2305843009213693952")

// evaluate checks lines of "expression => value" and "expression !! the end of the error".
func evaluate(t *testing.T, table string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(numbers.Replace(table))) {
		expression, want, answered := strings.Cut(strings.TrimSpace(line), " => ")
		if !answered {
			expression, want, _ = strings.Cut(expression, " !! ")
		}
		value, err := Evaluate(expression)
		if p, ok := value.(Padded); ok {
			value = p.Layout()
		}
		if answered && (err != nil || fmt.Sprint(value) != want) || !answered && !strings.HasSuffix(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v, %v; want %s", expression, value, err, want)
		}
	}
}

func TestNotation(t *testing.T) {
	evaluate(t, "\ufeff"+`( _4, (2,), ) : (_1,(9,),) => (4,(2)):(1,(9))
		(2,(3,4)) => (2,(3,4)):(1,(2,6))
		8 => 8:1
		2x3 => (2,3):(1,2)
		2X3 => (2,3):(1,2)
		2×3 => (2,3):(1,2)
		TOP:1 => TOP:1
		2:TOP => 2:TOP
		(1,2):(0,0) => (1,2):(0,0)
		LIMIT:0 !! `+overflow+`
		99999999999999999999 !! `+overflow+`
		3:HALF !! `+overflow+`
		(2,2):(HALF,HALF) !! `+overflow+`
		(HALF,2):(0,0) !! `+overflow+`
		(HALF,HALF,HALF) !! `+overflow+`
		TOP:TOP !! `+overflow+`
		(4,0) !! the extent 0 is not positive
		4:-1 !! column 3: expected a number that is not negative, found "-1"
		(4,2):(1,(8)) !! the shape (4,2) and the stride (1,(8)) nest differently
		(4,2):1 !! the shape (4,2) and the stride 1 nest differently
		(4,2 !! column 5: expected "," or ")", found the end
		(4 2) !! column 4: expected "," or ")", found "2)"
		() !! column 2: expected a number or "(", found ")"
		(2,2)x2 !! column 6: expected the end, found "x2"
		2× !! column 3: expected a number or "(", found the end
		4:1 and so on and on !! column 5: expected the end, found "and so on an…"
		Coalesce ( (2,2) ) => 4:1
		size !! column 5: expected "(", found the end
		size(4 !! column 7: expected "," or ")", found the end
		sise(4) !! coordinate and tile_base
		size(4, 2) !! size is called as size(A)
		composition(4) !! composition is called as composition(A, B)
		eval(4, (1,2)) !! eval is called as eval(A, INDEX)
		crd2idx(4, 2:1) !! crd2idx is called as crd2idx(A, COORDINATE)
		padded((5,7,1), 2x4) !! padded is called as padded(ROWSxCOLS, SUBLANESxLANES)
		composition(0, 4) !! composition is refused: the extent 0 is not positive`)
}

func TestNestingStopsAt64(t *testing.T) {
	nest := func(open string, depth int) string {
		return strings.Repeat(open, depth) + "2" + strings.Repeat(")", depth)
	}
	const tooDeep = " !! the nesting is past the limit of 64\n"
	evaluate(t, "size("+nest("(", 64)+") => 2\n"+nest("flatten(", 64)+" => 2:1\n"+
		"size(2:"+nest("(", 64)+") !! nest differently\n"+
		nest("(", 65)+tooDeep+nest("flatten(", 65)+tooDeep+"make_layout("+nest("(", 64)+", 2:1)"+tooDeep+"2:"+nest("(", 65)+tooDeep)
	for text, lawful := range map[string]bool{nest("(", 64): true, nest("(", 64) + ":" + nest("(", 64): true, nest("(", 65): false} {
		if _, err := Parse(text); (err == nil) != lawful {
			t.Errorf("Parse(%s): %v", text, err)
		}
	}
	if _, err := ParseTuple(nest("(", 64)); err != nil {
		t.Error(err)
	}
}

func TestStructureAndIndices(t *testing.T) {
	evaluate(t, `flatten(((2,3),(4)):((1,8),(2))) => (2,3,4):(1,8,2)
		flatten(((2)):((3))) => (2):(3)
		flatten(2:3) => 2:3
		unflatten((2,3,4):(1,8,2), (0,(0,0))) => (2,(3,4)):(1,(8,2))
		unflatten((2,3), 0) !! the modes of (2,3):(1,2) number 2, and the places in 0 number 1
		append(2:1, (3,4):(5,6)) => (2,(3,4)):(1,(5,6))
		append((2,3), 4:9) => (2,3,4):(1,2,9)
		replace((2,3), 0, 4:9) => (4,3):(9,2)
		replace((2,3), 1, 4:9) => (2,4):(1,9)
		replace(2, 0, 4:9) => 4:9
		replace((2,3), 2, 4:9) !! (2,3):(1,2) has no mode 2
		make_layout(2:3, 4, (5,6)) => (2,4,(5,6)):(3,1,(1,5))
		compact((2,(1,3))) => (2,(1,3)):(1,(2,2))
		size((2,(3,4)):(0,(1,9))) => 24
		cosize((2,(3,4)):(0,(1,9))) => 30
		eval((2,3):(5,1), 5) => 7
		eval((2,3), 6) !! the index 6 is outside the shape (2,3), whose size is 6
		idx2crd((2,(3,4)), 23) => (1,(2,3))
		idx2crd(4, 4) !! the index 4 is outside the shape 4, whose size is 4
		crd2idx((2,(3,4)):(100,(10,1)), (1,7)) => 112
		crd2idx((2,3), (2,0)) !! the index 2 is outside the shape 2, whose size is 2
		crd2idx((2,3), (1,1,1)) !! the coordinate (1,1,1) does not nest like the shape (2,3)`)
}

func TestAlgebra(t *testing.T) {
	evaluate(t, `coalesce((1,1):(3,4)) => 1:0
		coalesce((2,3):(0,0)) => 6:0
		composition(4:3, 2:3) => 2:9
		composition(4:3, 5:1) !! 5:1 reaches index 4, which is outside 4:3, whose size is 4
		composition((4,2):(1,8), 3:0) => 3:0
		composition((4,4):(1,8), 2:3) => 2:3
		composition((4,4):(1,8), 4:5) => 4:9
		composition((3,4):(1,8), 4:2) !! wraps every 3 indices, and the steps of 4:2 add up across a wrap, so their offsets do not add up
		composition((2,2,4):(1,4,16), 6:1) !! wraps every 4 indices, which cuts the mode 6:1 after 4 of its 6 elements, and 4 does not divide 6
		composition((2,2,4):(1,4,16), 3:3) !! wraps every 2 indices, which cuts the mode 3:3 after 2 of its 3 elements, and 2 does not divide 3
		composition((4,2):(1,8), (2,2):(2,1)) => (2,2):(2,1)
		composition((4,2):(1,8), (2,2):(3,1)) !! so their offsets do not add up
		composition(2:HALF, 1:4) => 1:0
		composition((1048576,1048576):(1048576,1), 1073741824:1024) => (1024,1048576):(1073741824,1)
		complement(4:2) => 2:1
		complement(1:0) => 1:0
		complement((3,4):(0,2), 9) => (2,2):(1,8)
		complement((2,2):(1,1), 6) => 2:3
		complement((3,3):(2,4), 28) => (2,2):(1,14)
		complement((2,2,2):(1,2,3), 14) => 2:7
		complement((2,2):(1,3), 8) !! copies of (2,2):(1,3) cannot fill its gaps: the modes below 2:3 span 2 offsets, and 2 does not divide 3
		complement((2,2):(2,3), 8) !! the modes below 2:3 span 4 offsets, and 4 does not divide 3
		complement(4, 0) !! the cotarget 0 is not positive
		complement(1, TOP) => TOP:1
		complement(2, TOP) !! `+overflow+`
		right_inverse((3,2,4):(0,4,1)) => (4,2):(6,3)
		right_inverse(4:2) => 1:0
		right_inverse((4,2):(1,3)) !! (4,2):(1,3) gives offset 3 more than once, so its modes do not say which index to return
		logical_divide(6, 4) !! 4:1 does not tile 6:1 exactly: whole copies of it cover 8 indices, not 6
		logical_divide(4, 2:0) !! 2:0 does not tile 4:1 exactly: it takes some index more than once
		logical_divide(8, (2,2):(1,3)) !! 2 does not divide 3
		logical_divide(HALF, 4:0) !! `+overflow+`
		logical_divide(1099511627776, 1024:4) => (1024,(4,268435456)):(4,(1,4096))
		logical_product((2,2):(1,3), 2) !! 2 does not divide 3
		logical_product(2:2, 3) !! logical_product is refused: the complement of 2:2 does not compose with 3:1: (2,2):(1,4) wraps every 2 indices, which cuts the mode 3:1 after 2 of its 3 elements, and 2 does not divide 3
		logical_product(HALF, 2) !! `+overflow)
}

func TestPaddedExpressions(t *testing.T) {
	evaluate(t, `padded(5x7, 2x4) => ((2,3),(4,2)):((4,16),(1,8))
		padded(5, 7, (2,4)) => ((2,3),(4,2)):((4,16),(1,8))
		size(padded(1x1, 1x1)) => 1
		offset(padded(5x7, 2x4), 5, 7) => 47
		offset(padded(5x7, 2x4), 6, 0) !! (6,0) is outside the padded shape 6x8
		offset(padded(5x7, 2x4), 0, 8) !! (0,8) is outside the padded shape 6x8
		coordinate(padded(5x7, 2x4), 46) => (5,6)
		coordinate(padded(5x7, 2x4), 48) !! the offset 48 is outside the 48 that 6x8 takes up
		tile_base(padded(5x7, 2x4), 2, 1) => 40
		tile_base(padded(5x7, 2x4), 3, 0) !! the tile (3,0) is outside the grid of 3x2 tiles
		padded(0x7, 2x4) !! the sizes of a 0x7 matrix in 2x4 tiles are not all positive
		padded(5x7, 2x0) !! the sizes of a 5x7 matrix in 2x0 tiles are not all positive
		padded(HALFx2, 1x1) !! `+overflow)
}
