package commands

import (
	"context"
	"fmt"

	"github.com/tilecheck/tilecheck/internal/check/jobs"
	"github.com/tilecheck/tilecheck/internal/job"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/spec"
)

func (c Checker) checkJob(ctx context.Context, j *job.Job, base spec.Result) ([]spec.Result, error) {
	if c.Header.Op != "" || c.Header.Entries != nil || c.Header.Down != nil {
		return nil, fmt.Errorf("%s: --op, --root and --down say nothing of a job, whose logs have its calls", base.Subject)
	}
	if c.Header.Members != nil {
		size := c.Header.Members.Len()
		if size < len(j.Logs) || size > job.MaxRanks {
			return nil, fmt.Errorf("%s: the job has %s, so its world cannot have %s", base.Subject,
				words.Count(len(j.Logs), "rank"), words.Number(size))
		}
		j.Logs = append(j.Logs, make([]*job.Log, size-len(j.Logs))...)
	}
	return jobs.Check(ctx, j, c.Laws, base)
}
