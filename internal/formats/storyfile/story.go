// Package storyfile reads and writes a saved counterexample of the explorer.
package storyfile

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/formats/jsonfile"
)

const storyFormat = "tilecheck-story/1"

// Story is a saved counterexample of the explorer, with all that is needed to replay it.
type Story struct {
	// Flags are the flags of explore that say what was explored.
	Flags []string `json:"flags"`
	// File is the name of the file that was explored, if one was, and Text is what it held.
	File string `json:"file,omitempty"`
	Text string `json:"text,omitempty"`
	// Part picks one of the file's schedules or modes, from 0.
	Part int `json:"part,omitempty"`
	// PerMessage, for MSCCL XML, is the most chunks in a message, on the connections of the file's protocol.
	// With 0 the steps are whole, and the flags say what a connection holds.
	PerMessage int `json:"chunks_per_message,omitempty"`
	// Message is for people. A replay works it out again.
	Message        string          `json:"message,omitempty"`
	Counterexample json.RawMessage `json:"counterexample"`
}

// Write writes a story that [Read] reads.
func Write(w io.Writer, story Story) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Format string `json:"format"`
		Story
	}{storyFormat, story})
}

// IsStory reports whether the file says that it is a story, of any version.
func IsStory(source files.Source) bool {
	return strings.HasPrefix(jsonfile.DeclaredFormat(source), "tilecheck-story/")
}

// Read reads a saved counterexample. Whether it fits its model is for the explorer to say.
func Read(source files.Source) (story Story, err error) {
	r := jsonfile.NewReader(source)
	start, versioned := r.NextOffset(), false
	keys := []string{"format", "flags", "file", "text", "part", "chunks_per_message", "counterexample"}
	err = r.NotingObject(keys, func(key string) (err error) {
		switch key {
		case "format":
			versioned, err = IsStory(source), r.Version(storyFormat)
		case "flags":
			story.Flags, err = jsonfile.ListOf(r, r.Text)
		case "file":
			story.File, err = r.Text()
		case "text":
			story.Text, err = r.Text()
		case "part":
			var part int64
			part, err = r.Integer()
			story.Part = int(part)
		case "chunks_per_message":
			var chunks int32
			chunks, err = r.Int32()
			story.PerMessage = int(chunks)
		default:
			story.Counterexample, err = readCounterexample(r)
		}
		return err
	})
	switch {
	case err != nil:
	case !versioned:
		err = source.Errorf(source.LineAt(start), "it is not a story: its \"format\" is not %q", storyFormat)
	case story.Counterexample == nil:
		err = r.Missing(start, "counterexample")
	case r.More():
		err = source.Errorf(source.LineAt(r.NextOffset()), "more follows the story")
	}
	return story, err
}
