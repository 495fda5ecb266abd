package commands

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/formats/files"
	"github.com/tilecheck/tilecheck/internal/msccl"
	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model/program"
	"github.com/tilecheck/tilecheck/spec"
)

// sizeSweep is the results of one program at every size of data, in some runtimes.
type sizeSweep struct {
	protocol msccl.Protocol
	runtimes []*msccl.Runtime
	bands    map[*msccl.Runtime][]msccl.Band
	// results holds, by the chunks in a message, the same laws in the same order.
	results map[int][]spec.Result
	// cuts lists the keys of results, largest first, which is from small data to large.
	cuts []int
}

// sweepSizes judges a program at every size for which some runtimes would use it. The judge must give its
// connections the capacity of the file's protocol.
//
// One judgement stands for each band of sizes, since the size decides only how many chunks go in a message. A chunk
// that is larger than a message makes the runtime repeat the program on each slice of the chunks. Slices share no
// memory, and a pass that holds leaves every connection empty, so the later passes go as the first does.
// TestBandsAgreeWithEverySize guards the bands.
func sweepSizes(file files.Program, runtimes []*msccl.Runtime, judge func(*program.Program) ([]spec.Result, error),
) (sizeSweep, error) {
	sweep := sizeSweep{
		protocol: file.MSCCL.Protocol,
		runtimes: runtimes,
		bands:    map[*msccl.Runtime][]msccl.Band{},
		results:  map[int][]spec.Result{},
	}
	widest := msccl.Widest(file.Program)
	for _, runtime := range runtimes {
		sweep.bands[runtime] = file.MSCCL.Bands(runtime, widest)
		for _, band := range sweep.bands[runtime] {
			sweep.cuts = append(sweep.cuts, band.PerMessage)
		}
	}
	slices.Sort(sweep.cuts)
	sweep.cuts = slices.Compact(sweep.cuts)
	slices.Reverse(sweep.cuts)

	for _, perMessage := range sweep.cuts {
		split := msccl.NewSplit(file.Program, perMessage)
		results, err := judge(split.Program)
		if err != nil {
			return sizeSweep{}, err
		}
		placeInWholeSteps(results, split)
		sweep.results[perMessage] = results
	}
	return sweep, nil
}

// placeInWholeSteps makes findings name the steps of the file, and not their parts.
func placeInWholeSteps(results []spec.Result, split msccl.Split) {
	for _, result := range results {
		for i := range result.Findings {
			places := slices.Clone(result.Findings[i].Places) // results may share them
			for k, place := range places {
				if place.Step != nil {
					places[k].Step = new(split.Whole(int(place.Rank), *place.Thread, *place.Step))
				}
			}
			result.Findings[i].Places = places
		}
	}
}

// summary gives one result for each law, over all the sizes.
func (s sizeSweep) summary() []spec.Result {
	var results []spec.Result
	for law := range s.results[s.cuts[0]] {
		result := s.worst(law)
		result.Bound += fmt.Sprintf(", proto %s %s", s.protocol, s.byRuntime(span))
		results = append(results, result)
	}
	return results
}

// worstCut returns the cut of the smallest data on which the law at some position has its worst verdict.
func (s sizeSweep) worstCut(law int) int {
	severity := map[spec.Verdict]int{spec.Inconclusive: 1, spec.Violated: 2}
	return slices.MaxFunc(s.cuts, func(a, b int) int {
		return severity[s.results[a][law].Verdict] - severity[s.results[b][law].Verdict]
	})
}

// worst returns the result of the law at some position for its worst cut, and says at which sizes it is violated.
func (s sizeSweep) worst(law int) spec.Result {
	leastBuffer := s.results[s.cuts[0]][law].LeastBuffer
	always := true
	for _, perMessage := range s.cuts {
		result := s.results[perMessage][law]
		always = always && result.Verdict == spec.Violated
		if leastBuffer != nil && (result.LeastBuffer == nil || *result.LeastBuffer > *leastBuffer) {
			leastBuffer = result.LeastBuffer
		}
	}
	cut := s.worstCut(law)
	worst := s.results[cut][law]
	lacksRoom := worst.LeastBuffer != nil && *worst.LeastBuffer > s.protocol.Capacity()
	worst.LeastBuffer = leastBuffer
	if worst.Verdict != spec.Violated || always && !lacksRoom {
		return worst
	}
	when := "at every size"
	if !always {
		when = s.byRuntime(func(bands []msccl.Band) string { return s.failing(law, bands) }) +
			", where steps are cut into messages of at most " + words.Count(cut, "chunk")
	}
	if lacksRoom {
		when += fmt.Sprintf(" (with proto %s a connection holds %d messages)", s.protocol, s.protocol.Capacity())
	}
	lead(&worst, when+": ")
	return worst
}

// failing describes the first range of sizes in which the law at some position is violated, if there is one.
func (s sizeSweep) failing(law int, bands []msccl.Band) string {
	fails := func(band msccl.Band) bool { return s.results[band.PerMessage][law].Verdict == spec.Violated }
	first := slices.IndexFunc(bands, fails)
	if first < 0 {
		return ""
	}
	end := first + 1
	for end < len(bands) && fails(bands[end]) {
		end++
	}
	return span(bands[first:end])
}

func span(bands []msccl.Band) string {
	from := bands[0].From
	to := bands[len(bands)-1].To
	if to == msccl.NoLimit {
		return "from " + words.Count(from, "byte") + " up"
	}
	return fmt.Sprintf("from %s to %s", words.Number(from), words.Count(to, "byte"))
}

// byRuntime says something of each runtime's bands, once for all the runtimes of which it says the same.
func (s sizeSweep) byRuntime(describe func([]msccl.Band) string) string {
	var texts []string
	alike := map[string][]*msccl.Runtime{}
	for _, runtime := range s.runtimes {
		text := describe(s.bands[runtime])
		if text != "" && alike[text] == nil {
			texts = append(texts, text)
		}
		alike[text] = append(alike[text], runtime)
	}
	for i, text := range texts {
		texts[i] += " in " + words.List(alike[text], len(alike[text]))
	}
	return strings.Join(texts, ", and ")
}
