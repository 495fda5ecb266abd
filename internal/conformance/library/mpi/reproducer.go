package mpi

import (
	_ "embed" // for the template
	"fmt"
	"strings"
	"text/template"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/source"
	"github.com/tilecheck/tilecheck/spec"
)

//go:embed reproducer.c.tmpl
var reproducerText string

var reproducerTemplate = template.Must(template.New("").Parse(reproducerText))

// program and callText are what the template is filled with.
type program struct {
	Complaint, Main string
	World           int
	Records         bool
	// Extensions is the persistent functions, without their prefix.
	Extensions []string
	Calls      []callText
}

type callText struct {
	// Suffix tells apart the names of one call from those of another.
	Suffix, Title             string
	Type, Wide, Format        string
	Recipe, Combine, Near     string
	Inputs, Wants, Invocation string
	Scalars, Filler           int
	Salt                      uint32
	Request, Agrees           bool
}

// reproduce writes a C program that makes a case's calls and checks them by itself.
func reproduce(c library.Case, world int, complaint string) spec.Reproducer {
	// A library's words must not end the comment, nor, as a trigraph or a backslash, join its lines.
	complaint = strings.NewReplacer("*/", "* /", "/*", "/ *", "??", "? ?", `\`, "/").Replace(complaint)
	p := program{Complaint: source.Wrap(complaint, " * "), World: world, Main: mainOf(c, world)}
	for i, call := range c.Calls() {
		p.Calls = append(p.Calls, textOf(call, suffixOf(c, i)))
		p.Records = p.Records || call.Recording
		if call.Function.Mode == library.Persistent && !isLarge(call.Function) {
			p.Extensions = append(p.Extensions, strings.TrimPrefix(call.Function.Name, "MPI_"))
		}
	}
	var text strings.Builder
	_ = reproducerTemplate.Execute(&text, p) // a builder does not fail, and the tests fill every field
	return spec.Reproducer{Name: c.Function.Name + ".c", Text: text.String()}
}

func suffixOf(c library.Case, call int) string {
	if c.Then == nil {
		return ""
	}
	return fmt.Sprint(call + 1)
}

func textOf(c library.Case, suffix string) callText {
	v, memories := c.Values(), c.Memories()
	alone := c
	alone.Then, alone.Overlaps = nil, false
	t := callText{Suffix: suffix, Title: alone.String(), Salt: v.Salt, Filler: 0x55, Request: c.Function.Mode != library.Blocking}
	t.setArithmetic(c, v)
	for _, m := range memories {
		t.Scalars = max(t.Scalars, len(m.Bytes)/v.Type.Bytes, bit(!c.Function.Barrier()))
	}
	perRank := func(lines func(library.Memory) []string) string {
		return source.C.ByRank(len(memories), "    ", func(rank int) []string { return lines(memories[rank]) })
	}
	t.Inputs = perRank(func(m library.Memory) []string { return inputLines(m, v.Type.Lanes, suffix) })
	t.Wants = perRank(func(m library.Memory) []string { return wantLines(m, v.Type.Lanes, suffix) })
	t.Invocation = declarations(c, memories) + perRank(func(m library.Memory) []string { return invocation(c, m, suffix) })
	return t
}

var operatorsInC = map[library.Operator]string{
	library.Sum: "a + b", library.Product: "a * b", library.Min: "a < b ? a : b", library.Max: "a > b ? a : b",
	library.BitAnd: "a & b", library.BitOr: "a | b", library.BitXor: "a ^ b",
	library.LogicalAnd: "a && b", library.LogicalOr: "a || b", library.LogicalXor: "!a != !b",
	library.MinLoc: "(int)a == (int)b ? (a < b ? a : b) : (int)a < (int)b ? a : b",
	library.MaxLoc: "(int)a == (int)b ? (a < b ? a : b) : (int)a > (int)b ? a : b",
}

func (t *callText) setArithmetic(c library.Case, v library.Values) {
	bits, digits := 8*v.Type.Bytes, v.Type.Digits
	t.Type, t.Wide, t.Format = fmt.Sprintf("uint%d_t", bits), "unsigned long long", "%llu"
	switch v.Type.Number {
	case library.Signed:
		t.Type, t.Wide, t.Format = t.Type[1:], "long long", "%lld"
	case library.Float:
		t.Type, t.Wide, t.Format = map[int]string{32: "float", 64: "double"}[bits], "double", "%.17g"
	case library.Recorded, library.Located:
		t.Format = "%#llx"
	case library.Boolean:
		t.Filler = 1
	}
	top := fmt.Sprintf("(%s)(x >> %d)", t.Type, 64-bits)
	fraction := fmt.Sprintf("((int64_t)x >> %d) * 0x1p-%d * (1 << x %% 8)", 63-digits, digits)
	t.Recipe = map[library.Recipe]string{
		library.AnyBits:   top,
		library.Summands:  fmt.Sprintf("%s / %d", top, v.Ranks),
		library.Factors:   fmt.Sprintf("rank == i %% %d ? %s / 4 : rank == (i + 1) %% %[1]d ? 3 : 1", v.Ranks, top),
		library.Truths:    fmt.Sprintf("x >> 63 << (x >> 32) %% %d", bits),
		library.Booleans:  "x >> 63",
		library.Fractions: fraction,
		library.WithNaN:   "rank == 0 ? 0.0 / 0.0 : " + fraction,
		library.NearOne:   fmt.Sprintf("1 + ((int64_t)x >> %d) * 0x1p-%d", 67-digits, digits-1),
		library.Ties:      fmt.Sprintf("(uint32_t)((int64_t)x >> 62) | ((x >> 32 & 0xffff) * %d + rank) << 32", library.MaxRanks),
		library.Records:   "1ULL << 58 | (rank + 1ULL) << 32 | x >> 32",
	}[v.Recipe]
	row := c.Function.Row()
	switch {
	case !row.Combines:
		return
	case c.Recording:
		t.Combine = "append(a, b)"
		return
	case v.Operator.Logical():
		t.Near = "!a == !b"
	case v.Rounds():
		t.Near = fmt.Sprintf("a - b <= %.3g && b - a <= %.3[1]g", v.Tolerance())
		t.Agrees = row.SameForAll()
	case v.Recipe == library.WithNaN:
		t.Near = "1"
	}
	t.Combine = operatorsInC[v.Operator]
}

// eachScalar is the head of a loop over the scalars of count elements of a block, and the place of scalar i.
func eachScalar(region library.Region, block library.Block, count, lanes int) (loop, place string) {
	element := "i"
	if lanes > 1 {
		element = fmt.Sprint("i / ", lanes)
	}
	place = fmt.Sprintf("%d + %s", region.Start, region.View.PlaceInC(source.Plus(block.Offset, element)))
	if lanes > 1 {
		place = fmt.Sprintf("(%s) * %d + i %% %[2]d", place, lanes)
	}
	return fmt.Sprintf("for (int i = 0; i < %d; i++)", count*lanes), place
}

func inputLines(m library.Memory, lanes int, suffix string) (lines []string) {
	for region, block := range m.Blocks() {
		if block.IsInput && block.Count > 0 {
			loop, place := eachScalar(region, block, block.Count, lanes)
			lines = append(lines, fmt.Sprintf("%s memory%s[%s] = input%[2]s(rank, %[4]s);", loop, suffix, place, source.Plus(block.Index*lanes, "i")))
		}
	}
	return lines
}

func wantLines(m library.Memory, lanes int, suffix string) (lines []string) {
	for region, block := range m.Blocks() {
		if block.Spoilt {
			loop, place := eachScalar(region, block, block.Count, lanes)
			lines = append(lines, fmt.Sprintf("%s judged%s[%s] = 2;", loop, suffix, place))
		}
		if want := block.Want; want.Count > 0 {
			loop, place := eachScalar(region, block, want.Count, lanes)
			lines = append(lines, fmt.Sprintf("%s want%s(%s, %d, %d, %s);",
				loop, suffix, place, want.Begin, want.End, source.Plus(want.Index*lanes, "i")))
		}
	}
	return lines
}
