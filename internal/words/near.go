package words

// IsNearMiss reports whether a word may be a misspelling of another: apart from letter case and
// separators, they differ by one slip, or by two if both are long. A slip is a letter that is added, dropped,
// changed, or swapped with the next.
func IsNearMiss(word, meant string) bool {
	const longWord = 6
	if len(meant) < 2 || len(word) > 2*len(meant)+2 {
		return false
	}
	word = Squeeze(word)
	meant = Squeeze(meant)
	if min(len(word), len(meant)) >= longWord {
		return within(word, meant, 2)
	}
	return within(word, meant, 1)
}

func within(a, b string, slips int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a = a[1:]
		b = b[1:]
	}
	switch {
	case a == "" || b == "":
		return len(a)+len(b) <= slips
	case slips == 0:
		return false
	case len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && within(a[2:], b[2:], slips-1):
		return true
	}
	return within(a[1:], b[1:], slips-1) || within(a[1:], b, slips-1) || within(a, b[1:], slips-1)
}
