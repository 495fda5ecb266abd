package geometry

import (
	"strings"
	"testing"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/model/layout"
)

func TestWrongClaims(t *testing.T) {
	const modes = "its offsets are right, but its shape "
	for _, c := range []struct{ expression, value, claim, want string }{
		{"coalesce(x)", "8:1", "(2,4):(1,2)", ""},
		{"coalesce(x)", "8:1", "4:1", "its size is 4, not 8"},
		{"coalesce(x)", "8:1", "(2,4):(1,3)", "it gives offset 3 at index 2, not 2"},
		{"composition(x, y)", "(2,4):(1,2)", "((2,(2,2))):((1,(2,4)))", ""},
		{"Composition(x, y)", "(2,4):(1,2)", "8:1", modes + "8 does not keep the modes of (2,4)"},
		{"logical_divide(x, y)", "(2,4):(1,2)", "(4,2):(1,4)", modes + "(4,2) does not keep the modes of (2,4)"},
		{"logical_product(x, y)", "8:1", "(2,4):(1,2)", ""},
	} {
		got := testkit.Must(WrongClaim(c.expression, testkit.Must(layout.Parse(c.value)), c.claim))
		if got != c.want {
			t.Errorf("%s is %s, and the claim %s gives %q, want %q", c.expression, c.value, c.claim, got, c.want)
		}
	}
	pair := testkit.Must(layout.ParseTuple("(1,2)"))
	if right, wrong := testkit.Must(WrongClaim("", pair, "(1, 2)")), testkit.Must(WrongClaim("", pair, "(2,1)")); right != "" || wrong != "the answer is (1,2)" {
		t.Errorf("claims of a tuple give %q and %q", right, wrong)
	}
	for _, value := range []layout.Value{pair, testkit.Must(layout.Parse("8:1"))} {
		if _, err := WrongClaim("", value, "("); err == nil {
			t.Errorf("a claim that cannot be read is compared with %v", value)
		}
	}
}

func TestOnlyOneOperationOnPlainLayoutsIsJudgedByItsLaw(t *testing.T) {
	const lawful, unlawful, unjudged = "lawful", "unlawful", "unjudged"
	for question, want := range map[string]string{
		"composition((4,2):(1,8), (2,2):(2,4)) = (2,2):(2,8)": lawful,
		"composition((4,2):(1,8),(2,2):(2,4)) = (2,2):(2,4)":  unlawful,
		"right_inverse((2,2):(2,1)) = (2,2):(2,1)":            lawful,
		"right_inverse((2,2):(2,1)) = 4:1":                    unlawful,
		"composition((4,2):(1,8), 2:1) = (":                   unjudged,
		"composition((4,2):(1,8), (2,2)) = 4:1":               unjudged,
		"composition(coalesce(8:1), 2:1) = 2:1":               unjudged,
		"composition(8:1) = 8:1":                              unjudged,
		"coalesce(8:1) = 8:1":                                 unjudged,
	} {
		expression, claim, _ := strings.Cut(question, " = ")
		got := lawful
		if why, judged := UnlawfulClaim(expression, claim); !judged {
			got = unjudged
		} else if why != "" {
			got = unlawful
		}
		if got != want {
			t.Errorf("%s is %s, want %s", question, got, want)
		}
	}
}
