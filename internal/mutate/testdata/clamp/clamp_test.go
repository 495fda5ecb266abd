package clamp

import "testing"

func TestClampedSum(t *testing.T) {
	if clampedSum(1, 4, 9) != 6 || clampedSum(9, 4, 9) != 9 {
		t.Fail()
	}
}
