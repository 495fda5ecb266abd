package delivery

import (
	"fmt"
	"slices"

	"github.com/tilecheck/tilecheck/internal/castlog"
	"github.com/tilecheck/tilecheck/spec"
)

func (c *checker) checkComplete() {
	var open []castlog.Process
	for i, fate := range c.Processes {
		p := castlog.Process(i)
		if (c.IsMember(p) || fate.Logs) && !c.whole[p] && !fate.Crashed {
			open = append(open, p)
		}
	}
	switch {
	case len(open) > 0:
		c.doubtAll("cut-short", c.whyOpen(open))
	case len(c.deliveries.acts) == 0:
		c.doubtAll("nothing-delivered", "no cast was delivered, so the log shows nothing")
	}
}

func (c *checker) whyOpen(open []castlog.Process) string {
	if i := slices.IndexFunc(c.Files, func(f *castlog.File) bool { return f.Damaged > 0 }); i >= 0 {
		return fmt.Sprintf("line %d of %s is damaged, so no log in that file is whole, and %s known to have ended",
			c.Files[i].Damaged, c.Files[i].Name, c.subject(open, "is not", "are not"))
	}
	message := c.subject(open, "has", "have") + " neither ended nor crashed, so more may have come"
	if slices.ContainsFunc(c.Files, func(f *castlog.File) bool { return f.Closed }) {
		unclosed := c.Files[slices.IndexFunc(c.Files, func(f *castlog.File) bool { return !f.Closed })]
		message += fmt.Sprintf(`; an end without a "rank" counts only if every file has one, and %s has none`, unclosed.Name)
	}
	return message
}

// doubtAll gives a reason why no law can be said to hold.
func (c *checker) doubtAll(kind spec.Kind, message string) {
	c.found.Findings.Add(spec.Finding{
		Law: spec.DeliveryComplete, Kind: kind, Message: message, Unsure: true, Breaks: Laws(c.Header)[1:],
	})
}
