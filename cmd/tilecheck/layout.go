package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tilecheck/tilecheck/internal/check/geometry"
	"github.com/tilecheck/tilecheck/internal/render"
	"github.com/tilecheck/tilecheck/model/layout"
	"github.com/tilecheck/tilecheck/model/mesh"
	"github.com/tilecheck/tilecheck/spec"
)

type layoutCommand struct {
	tileFlags
	output
	format string
	expect string
}

func init() {
	var l layoutCommand
	cmd := &cobra.Command{
		Use:   "layout EXPRESSION",
		Short: "Evaluate and draw a layout",
		Example: `  tilecheck layout 'composition((4,2):(1,8), 2:2)'
  tilecheck layout 'logical_divide((8,8):(1,8), (2,4))' --expect '((2,4),(4,2)):((1,2),(8,32))'
  tilecheck layout 'padded(5x7, 2x4)'
  tilecheck layout --mesh 'cta=4[2] / thread=128(4,32)[1]'`,
		Long: `Evaluate a layout in CuTe's notation, draw its offsets, and say whether it is injective and dense.
An operation that cannot obey its law is refused. With --tile or --mesh, draw their ranks instead.

An expression is SHAPE:STRIDE, or one of these with expressions for A and B:
  ` + strings.Join(layout.Functions(), "\n  "),
		RunE: func(_ *cobra.Command, args []string) error { return l.run(args) },
	}
	l.tileFlags.register(cmd)
	l.output.register(cmd)
	cmd.Flags().StringVar(&l.format, "format", "text", "the `FORMAT`: text, json or html")
	cmd.Flags().StringVar(&l.expect, "expect", "", "judge a claimed answer, a `LAYOUT` or a coordinate: exit 1 if it is wrong")
	root.AddCommand(cmd)
}

func (l *layoutCommand) run(args []string) error {
	write := map[string]func(render.Layout, io.Writer) error{
		"text": render.Layout.WriteText, "json": render.Layout.WriteJSON, "html": render.Layout.WriteHTML,
	}[strings.ToLower(l.format)]
	if write == nil {
		return fmt.Errorf("--format: %.40q is not text, json or html", l.format)
	}
	if l.given() == (len(args) > 0) {
		return errors.New("layout needs one of an expression, such as '(4,2):(1,8)', --tile and --mesh")
	}
	expression := strings.Join(args, " ")
	described, err := l.describe(expression)
	if l.flags.Changed("expect") {
		described, err = l.judge(expression, described, err)
	}
	if err != nil {
		return err
	}
	escape := l.containment()
	if escape != nil {
		described.Notes = slices.Insert(described.Notes, 0, fmt.Sprintf("%s is violated: %v", spec.MeshContainment, escape))
	}
	switch err := l.write(func(w io.Writer) error { return write(described, w) }); {
	case err != nil:
		return err
	case escape != nil || described.Claim != nil && !described.Claim.Right:
		return exitViolated
	case !described.Decided() && described.Claim == nil:
		return exitCannotTell
	}
	return nil
}

func (l *layoutCommand) describe(expression string) (render.Layout, error) {
	if !l.given() {
		value, err := layout.Evaluate(expression)
		if err != nil {
			return render.Layout{}, err
		}
		return render.NewLayout(value), nil
	}
	tile, err := l.tile()
	described := render.NewTileLayout(tile)
	if l.mesh != nil {
		described.Notes = slices.Insert(described.Notes, 0, l.mesh.String())
	}
	return described, err
}

// judge adds the verdict on --expect. A claim can be judged by its law even where the operation is refused.
func (l *layoutCommand) judge(expression string, described render.Layout, refusal error) (render.Layout, error) {
	var wrong string
	var err error
	if refusal == nil {
		wrong, err = geometry.WrongClaim(expression, described.Value(), l.expect)
	} else {
		var judged bool
		wrong, judged = geometry.UnlawfulClaim(expression, l.expect)
		if !judged {
			return described, refusal
		}
		described.Notes = []string{refusal.Error()}
		call, _ := geometry.PlainCall(expression) // no other claim is judged
		described.Refused = &call
	}
	if err != nil {
		return described, fmt.Errorf("--expect: %w", err)
	}
	described.Claim = &render.Claim{Answer: strings.TrimSpace(l.expect), Right: wrong == "", Why: wrong}
	return described, nil
}

func (l *layoutCommand) containment() error {
	if l.mesh == nil {
		return nil
	}
	_, err := mesh.ParseContained(l.flags.Lookup("mesh").Value.String())
	return err
}
