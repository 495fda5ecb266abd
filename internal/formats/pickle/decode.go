package pickle

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/words"
)

// MaxBytes is the longest pickle that is read.
const MaxBytes = 256 << 20

// The opcodes of protocols 2 to 5 that make plain data, by their names in Python's pickletools.
const (
	opMark            = '('
	opEmptyTuple      = ')'
	opStop            = '.'
	opBinBytes        = 'B'
	opShortBinBytes   = 'C'
	opBinFloat        = 'G'
	opBinInt          = 'J'
	opBinInt1         = 'K'
	opBinInt2         = 'M'
	opNone            = 'N'
	opBinString       = 'T'
	opShortBinString  = 'U'
	opBinUnicode      = 'X'
	opEmptyList       = ']'
	opAppend          = 'a'
	opAppends         = 'e'
	opBinGet          = 'h'
	opLongBinGet      = 'j'
	opBinPut          = 'q'
	opLongBinPut      = 'r'
	opSetItem         = 's'
	opTuple           = 't'
	opSetItems        = 'u'
	opEmptyDict       = '}'
	opProto           = 0x80
	opTuple1          = 0x85
	opTuple2          = 0x86
	opTuple3          = 0x87
	opNewTrue         = 0x88
	opNewFalse        = 0x89
	opLong1           = 0x8a
	opShortBinUnicode = 0x8c
	opEmptySet        = 0x8f
	opAddItems        = 0x90
	opFrozenSet       = 0x91
	opMemoize         = 0x94
	opFrame           = 0x95
)

// runsCode names the opcodes that look up or call a Python object.
var runsCode = map[byte]string{
	'c': "GLOBAL", 0x93: "STACK_GLOBAL", 'R': "REDUCE", 'b': "BUILD", 'i': "INST", 'o': "OBJ", 0x81: "NEWOBJ",
	0x92: "NEWOBJ_EX", 0x82: "EXT1", 0x83: "EXT2", 0x84: "EXT4", 'P': "PERSID", 'Q': "BINPERSID",
}

// argumentBytes is the length of the little-endian number that follows each opcode.
var argumentBytes = [256]uint8{
	opBinInt1: 1, opBinGet: 1, opBinPut: 1, opProto: 1, opLong1: 1, opShortBinBytes: 1, opShortBinString: 1, opShortBinUnicode: 1,
	opBinInt2: 2,
	opBinInt:  4, opLongBinGet: 4, opLongBinPut: 4, opBinBytes: 4, opBinString: 4, opBinUnicode: 4,
	opBinFloat: 8, opFrame: 8,
}

var (
	errCutShort  = errors.New("the pickle is cut short")
	errMalformed = errors.New("it does not fit what came before")
)

// Decode reads a pickle and returns its value, which is valid until the next call and while data is unchanged.
func (d *Document) Decode(data []byte) (Value, error) {
	if len(data) > MaxBytes {
		return Value{}, fmt.Errorf("the pickle is past the limit of %s", words.Bytes(MaxBytes))
	}
	*d = Document{data: data, plain: d.plain, allowance: looksPerByte * len(data),
		containers: d.containers[:0], items: d.items[:0], stack: d.stack[:0], marks: d.marks[:0], memo: d.memo[:0]}
	for next := 0; next < len(data); {
		at := d.fastPath(next)
		if at == len(data) {
			break
		}
		op := data[at]
		next = at + 1 + int(argumentBytes[op])
		if next > len(data) {
			break
		}
		argument := littleEndian(data[at+1 : next])
		switch op {
		case opBinGet, opLongBinGet:
			if argument >= uint64(len(d.memo)) {
				return Value{}, fmt.Errorf("byte %d of the pickle refers to nothing", at)
			}
			d.stack = append(d.stack, d.memo[argument])
		case opBinInt1, opBinInt2:
			d.stack = append(d.stack, Value{Kind: Int, number: int64(argument)})
		case opMark:
			d.marks = append(d.marks, len(d.stack))
		case opBinUnicode, opShortBinUnicode, opBinBytes, opShortBinBytes, opBinString, opShortBinString, opLong1:
			if argument > uint64(len(data)-next) {
				return Value{}, errCutShort
			}
			value := Value{Kind: Text, length: uint32(argument), number: int64(next)}
			if op == opLong1 {
				value = long(data[next : next+int(argument)])
			}
			d.stack = append(d.stack, value)
			next += int(argument)
		case opStop:
			if len(d.stack) != 1 || len(d.marks) > 0 {
				return Value{}, fmt.Errorf("the pickle stops at byte %d, before it is whole", at)
			}
			return d.stack[0], nil
		default:
			if err := d.apply(op, argument); err != nil {
				return Value{}, fmt.Errorf("byte %d of the pickle is refused: %w", at, err)
			}
		}
	}
	return Value{}, errCutShort
}

// fastPath applies the opcodes that make up most of a dump, from a byte on, and returns where it meets another or
// one that is wrong. It only saves time, by keeping the stack in a register: Decode does the same without it,
// which TestTheFastPathChangesNothing holds it to.
func (d *Document) fastPath(at int) int {
	const longest = 10 // a LONG1 of eight bytes
	data, stack, memo := d.data, d.stack, d.memo
scan:
	for !d.plain && at+longest <= len(data) {
		code := (*[longest]byte)(data[at:])
		switch op := code[0]; {
		case op == opBinGet && code[2] == opBinGet && int(max(code[1], code[3])) < len(memo):
			stack = append(stack, memo[code[1]], memo[code[3]])
			at += 4
		case op == opBinGet && int(code[1]) < len(memo):
			stack = append(stack, memo[code[1]])
			at += 2
		case op == opMark:
			d.marks = append(d.marks, len(stack))
			at++
		case op == opEmptyList:
			stack = append(stack, d.newContainer(List))
			at++
		case op == opBinInt1:
			stack = append(stack, Value{Kind: Int, number: int64(code[1])})
			at += 2
		case op == opBinInt2:
			stack = append(stack, Value{Kind: Int, number: int64(binary.LittleEndian.Uint16(code[1:]))})
			at += 3
		case op == opAppends && len(d.marks) > 0:
			from := d.marks[len(d.marks)-1]
			if from < 1 || from > len(stack) || stack[from-1].Kind != List || d.containers[stack[from-1].number].capacity > 0 {
				break scan
			}
			length := int32(len(stack) - from)
			d.containers[stack[from-1].number] = container{start: int32(len(d.items)), length: length, capacity: length}
			d.items = append(d.items, stack[from:]...)
			stack = stack[:from]
			d.marks = d.marks[:len(d.marks)-1]
			at++
		case op == opLong1 && code[1] == 8:
			stack = append(stack, Value{Kind: Int, number: int64(binary.LittleEndian.Uint64(code[2:]))})
			at += longest
		case op == opBinInt:
			stack = append(stack, Value{Kind: Int, number: int64(int32(binary.LittleEndian.Uint32(code[1:])))})
			at += 5
		case op == opNewTrue || op == opNewFalse:
			stack = append(stack, Value{Kind: Bool, number: int64(opNewFalse - op)})
			at++
		case op == opNone:
			stack = append(stack, Value{})
			at++
		default:
			break scan
		}
	}
	d.stack = stack
	return at
}

func littleEndian(digits []byte) (n uint64) {
	for i, digit := range digits {
		n |= uint64(digit) << (8 * i & 63)
	}
	return n
}

// long reads an integer in two's complement.
func long(digits []byte) Value {
	if len(digits) > 8 {
		return Value{Kind: Other}
	}
	unused := 64 - 8*len(digits)
	return Value{Kind: Int, number: int64(littleEndian(digits)) << unused >> unused}
}

func (d *Document) apply(op byte, argument uint64) error {
	switch op {
	case opProto, opFrame:
	case opNone:
		d.stack = append(d.stack, Value{})
	case opNewTrue:
		d.stack = append(d.stack, Value{Kind: Bool, number: 1})
	case opNewFalse:
		d.stack = append(d.stack, Value{Kind: Bool})
	case opBinInt:
		d.stack = append(d.stack, Value{Kind: Int, number: int64(int32(argument))})
	case opBinFloat:
		d.stack = append(d.stack, Value{Kind: Other})
	case opEmptyList, opEmptyTuple, opEmptySet:
		d.stack = append(d.stack, d.newContainer(List))
	case opEmptyDict:
		d.stack = append(d.stack, d.newContainer(Dict))
	case opTuple1, opTuple2, opTuple3:
		return d.tuple(len(d.stack) - int(op-opTuple1) - 1)
	case opTuple, opFrozenSet:
		return d.tuple(d.popMark())
	case opAppend:
		return d.addTo(List, len(d.stack)-1)
	case opSetItem:
		return d.addTo(Dict, len(d.stack)-2)
	case opAppends, opAddItems:
		return d.addTo(List, d.popMark())
	case opSetItems:
		return d.addTo(Dict, d.popMark())
	case opBinPut, opLongBinPut:
		return d.remember(argument)
	case opMemoize:
		return d.remember(uint64(len(d.memo)))
	default:
		if name := runsCode[op]; name != "" {
			return fmt.Errorf("the opcode %s would run code, and only plain data is read", name)
		}
		return fmt.Errorf("%#02x is no opcode of plain data", op)
	}
	return nil
}

// popMark returns where on the stack the last mark is, or -1.
func (d *Document) popMark() int {
	if len(d.marks) == 0 {
		return -1
	}
	mark := d.marks[len(d.marks)-1]
	d.marks = d.marks[:len(d.marks)-1]
	return mark
}

func (d *Document) newContainer(kind Kind) Value {
	d.containers = append(d.containers, container{})
	return Value{Kind: kind, number: int64(len(d.containers) - 1)}
}

// tuple replaces the stack from a position up with a tuple of it.
func (d *Document) tuple(from int) error {
	if from < 0 || from > len(d.stack) {
		return errMalformed
	}
	tuple := d.newContainer(List)
	d.move(from, tuple)
	d.stack = append(d.stack, tuple)
	return nil
}

// addTo moves the stack from a position up into the container below it.
func (d *Document) addTo(kind Kind, from int) error {
	if from < 1 || from > len(d.stack) || d.stack[from-1].Kind != kind || kind == Dict && (len(d.stack)-from)%2 != 0 {
		return errMalformed
	}
	d.move(from, d.stack[from-1])
	return nil
}

// move appends the stack from a position up to a container. One that outgrows its stretch gets one of twice the length.
func (d *Document) move(from int, into Value) {
	added := d.stack[from:]
	d.stack = d.stack[:from]
	c := &d.containers[into.number]
	length := c.length + int32(len(added))
	if length > c.capacity {
		old := d.items[c.start : c.start+c.length]
		c.start = int32(len(d.items))
		c.capacity = max(length, 2*c.capacity)
		d.items = slices.Grow(d.items, int(c.capacity))[:c.start+c.capacity]
		copy(d.items[c.start:], old)
	}
	copy(d.items[c.start+c.length:], added)
	c.length = length
}

func (d *Document) remember(key uint64) error {
	if len(d.stack) == 0 || key > uint64(len(d.data)) {
		return errMalformed
	}
	for uint64(len(d.memo)) <= key {
		d.memo = append(d.memo, Value{})
	}
	d.memo[key] = d.stack[len(d.stack)-1]
	return nil
}
