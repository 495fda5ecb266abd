package job

import (
	"fmt"
	"path"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
)

// A Stack is the frames of a call, innermost first.
type Stack struct{ Frames []Frame }

// A Frame is a line of source code.
type Frame struct {
	Function, File string
	Line           int64
}

// InTorch reports whether the frame is PyTorch's own, in Python or in native code.
func (f Frame) InTorch() bool {
	file := "/" + strings.ReplaceAll(f.File, `\`, "/")
	return strings.Contains(file, "/torch/") || f.File == "??" || path.Ext(file) == ".so" || strings.HasPrefix(f.Function, "c10d::")
}

func (f Frame) String() string {
	if f.Line == 0 {
		return words.Clip(f.File, 200)
	}
	return fmt.Sprintf("%s:%d", words.Clip(f.File, 200), f.Line)
}

// Source returns the user's own line, which is the innermost outside PyTorch, or "" if there is none.
func (s *Stack) Source() string {
	if s == nil {
		return ""
	}
	for _, frame := range s.Frames {
		if !frame.InTorch() {
			return frame.String()
		}
	}
	return ""
}
