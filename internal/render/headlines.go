package render

import (
	"github.com/tilecheck/tilecheck/internal/words"
)

// maxHeadlines is how many causes a report starts with.
const maxHeadlines = 3

// headlines lists the causes that results put first.
func (r Report) headlines() (lines []string) {
	for _, result := range r.Results {
		if result.Headline != "" && len(lines) < maxHeadlines {
			lines = append(lines, words.Printable(words.Clip(result.Headline, 1000)))
		}
	}
	return lines
}
