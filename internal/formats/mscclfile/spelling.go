package mscclfile

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/words"
)

// This file notes where well-formed XML is not in the narrow form that the runtimes read. They share one tokeniser.
const (
	// attributesRead is how many attributes of a tag are kept. Each space outside a value begins one.
	attributesRead = 16
	longestToken   = 254
	// obstaclesKept is how many obstacles are recorded for each runtime.
	obstaclesKept = 8
)

var (
	everyRuntime  = msccl.Runtimes
	rcclAndAzure  = []*msccl.Runtime{msccl.RCCL, msccl.Azure}
	onlyMicrosoft = []*msccl.Runtime{msccl.Microsoft}
)

// obstacles holds, for each runtime, why it cannot load a file.
type obstacles map[*msccl.Runtime][]msccl.Obstacle

func (o obstacles) add(runtimes []*msccl.Runtime, line int, why string) {
	for _, runtime := range runtimes {
		known := slices.ContainsFunc(o[runtime], func(earlier msccl.Obstacle) bool { return earlier.Why == why })
		if !known && len(o[runtime]) < obstaclesKept {
			o[runtime] = append(o[runtime], msccl.Obstacle{Line: line, Why: why})
		}
	}
}

func (e *xmlElement) obstaclef(runtimes []*msccl.Runtime, format string, args ...any) {
	e.obstacles.add(runtimes, e.line, fmt.Sprintf(format, args...))
}

// attribute is one that some runtime knows.
type attribute struct {
	name       string
	demandedBy []*msccl.Runtime
}

func demandedByAll(names ...string) (attributes []attribute) {
	for _, name := range names {
		attributes = append(attributes, attribute{name, everyRuntime})
	}
	return attributes
}

var attributesOf = map[string][]attribute{
	"algo": append(demandedByAll("proto", "nchannels", "nchunksperloop", "ngpus", "coll", "inplace"),
		attribute{"outofplace", rcclAndAzure}, attribute{"minBytes", rcclAndAzure}, attribute{"maxBytes", rcclAndAzure},
		attribute{"name", onlyMicrosoft}, attribute{"nthreads", nil}),
	"gpu":  demandedByAll("id", "i_chunks", "o_chunks", "s_chunks"),
	"tb":   demandedByAll("id", "send", "recv", "chan"),
	"step": demandedByAll("s", "type", "srcbuf", "srcoff", "dstbuf", "dstoff", "cnt", "depid", "deps", "hasdep"),
}

// checkSyntax looks at one token, and the text that it was read from.
func (w *xmlWalk) checkSyntax(token xml.Token, text []byte, line int) {
	why := ""
	switch token.(type) {
	case xml.ProcInst, xml.Directive:
		why = "an XML declaration or a DOCTYPE is not understood"
	case xml.CharData:
		rest := bytes.TrimLeft(text, " \r\n")
		if len(rest) > 0 {
			line += bytes.Count(text[:len(text)-len(rest)], []byte("\n"))
			why = "only spaces and line ends may stand between tags, and no tab"
		}
	case xml.Comment:
		word := text[1:bytes.IndexAny(text, " >/\r\n")]
		if len(word) > longestToken || bytes.Contains(word, []byte("=")) {
			why = "the comment needs a space after <!--"
		}
	case xml.EndElement:
		if bytes.ContainsAny(text, " \t\r\n") {
			why = "a closing tag may hold no space"
		}
	case xml.StartElement:
		why = w.scanTag(text)
	}
	if why != "" {
		w.obstacles.add(everyRuntime, line, why)
	}
}

// attributePlace is where an attribute stands in its tag.
type attributePlace struct {
	// offset is that of the first byte of its name, and spaces counts those before it that are outside values.
	offset, spaces int
}

// scanTag finds the attributes of a well-formed opening tag. It returns why the runtimes cannot read it, or "".
func (w *xmlWalk) scanTag(tag []byte) (why string) {
	w.places = w.places[:0]
	spaces := 0
	expectsName := false
	for i := 0; i < len(tag); i++ {
		switch c := tag[i]; c {
		case ' ':
			spaces++
			expectsName = expectsName || len(w.places) == 0
		case '\t', '\r', '\n':
			why = "a tag must be on one line, with no tab"
			expectsName = expectsName || len(w.places) == 0
		case '"', '\'':
			length := bytes.IndexByte(tag[i+1:], c)
			switch next := tag[i+length+2]; {
			case c == '\'':
				why = "a value must be in double quotes"
			case tag[i-1] != '=' || tag[i-2] == ' ':
				why = "no space may stand beside the = of an attribute"
			case length > longestToken+1:
				why = "a value is longer than 255 bytes"
			case next > ' ' && next != '/' && next != '>':
				why = "a space must stand between attributes"
			}
			i += length + 1
			expectsName = true
		default:
			if expectsName {
				w.places = append(w.places, attributePlace{offset: i, spaces: spaces})
			}
			expectsName = false
		}
	}
	return why
}

// checkNames looks at the names in an element whose tag begins at some offset, and records those that nobody knows.
func (w *xmlWalk) checkNames(e *xmlElement, offset int) {
	known := attributesOf[e.name]
	var present uint
	for i, given := range e.attributes {
		name := given.Name.Local
		at := i // generators write the attributes of all but <algo> in our order
		if i >= len(known) || known[i].name != name {
			at = slices.IndexFunc(known, func(a attribute) bool { return strings.EqualFold(a.name, name) })
		}
		if at < 0 {
			w.ignore(e, given.Name, offset+w.places[i].offset)
			continue
		}
		present |= 1 << at
		switch {
		case name != known[at].name || given.Name.Space != "":
			e.obstaclef(everyRuntime, "the attribute %s must be spelt %s", qualified(given.Name), known[at].name)
		case w.places[i].spaces > attributesRead:
			e.obstaclef(everyRuntime, "%s is not seen: only %d attributes are read, and each extra space counts as one",
				name, attributesRead)
		}
		checkWord(e, known[at].name, given.Value)
	}
	for at, a := range known {
		if present&(1<<at) == 0 {
			e.obstaclef(a.demandedBy, "<%s> has no %s", e.name, a.name)
		}
	}
}

func qualified(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

// checkWord demands the exact spelling of a value that is a word, even where the step does not use it.
func checkWord(e *xmlElement, name, value string) {
	switch name {
	case "coll", "type":
		if value != words.Fold(value) {
			e.obstaclef(everyRuntime, "%s is %.40q, but must be spelt %.40q", name, value, words.Fold(value))
		}
	case "srcbuf", "dstbuf":
		if value != "i" && value != "o" && value != "s" {
			e.obstaclef(everyRuntime, "%s is %.40q, not exactly i, o or s", name, value)
		}
	}
}

// ignore records an unknown attribute, and the missing one that it may be a misspelling of.
func (w *xmlWalk) ignore(e *xmlElement, name xml.Name, offset int) {
	text := qualified(name)
	meant := ""
	for _, a := range attributesOf[e.name] {
		if words.IsNearMiss(text, a.name) && !e.has(a.name) {
			meant = a.name
			break
		}
	}
	w.ignored.Add([]byte(text), meant, files.Span{Begin: offset, End: offset + len(text)})
}

var cInteger = regexp.MustCompile(`^[-+]?(0[xX][0-9a-fA-F]+|0[0-7]*|[1-9][0-9]*)`)

// readAsC reads a number as the runtimes do, with strtol: 010 is 8, and 1e3 is 1. It reports whether that
// takes the whole text.
func readAsC(text string) (n int64, whole bool) {
	text = strings.TrimSpace(text)
	n, err := strconv.ParseInt(text, 10, 64)
	if err == nil && (n == 0 || strings.TrimLeft(text, "+-")[0] != '0') {
		return n, true
	}
	number := cInteger.FindString(text)
	n, err = strconv.ParseInt(number, 0, 64) // like strtol, it gives 0 for no digits and the nearest value for too many
	return n, err == nil && number == text
}
