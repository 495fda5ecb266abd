package formats

import (
	"bytes"
	"encoding/json"
	"io"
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
	// Message is for people. A replay works it out again.
	Message        string          `json:"message,omitempty"`
	Counterexample json.RawMessage `json:"counterexample"`
}

// WriteStory writes a story that [ReadStory] reads.
func WriteStory(w io.Writer, story Story) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(struct {
		Format string `json:"format"`
		Story
	}{storyFormat, story})
}

// IsStory reports whether the file says that it is a story, of any version.
func (s Source) IsStory() bool { return s.declares("tilecheck-story/") }

// ReadStory reads a saved counterexample. Whether it fits its model is for the explorer to say.
func ReadStory(source Source) (story Story, err error) {
	r := newJSONReader(source)
	start, versioned := r.nextOffset(), false
	err = r.object([]string{"format", "flags", "file", "text", "part", "counterexample"}, func(key string) (err error) {
		switch key {
		case "format":
			versioned, err = source.IsStory(), r.version(storyFormat)
		case "flags":
			story.Flags, err = listOf(r, r.text)
		case "file":
			story.File, err = r.text()
		case "text":
			story.Text, err = r.text()
		case "part":
			var part int64
			part, err = r.integer()
			story.Part = int(part)
		default:
			var raw []byte
			raw, err = r.raw()
			story.Counterexample = bytes.Clone(raw)
		}
		return err
	})
	switch {
	case err != nil:
	case !versioned:
		err = source.Errorf(source.LineAt(start), "it is not a story: its \"format\" is not %q", storyFormat)
	case story.Counterexample == nil:
		err = r.missing(start, "counterexample")
	case r.more():
		err = source.Errorf(source.LineAt(r.nextOffset()), "more follows the story")
	}
	return story, err
}
