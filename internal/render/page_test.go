package render

import (
	"strings"
	"testing"
)

func TestLongJSONBreaksAfterCommas(t *testing.T) {
	for text, want := range map[string]string{
		`request: {"type":"route","sizes":[30,40],"down":[]}`: `request: {"type":"route",|"sizes":[30,40],"down":[]}`,
		`reply: {"id": 1, "ingress": 1000, "steps": []}`:      `reply: {"id": 1,|"ingress": 1000, "steps": []}`,
		`request: {"type":"route","down":[10]}`:               `request:|{"type":"route","down":[10]}`,
		`plain words, and a number: 1,024 of them`:            `plain words, and a number:|1,024 of them`,
		`one, ` + strings.Repeat("x", 31):                     `one,|` + strings.Repeat("x", 30) + `|x`,
	} {
		if got := strings.Join(wrapped(text, 30), "|"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
