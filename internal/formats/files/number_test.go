package files

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"

	"github.com/tilecheck/tilecheck/internal/testkit"
)

func TestWholeNumbersAgreeWithExactArithmetic(t *testing.T) {
	numbers := rapid.StringMatching(`[-+]?[0-9]{1,20}0{0,3}(\.[0-9]{0,3}0{0,18})?([eE][-+]?[0-2]?[0-9])?`)
	testkit.Check(t, func(t *rapid.T) {
		for _, text := range rapid.SliceOfN(numbers, 20, 20).Draw(t, "numbers") {
			exact, _ := new(big.Rat).SetString(text)
			whole := exact.IsInt() && exact.Num().IsInt64()
			if n, err := ParseWhole(text); (err == nil) != whole || whole && n != exact.Num().Int64() {
				t.Fatalf("%s gives %d, %v", text, n, err)
			}
		}
	})
	for _, text := range []string{"", "-", ".", "e3", "1e", "+-1", "1.-0", "1.0.0", "1 0",
		"0x10", "1_0", "NaN", "1e99999", "２"} {
		if n, err := ParseWhole(text); err == nil {
			t.Errorf("%q gives %d", text, n)
		}
	}
}
