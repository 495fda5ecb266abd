// Package words turns counts, lists and other people's text into parts of a message or a command,
// and reduces the names that people type to one spelling.
package words

import (
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number writes n with thousands separators. It is for counts; ranks are written bare.
func Number[N ~int | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes "1 rank" or "2 ranks". The noun's plural must be regular.
func Count[N ~int | ~int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// List writes "a, b and c". When total is more than the items given, it ends "and 7 more".
func List[T any](items []T, total int) string {
	parts := make([]string, len(items), len(items)+1)
	for i, item := range items {
		parts[i] = fmt.Sprint(item)
	}
	if total > len(items) {
		parts = append(parts, Number(total-len(items))+" more")
	}
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	last := len(parts) - 1
	return strings.Join(parts[:last], ", ") + " and " + parts[last]
}

// ranksShown is how many ranks [Ranks] lists before it counts the rest.
const ranksShown = 6

// Ranks writes "rank 3" or "ranks 1, 2 and 5": each rank once, in order. It never ends in "and 1 more".
func Ranks[R ~int | ~int64](ranks []R) string {
	ranks = slices.Compact(slices.Sorted(slices.Values(ranks)))
	if len(ranks) == 1 {
		return fmt.Sprint("rank ", ranks[0])
	}
	shown := ranks
	if len(ranks) > ranksShown+1 {
		shown = ranks[:ranksShown]
	}
	return "ranks " + List(shown, len(ranks))
}

// Clip shortens text from outside to at most limit characters and an ellipsis.
func Clip(text string, limit int) string {
	for offset := range text {
		if limit == 0 {
			return text[:offset] + "…"
		}
		limit--
	}
	return text
}

// Fold drops letter case and the space around a word, which mean nothing in a name that someone typed.
func Fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// Squeeze drops letter case and separators, so that "All-Reduce" and "all_reduce" are one name.
func Squeeze(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Printable spells out control characters and invalid bytes, so that text cannot drive a terminal.
func Printable(text string) string {
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if unicode.IsGraphic(r) && (r != utf8.RuneError || size > 1) {
			out.WriteString(text[:size])
		} else {
			out.WriteString(strings.Trim(strconv.Quote(text[:size]), `"`))
		}
		text = text[size:]
	}
	return out.String()
}

var bareWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command joins arguments into one printable line that a shell splits back into the same arguments.
func Command(args ...string) string {
	quoted := make([]string, len(args))
	for i, arg := range args {
		switch {
		case bareWord.MatchString(arg):
			quoted[i] = arg
		case Printable(arg) == arg:
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		default:
			quoted[i] = escapedWord(arg)
		}
	}
	return strings.Join(quoted, " ")
}

// escapedWord uses the shell's $'...' form, the only one that can spell a control character.
func escapedWord(arg string) string {
	var out strings.Builder
	for _, b := range []byte(arg) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&out, `\%03o`, b)
		} else {
			out.WriteByte(b)
		}
	}
	return "$'" + out.String() + "'"
}

// Choices writes "a, b or c".
func Choices(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " or " + items[last]
}

// Limit writes a bound: a large power of two as "2^28", one less as "2^31 - 1", and any other as [Number] does.
func Limit[N ~int | ~int64](n N) string {
	const leastPower = 1 << 16
	switch {
	case n >= leastPower && n&(n-1) == 0:
		return fmt.Sprint("2^", bits.Len64(uint64(n))-1)
	case n >= leastPower && n&(n+1) == 0:
		return fmt.Sprint("2^", bits.Len64(uint64(n)), " - 1")
	}
	return Number(n)
}

// Bytes writes a size in the largest unit that divides it, as in "256 MiB".
func Bytes[N ~int | ~int64](n N) string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB"}
	for len(units) > 1 && n != 0 && n%1024 == 0 {
		n /= 1024
		units = units[1:]
	}
	return Number(n) + " " + units[0]
}
