package mpi

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/source"
)

// declarations makes the datatypes and the operator that a call needs.
func declarations(c library.Case, memories []library.Memory) string {
	var lines []string
	element, width := typeName(c), c.ElementType().Width()
	if c.Recording {
		lines = append(lines, "MPI_Op op;", "MPI_Op_create(record, 0, &op);",
			"MPI_Datatype recorded;", "MPI_Type_contiguous(3, MPI_UINT64_T, &recorded);", "MPI_Type_commit(&recorded);")
	}
	has := func(view library.View) bool { return slices.Contains(slices.Concat(c.SendViews, c.ReceiveViews), view) }
	if has(library.Strided) {
		lines = append(lines, "MPI_Datatype strided;",
			fmt.Sprintf("MPI_Type_create_resized(%s, 0, %d, &strided);", element, 2*width), "MPI_Type_commit(&strided);")
	}
	if has(library.Pairs) {
		lines = append(lines, "MPI_Datatype pair, pairs;",
			fmt.Sprintf("MPI_Type_create_indexed_block(2, 1, (int[]){3, 1}, %s, &pair);", element),
			fmt.Sprintf("MPI_Type_create_resized(pair, 0, %d, &pairs);", 5*width), "MPI_Type_commit(&pairs);")
	}
	return source.C.ByRank(len(memories), "    ", func(int) []string { return lines })
}

// invocation is the call of one rank. Its lists must outlive the function if the call does.
func invocation(c library.Case, m library.Memory, suffix string) (lines []string) {
	var passed []string
	for parameter := range strings.FieldsSeq(collectiveOf[c.Function.Name].parameters) {
		switch side, name, _ := strings.Cut(parameter, "."); side {
		case "root":
			passed = append(passed, fmt.Sprint(c.Root))
		case "op":
			passed = append(passed, strings.Replace(operatorName(c), recorded, "op", 1))
		default:
			which := map[string]library.Side{"S": library.SendSide, "R": library.ReceiveSide}[side]
			text, declaration := argumentsOf(c, m, which).inC(c, name, strings.Fields(which.String())[0]+"_"+name, suffix)
			passed = append(passed, text)
			lines = append(lines, declaration...)
		}
	}
	passed = append(passed, "comm"+suffix)
	if c.Function.Mode == library.Persistent {
		passed = append(passed, "MPI_INFO_NULL")
	}
	if c.Function.Mode != library.Blocking {
		passed = append(passed, "&request"+suffix)
	}
	return append(lines, fmt.Sprintf("%v(%s);", c.Function, strings.Join(passed, ", ")))
}

var specialAddresses = map[int]string{inPlace: "MPI_IN_PLACE", null: "NULL", junk: "(void *)64"}

// inC writes one argument. A list is declared first, as a variable.
func (a arguments) inC(c library.Case, parameter, variable, suffix string) (text string, declaration []string) {
	datatype := func(code int) string {
		special := map[int]string{null: "MPI_DATATYPE_NULL", junk: "MPI_LONG_DOUBLE", 0: typeName(c)}
		if code <= 0 {
			return special[code]
		}
		return string(views[code])
	}
	switch {
	case parameter == "buffer" && a.address < 0:
		return specialAddresses[a.address], nil
	case parameter == "buffer":
		return fmt.Sprintf("memory%s + %d", suffix, a.address/c.ElementType().Bytes), nil
	case parameter == "count":
		return fmt.Sprint(a.count), nil
	case parameter == "type":
		return datatype(a.datatype), nil
	case a.lists != 0:
		return specialAddresses[a.lists], nil
	case parameter == "types":
		declaration = []string{fmt.Sprintf("static MPI_Datatype %s[%d];", variable, max(len(a.datatypes), 1))}
		for i, code := range a.datatypes {
			declaration = append(declaration, fmt.Sprintf("%s[%d] = %s;", variable, i, datatype(code)))
		}
		return variable, declaration
	}
	item, list := "int", a.counts
	if isLarge(c.Function) {
		item = "MPI_Count"
	}
	if parameter == "offsets" {
		list = a.offsets
		if isLarge(c.Function) || c.Function.Neighbourhood && c.Function.Separate {
			item = "MPI_Aint"
		}
	}
	return variable, []string{fmt.Sprintf("static %s %s[] = %s;", item, variable, braces(list))}
}

// braces writes an initialiser, which C does not allow to be empty.
func braces(numbers []int) string {
	if len(numbers) == 0 {
		return "{0}"
	}
	return "{" + source.Commas(numbers) + "}"
}
