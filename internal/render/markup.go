package render

import (
	_ "embed"
	"fmt"
	"html"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

//go:embed page.css
var styleSheet string

// maxShownChars is where a page cuts any one piece of text.
const maxShownChars = 8000

// markup is HTML or SVG under construction. Text gets into it only through add, which escapes it.
type markup struct{ strings.Builder }

// fact is a row of a list of definitions.
type fact struct{ name, value string }

// escaped is text that is already markup.
type escaped string

// add writes a constant format, in which every verb is %v. Each argument is shown as text.
func (m *markup) add(format escaped, args ...any) {
	shown := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case escaped:
			shown[i] = string(arg)
		case float64:
			shown[i] = strings.TrimSuffix(strconv.FormatFloat(arg, 'f', 1, 64), ".0")
		default:
			shown[i] = html.EscapeString(words.Printable(words.Clip(fmt.Sprint(arg), maxShownChars)))
		}
	}
	fmt.Fprintf(m, string(format), shown...)
}

func (m *markup) escaped() escaped { return escaped(m.String()) }

// document makes a whole page. Its policy lets it fetch nothing. A frame inherits the policy, so a
// page with a sandboxed frame has to allow inline scripts; it has none of its own.
func document(title string, body *markup) string {
	policy := "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
	if strings.Contains(body.String(), "<iframe") {
		policy += "; script-src 'unsafe-inline'"
	}
	var m markup
	m.add(`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="%v">
<title>%v</title>
<style>
%v</style>
</head>
<body>
<main>
%v</main>
</body>
</html>
`, escaped(policy), title, escaped(styleSheet), body.escaped())
	return m.String()
}
