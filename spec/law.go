package spec

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Law is the stable id of a law, such as "cast/exactly-once".
type Law string

var (
	catalogue  []Law
	statements = map[Law]string{}
)

// families orders the catalogue from the ground up.
var families = []string{
	"tile", "tiling", "cast", "exec", "trace", "delivery", "linear", "call", "job", "program", "data", "explore",
	"layout", "padded", "mesh", "warp", "conform", "mpi", "torch", "checker", "claim",
}

func define(law Law, statement string) Law {
	catalogue = append(catalogue, law)
	statements[law] = statement
	return law
}

// Laws returns the whole catalogue, family by family.
func Laws() []Law {
	laws := slices.Clone(catalogue)
	slices.SortStableFunc(laws, func(a, b Law) int {
		return slices.Index(families, a.Family()) - slices.Index(families, b.Family())
	})
	return laws
}

// Statement returns the law in one sentence, or "" for an id that is not in the catalogue.
func (l Law) Statement() string { return statements[l] }

// Family returns the part of the id before the slash.
func (l Law) Family() string {
	family, _, _ := strings.Cut(string(l), "/")
	return family
}

// IsClaim reports whether this is a tempting claim that is known to be false.
func (l Law) IsClaim() bool { return l.Family() == "claim" }

// Filter picks laws. The zero value picks them all.
type Filter struct{ picked []Law }

// NewFilter picks the laws that match any pattern. A pattern is an id, a family, the name after
// the slash, or any of them with * and ? as wildcards. One that matches no law is refused.
func NewFilter(patterns ...string) (Filter, error) {
	var filter Filter
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".")
	for _, pattern := range patterns {
		glob := wildcards.Replace(regexp.QuoteMeta(strings.Trim(strings.ToLower(pattern), "/ ")))
		matcher, err := regexp.Compile(`(^|/)` + glob + `(/|$)`)
		before := len(filter.picked)
		for _, law := range catalogue {
			if err == nil && matcher.MatchString(string(law)) {
				filter.picked = append(filter.picked, law)
			}
		}
		if len(filter.picked) == before {
			return Filter{}, fmt.Errorf("%q matches no law; `tilecheck laws` lists them", pattern)
		}
	}
	return filter, nil
}

// Picks reports whether the law is to be checked.
func (f Filter) Picks(law Law) bool { return f.picked == nil || slices.Contains(f.picked, law) }

// With returns a filter that picks more laws as well.
func (f Filter) With(more ...Law) Filter {
	if f.picked == nil {
		return f
	}
	return Filter{slices.Concat(f.picked, more)}
}

// Among returns those of laws that are to be checked.
func (f Filter) Among(laws []Law) []Law {
	return slices.DeleteFunc(slices.Clone(laws), func(law Law) bool { return !f.Picks(law) })
}
