package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/tilecheck/tilecheck/internal/mutate/mutant"
)

// A mutation is one operator changed.
type mutation struct {
	id     mutant.ID
	at     token.Position
	change string
}

func (m mutation) String() string { return fmt.Sprintf("%v: %s", m.at, m.change) }

// swaps gives, for an operator, the switch that stands for it and the operator that its mutant has.
var swaps = map[token.Token]struct {
	function string
	becomes  token.Token
}{
	token.LSS: {"Less", token.LEQ},
	token.LEQ: {"AtMost", token.LSS},
	token.GTR: {"Greater", token.GEQ},
	token.GEQ: {"AtLeast", token.GTR},
	token.ADD: {"Plus", token.SUB},
	token.SUB: {"Minus", token.ADD},
	token.MUL: {"Times", token.QUO},
	token.QUO: {"Over", token.MUL},
	token.REM: {"Modulo", token.MUL},
}

// rewriter puts the operators of one file behind switches.
type rewriter struct {
	files  *token.FileSet
	info   *types.Info
	source []byte
	// found gathers the mutations of all files, so that their IDs differ.
	found *[]mutation
}

func (r *rewriter) file(file *ast.File) string {
	start := r.offset(file.Name.End())
	imported := fmt.Sprintf("; import mutant_ %q", module+"/internal/mutate/mutant")
	return string(r.source[:start]) + imported + r.within(file, start, len(r.source)) + "\nvar _ mutant_.ID\n"
}

func (r *rewriter) offset(pos token.Pos) int { return r.files.Position(pos).Offset }

// within returns a stretch of the source, with the operators below a node rewritten.
func (r *rewriter) within(parent ast.Node, start, end int) string {
	var text strings.Builder
	ast.Inspect(parent, func(node ast.Node) bool {
		if expression, ok := node.(ast.Expr); ok && r.isConstant(expression) {
			return false
		}
		switch node.(type) {
		case *ast.BinaryExpr, *ast.UnaryExpr, *ast.IncDecStmt:
			if node != parent {
				text.Write(r.source[start:r.offset(node.Pos())])
				text.WriteString(r.rewrite(node))
				start = r.offset(node.End())
				return false
			}
		}
		return true
	})
	text.Write(r.source[start:end])
	return text.String()
}

func (r *rewriter) rewrite(node ast.Node) string {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if !r.isConstant(node) {
			return r.binary(node)
		}
	case *ast.UnaryExpr:
		if node.Op == token.SUB && !r.takesItsTypeFromContext(node) {
			return r.call("Opposite", node.OpPos, "the minus sign is dropped", r.rewrite(node.X))
		}
	case *ast.IncDecStmt:
		if !hasCall(node) { // the counter is evaluated twice
			counter := string(r.source[r.offset(node.X.Pos()):r.offset(node.X.End())])
			return counter + " = " + r.call("Step", node.TokPos, node.Tok.String()+" is reversed", counter, fmt.Sprint(node.Tok == token.INC))
		}
	}
	return r.unchanged(node)
}

// unchanged rewrites only what is below a node.
func (r *rewriter) unchanged(node ast.Node) string {
	return r.within(node, r.offset(node.Pos()), r.offset(node.End()))
}

func (r *rewriter) binary(e *ast.BinaryExpr) string {
	isComparison := e.Op.Precedence() == token.EQL.Precedence()
	basic, _ := r.info.TypeOf(e).Underlying().(*types.Basic)
	isArithmetic := basic != nil && basic.Info()&(types.IsInteger|types.IsFloat) != 0 && !r.takesItsTypeFromContext(e)
	var text string
	if swap, ok := swaps[e.Op]; ok && (isComparison || isArithmetic) {
		text = r.call(swap.function, e.OpPos, fmt.Sprint(e.Op, " becomes ", swap.becomes), r.rewrite(e.X), r.rewrite(e.Y))
	} else {
		text = r.unchanged(e)
	}
	if isComparison {
		return fmt.Sprintf("((%s) != %s)", text, r.call("Negated", e.OpPos, e.Op.String()+" is negated"))
	}
	return text
}

// call records a mutation, and returns the call of its switch.
func (r *rewriter) call(function string, at token.Pos, change string, operands ...string) string {
	id := mutant.ID(len(*r.found) + 1)
	*r.found = append(*r.found, mutation{id, r.files.Position(at), change})
	return fmt.Sprintf("mutant_.%s(%d, %s)", function, id, strings.Join(operands, ", "))
}

func (r *rewriter) isConstant(e ast.Expr) bool { return r.info.Types[e].Value != nil }

// takesItsTypeFromContext is true of an expression such as 1<<n - 1, which would be an int as an argument.
func (r *rewriter) takesItsTypeFromContext(e ast.Expr) bool {
	if r.isConstant(e) {
		return true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		return r.takesItsTypeFromContext(e.X)
	case *ast.BinaryExpr:
		return r.takesItsTypeFromContext(e.X) && (e.Op == token.SHL || e.Op == token.SHR || r.takesItsTypeFromContext(e.Y))
	}
	return false
}

func hasCall(node ast.Node) bool {
	for below := range ast.Preorder(node) {
		if _, ok := below.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}
