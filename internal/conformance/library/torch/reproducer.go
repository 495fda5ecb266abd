package torch

import (
	_ "embed" // for the template
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/tilecheck/tilecheck/internal/conformance/library"
	"github.com/tilecheck/tilecheck/internal/conformance/library/source"
	"github.com/tilecheck/tilecheck/spec"
)

//go:embed reproducer.py.tmpl
var reproducerText string

var reproducerTemplate = template.Must(template.New("").Parse(reproducerText))

// script and callText are what the template is filled with.
type script struct {
	Complaint, Backend, Device, StartMethod, Body string
	World                                         int
	Imports                                       []string
	Sleeps, HasTensors                            bool
	Calls                                         []callText
}

type callText struct {
	// Suffix tells apart the names of one call from those of another.
	Suffix                                     string
	Recipe, Tensor, PerElement, Combine, Scale string
	Salt                                       uint32
	Elements, Ranks                            int
	Signed                                     bool
	library.Call
}

// reproduce writes a Python script that makes a case's calls and checks them by itself.
func (d *Driver) reproduce(c library.Case, world int, complaint string) spec.Reproducer {
	s := script{
		Complaint: source.Wrap(complaint, "# "), World: world, Backend: strconv.Quote(d.Backend),
		Device: strconv.Quote(d.Device), StartMethod: `"fork" if sys.platform == "linux" else "spawn"`,
	}
	if d.Device != DefaultDevice {
		s.StartMethod = `"spawn"`
		if !strings.Contains(d.Device, ":") {
			s.Device = fmt.Sprintf("torch.device(%q, world_rank %% getattr(torch, %[1]q).device_count())", d.Device)
		}
	}
	for _, module := range d.Imports {
		line := fmt.Sprintf("sys.path.insert(0, os.getcwd())\n__import__(%q)", module)
		if strings.HasSuffix(module, ".py") {
			line = fmt.Sprintf("__import__(\"runpy\").run_path(%q)", module)
		}
		s.Imports = append(s.Imports, line)
	}
	for i, call := range c.Calls() {
		t := textOf(call)
		if c.Then != nil {
			t.Suffix = fmt.Sprint(i + 1)
		}
		s.Calls = append(s.Calls, t)
		s.Sleeps = s.Sleeps || call.Late != nil
		s.HasTensors = s.HasTensors || t.Elements > 0
	}
	s.Body = bodyOf(c, s.Calls, world)
	var text strings.Builder
	_ = reproducerTemplate.Execute(&text, s) // a builder does not fail, and the tests fill every field
	return spec.Reproducer{Name: c.Function.Name + ".py", Text: text.String()}
}

var operatorsInPython = map[library.Operator]string{
	library.Sum: "a + b", library.Average: "a + b", library.Product: "a * b",
	library.Min: "torch.minimum(a, b)", library.Max: "torch.maximum(a, b)",
	library.BitAnd: "a & b", library.BitOr: "a | b", library.BitXor: "a ^ b",
}

func textOf(c library.Case) callText {
	v := c.Values()
	t := callText{Call: library.Call{Case: c, Memories: c.Memories()}, Salt: v.Salt, Ranks: v.Ranks}
	for _, m := range t.Memories {
		t.Elements = max(t.Elements, len(m.Bytes)/v.Type.Width())
	}
	t.Signed = v.Type.Number == library.Signed || v.Type.Number == library.Float
	top := fmt.Sprintf("x >> %d", 64-8*v.Type.Bytes)
	// Python's // rounds down, and the recipes round towards 0.
	divided := func(divisor int) string { return fmt.Sprintf("abs(%s) // %d * (-1 if x < 0 else 1)", top, divisor) }
	fraction := fmt.Sprintf("(x >> %d) * 2.0 ** (x %% 8 - %d)", 63-v.Type.Digits, v.Type.Digits)
	t.Recipe = map[library.Recipe]string{
		library.AnyBits:   top,
		library.Summands:  divided(v.Ranks),
		library.Factors:   fmt.Sprintf("%s if rank == i %% %d else 3 if rank == (i + 1) %% %[2]d else 1", divided(4), v.Ranks),
		library.Booleans:  "x >> 63",
		library.Fractions: fraction,
		library.WithNaN:   `float("nan") if rank == 0 else ` + fraction,
		library.NearOne:   fmt.Sprintf("1 + (x >> %d) * 2.0 ** -%d", 67-v.Type.Digits, v.Type.Digits-1),
	}[v.Recipe]
	t.Tensor = fmt.Sprintf("torch.tensor(values, dtype=torch.%s)", dtypeOf(c))
	if v.Type.Lanes == 2 {
		t.PerElement = " * 2"
		t.Tensor = fmt.Sprintf("torch.view_as_complex(torch.tensor(values, dtype=torch.float%d).reshape(-1, 2))", 8*v.Type.Bytes)
	}
	if c.Function.Row().Combines {
		t.Combine = operatorsInPython[c.Operator]
	}
	if c.Operator == library.Average {
		t.Scale = fmt.Sprint(" / ", v.Ranks)
	}
	return t
}

func bodyOf(c library.Case, calls []callText, world int) string {
	var text string
	groups := map[string]string{}
	for _, call := range calls {
		if members := source.Commas(call.Members()); groups[members] == "" && call.Tile.Len() < world {
			groups[members] = "subgroup" + call.Suffix
			text += fmt.Sprintf("    %s = dist.new_group([%s])\n", groups[members], members)
		}
	}
	indent := "    "
	if c.Repeats > 1 {
		text += fmt.Sprintf("    for _ in range(%d):  # the fault is a race\n", c.Repeats)
		indent += "    "
	}
	for _, batch := range c.Batches() {
		members := source.Commas(batch[0].Members())
		inner := indent
		text += fmt.Sprintf("%smembers = [%s]\n", indent, members)
		if group := groups[members]; group != "" {
			inner += "    "
			text += indent + "if world_rank in members:\n" + inner + "group = " + group + "\n"
		} else {
			text += indent + "group = None\n"
		}
		text += inner + "rank = members.index(world_rank)\n" + batchText(calls[:len(batch)], inner)
		calls = calls[len(batch):]
	}
	return text
}

// batchText makes calls that are in flight together, as the worker does.
func batchText(batch []callText, indent string) (text string) {
	line := func(format string, args ...any) { text += indent + fmt.Sprintf(format, args...) + "\n" }
	first := batch[0]
	timed := first.Late != nil && first.Function.Barrier()
	if timed {
		line("began = time.monotonic()")
	}
	if first.Late != nil {
		line("time.sleep(1 if rank == %d else 0)", *first.Late)
	}
	for _, t := range batch {
		if t.Elements > 0 {
			line("memory%s = torch.full((%d,), 85, device=device).to(torch.%s)  # the tensors, with guards around them",
				t.Suffix, t.Elements, dtypeOf(t.Case))
			text += source.Python.ByRank(t.Ranks, indent, t.setUp)
			line("expected%s = memory%[1]s.clone()", t.Suffix)
		}
		text += source.Python.ByRank(t.Ranks, indent, func(rank int) []string {
			python := statements(t.Case, t.Memories[rank], rank)
			if !t.Async {
				return strings.Split(python, "\n")
			}
			return []string{strings.Replace(python, "work", "work"+t.Suffix, 1)}
		})
	}
	for _, t := range slices.Backward(batch) {
		if t.Async {
			line("work%s.wait()", t.Suffix)
		}
	}
	if timed {
		line("if time.monotonic() - began < 0.5:")
		line(`    print(f"rank {rank} left the barrier before rank %d came", flush=True)`, *first.Late)
		line("    wrong += 1")
	}
	for _, t := range batch {
		if t.Elements > 0 {
			text += source.Python.ByRank(t.Ranks, indent, t.expectations) + source.Indent(t.checks(), indent)
		}
	}
	return text
}

func (v tensor) in(memory string) string {
	return fmt.Sprintf("%s.as_strided([%s], [%s], %d)", memory, source.Commas(v.Shape), source.Commas(v.Strides), v.Start)
}

// setUp makes a rank's tensors, and puts its input in them.
func (t callText) setUp(rank int) (lines []string) {
	m := t.Memories[rank]
	for side, name := range []string{"send", "receive"} {
		var list, fills []string
		for i, view := range tensorsOf(t.Case, m, library.Side(side)) {
			list = append(list, view.in("memory"+t.Suffix))
			if region := m.Buffers[side].Regions[i]; region.Length > 0 && region.Blocks[0].IsInput {
				fills = append(fills, fmt.Sprintf("put(%s[%d], inputs%s(rank, %d, %d))", name, i, t.Suffix, region.Blocks[0].Index, region.Length))
			}
		}
		if len(list) > 0 {
			lines = append(append(lines, fmt.Sprintf("%s = [%s]", name, source.Commas(list))), fills...)
		}
	}
	return lines
}

// expectations writes what a rank's outputs should hold into the copy of its memory.
func (t callText) expectations(rank int) (lines []string) {
	m := t.Memories[rank]
	for i, view := range tensorsOf(t.Case, m, library.ReceiveSide) {
		var blocks []string
		for _, block := range m.Buffers[library.ReceiveSide].Regions[i].Blocks {
			switch want := block.Want; {
			case want.Count == 0 && block.Spoilt:
				lines = append(lines, fmt.Sprintf("%s.copy_(%s)  # it may hold anything", view.in("expected"+t.Suffix), view.in("memory"+t.Suffix)))
			case want.Count == 0:
			case t.Combine != "":
				blocks = append(blocks, fmt.Sprintf("result%s(%d, %d)", t.Suffix, want.Index, want.Count))
			default:
				blocks = append(blocks, fmt.Sprintf("inputs%s(%d, %d, %d)", t.Suffix, want.Begin, want.Index, want.Count))
			}
		}
		if len(blocks) > 0 {
			lines = append(lines, fmt.Sprintf("put(%s, %s)", view.in("expected"+t.Suffix), source.Commas(blocks)))
		}
	}
	return lines
}

func (t callText) checks() []string {
	v := t.Values()
	if t.Combine == "" || !v.Rounds() {
		return []string{fmt.Sprintf("wrong += check(rank, memory%s, expected%[1]s)", t.Suffix)}
	}
	lines := []string{fmt.Sprintf("wrong += check(rank, memory%s, expected%[1]s, tolerance=%.3g)", t.Suffix, v.Tolerance())}
	if t.Function.Row().SameForAll() && len(slices.Compact(slices.Clone(t.ReceiveViews))) < 2 {
		lines = append(lines, fmt.Sprintf("on_rank_0 = memory%s.clone()", t.Suffix),
			"dist.broadcast(on_rank_0, src=members[0], group=group)",
			fmt.Sprintf("wrong += check(rank, memory%s, on_rank_0)", t.Suffix))
	}
	return lines
}
