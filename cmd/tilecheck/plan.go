package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/collective"
	"github.com/tilecheck/tilecheck/internal/commands"
	"github.com/tilecheck/tilecheck/internal/formats/schedulefile"
	"github.com/tilecheck/tilecheck/internal/render"
	"github.com/tilecheck/tilecheck/model"
)

type planCommand struct {
	planFlags
	output
	op           model.Op
	reverse      bool
	format, view string
}

func init() {
	var p planCommand
	cmd := &cobra.Command{
		Use:   "plan --tile TILE",
		Short: "Show the tree and the schedule that a tiling makes",
		Example: `  tilecheck plan --tile 2x4 --tiling bisection
  tilecheck plan --tile host=2,gpu=4 --select gpu=0:4:2 --down 0
  tilecheck plan --tile 2x4 --reverse --format json -o reduce.json
  tilecheck plan --tile 4x4 --tiling fanout:3 --format html -o plan.html`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return p.run() },
	}
	p.planFlags.register(cmd)
	p.output.register(cmd)
	cmd.Flags().Var(flagOf(&p.op, "OP", "broadcast", model.ParseOp), "op", collective.TreeChoices())
	cmd.Flags().BoolVar(&p.reverse, "reverse", false, "lead the steps towards the root, last step first")
	cmd.Flags().StringVar(&p.format, "format", "text", "the `FORMAT`: text, json (a schedule file), dot or html")
	cmd.Flags().StringVar(&p.view, "view", "routed", "the `TREE` to draw: routed, send, hop or decomposition")
	root.AddCommand(cmd)
}

func (p *planCommand) run() error {
	write := map[string]func(render.Plan, io.Writer) error{
		"text": render.Plan.WriteText, "json": writeScheduleFile, "dot": render.Plan.WriteDOT, "html": render.Plan.WriteHTML,
	}[strings.ToLower(p.format)]
	if write == nil {
		return fmt.Errorf("--format: %.40q is not text, json, dot or html", p.format)
	}
	c, err := p.cast()
	if err != nil {
		return err
	}
	if p.reverse && !p.op.Inward() {
		p.op = model.Schedule{Op: p.op}.Reverse().Op
	}
	stop := startProgress("plan")
	plan, err := commands.Plan(c, p.op, render.View(strings.ToLower(p.view)))
	stop()
	if err != nil {
		return err
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintln(os.Stderr, "warning:", warning)
	}
	if p.toFile() { // on standard output, progress could land in the middle of the plan
		defer startProgress("writing")()
	}
	return p.write(func(w io.Writer) error { return write(plan, w) })
}

func writeScheduleFile(plan render.Plan, w io.Writer) error {
	return schedulefile.Write(w, schedulefile.PlanHeader{
		Tile: plan.Tile, Tiling: fmt.Sprint(plan.Tiling), Order: string(plan.Order),
		Op: plan.Op, Down: plan.Down, Ingress: plan.Ingress,
	}, plan.Steps)
}
