package commands

import (
	"github.com/tilecheck/tilecheck/internal/check"
	"github.com/tilecheck/tilecheck/internal/check/cast"
	"github.com/tilecheck/tilecheck/internal/render/figure"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

func (c Checker) checkTraffic(traffic model.Traffic, base spec.Result) []spec.Result {
	outcome := cast.JudgeTraffic(traffic, c.Listing)
	base.Figure = figure.Traffic(traffic, outcome.Findings)
	base.Counterexample = check.JSON(map[string]any{"ranks": traffic.Members.Len(), "op": traffic.Op, "root": traffic.Root})
	return outcome.Results(c.Laws, base)
}
