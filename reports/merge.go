package reports

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tilecheck/tilecheck/internal/words"
	"github.com/tilecheck/tilecheck/model"
	"github.com/tilecheck/tilecheck/spec"
)

// Part is a report to be merged, and what to call it in an error.
type Part struct {
	Name string
	Report
}

// Merge makes one report of many. The shards of one run give the results of the unsharded run, or
// "cannot tell" if one is missing or unfinished; whole reports are put end to end. A part that is
// given twice counts once. Shards of different runs are refused.
func Merge(parts ...Part) (Report, error) {
	if len(parts) == 0 {
		return Report{}, errors.New("there is no report to merge")
	}
	for _, part := range parts[1:] {
		if err := belongTogether(parts[0], part); err != nil {
			return Report{}, err
		}
	}
	merge := joinWhole
	if parts[0].Shard != nil {
		merge = joinShards
	}
	merged := merge(parts)
	hasCases := func(result spec.Result) bool { return result.Cases > 0 }
	if merged.Verdict == spec.Holds && !slices.ContainsFunc(merged.Results, hasCases) {
		merged.doubt("no case was checked")
	}
	return merged, nil
}

func belongTogether(a, b Part) error {
	if a.Shard == nil {
		a, b = b, a
	}
	var difference string
	switch {
	case a.Shard == nil:
		return nil
	case b.Shard == nil:
		return fmt.Errorf("%s is a shard, but %s is the report of a whole run: merge the shards alone first", a.Name, b.Name)
	case a.Command != b.Command:
		difference = fmt.Sprintf("their commands are %.40q and %.40q", a.Command, b.Command)
	case a.Seed != b.Seed:
		difference = fmt.Sprintf("their seeds are %d and %d", a.Seed, b.Seed)
	case a.Shard.Count != b.Shard.Count:
		difference = fmt.Sprintf("one has %s and the other %d", words.Count(a.Shard.Count, "shard"), b.Shard.Count)
	case a.Shard.Run != b.Shard.Run:
		difference = "their flags, their subjects or their versions of tilecheck differ"
	default:
		return nil
	}
	return fmt.Errorf("%s and %s are shards of different runs: %s", a.Name, b.Name, difference)
}

func joinWhole(parts []Part) Report {
	var distinct []Report
	var results []spec.Result
	alike := map[[sha256.Size]byte][]Report{}
	command := parts[0].Command
	for _, part := range parts {
		digest := part.digest()
		if slices.ContainsFunc(alike[digest], func(r Report) bool { return reflect.DeepEqual(r, part.Report) }) {
			continue
		}
		alike[digest] = append(alike[digest], part.Report)
		distinct, results = append(distinct, part.Report), append(results, part.Results...)
		if part.Command != command {
			command = "report"
		}
	}
	merged := New(command, parts[0].Seed, results)
	merged.takeRemarks(distinct)
	for _, part := range parts {
		if merged.Verdict == spec.Holds && spec.Overall(part.Results) != spec.Holds {
			merged.doubt(part.Name + " checked nothing")
		}
	}
	return merged
}

// digest is the same for equal reports, so that a report is compared only with those that it may equal.
func (r Report) digest() [sha256.Size]byte {
	text, _ := json.Marshal(reportFields(r)) // those that have no JSON are compared with one another
	return sha256.Sum256(text)
}

func joinShards(parts []Part) Report {
	byIndex := map[int]Report{}
	for _, part := range parts {
		if earlier, again := byIndex[part.Shard.Index]; again {
			part.Report = oneOfTwoAttempts(earlier, part.Report)
		}
		byIndex[part.Shard.Index] = part.Report
	}
	var shards []Report
	for _, index := range slices.Sorted(maps.Keys(byIndex)) {
		shards = append(shards, byIndex[index])
	}
	results := joinResults(shards, func(a, b int64) int64 { return a + min(b, math.MaxInt64-a) })
	lacking := lackingShards(byIndex, parts[0].Shard.Count)
	for i, result := range results {
		if lacking == "" && result.Law.IsClaim() && result.Verdict == spec.Skipped && result.Cases > 0 {
			results[i].Verdict, results[i].Message = spec.Violated, words.UnrefutedClaim
		}
	}
	merged := New(parts[0].Command, parts[0].Seed, results)
	merged.takeRemarks(shards)
	if lacking != "" {
		merged.doubt(lacking)
	}
	return merged
}

// oneOfTwoAttempts counts a shard once. It keeps the finished attempt, and any violation that the
// other one saw: an implementation that fails now and then is not cleared by a second try.
func oneOfTwoAttempts(a, b Report) Report {
	if b.Shard.Finished && !a.Shard.Finished {
		a, b = b, a
	}
	if a.Shard.Finished != b.Shard.Finished {
		b.Results = slices.Clone(b.Results)
		for i := range b.Results {
			if b.Results[i].Verdict != spec.Violated {
				b.Results[i].Verdict, b.Results[i].Cases, b.Results[i].Unit = spec.Skipped, 0, math.MaxInt
			}
		}
	}
	a.Results = joinResults([]Report{a, b}, func(a, b int64) int64 { return max(a, b) })
	return a
}

// resultKey finds the same result in another shard. Nth tells apart results that are otherwise alike.
type resultKey struct {
	law            spec.Law
	subject, bound string
	evidence       spec.Evidence
	nth            int
}

func keyOf(r spec.Result) resultKey {
	return resultKey{law: r.Law, subject: r.Subject, bound: r.Bound, evidence: r.Evidence}
}

func joinResults(shards []Report, addCases func(a, b int64) int64) []spec.Result {
	var results []spec.Result
	places := map[resultKey]int{}
	for _, shard := range shards {
		met := map[resultKey]int{}
		for _, result := range shard.Results {
			alike := keyOf(result)
			key := alike
			key.nth, met[alike] = met[alike], met[alike]+1
			place, known := places[key]
			if !known {
				places[key], results = len(results), append(results, result)
				continue
			}
			cases := addCases(results[place].Cases, result.Cases)
			if outranks(result, results[place]) {
				results[place] = result
			}
			results[place].Cases = cases
		}
	}
	if shards[0].Command == "conform" {
		return withoutBrokenLaws(results, shards)
	}
	return results
}

// withoutBrokenLaws drops what some shards of conform say of a law that another saw broken. Each shard
// has a sampled result for every law, even one that it had no case for, unless a fault breaks the law:
// a fault with another subject, one that breaks it in passing, or a known one.
func withoutBrokenLaws(results []spec.Result, shards []Report) []spec.Result {
	listed, faulty := map[resultKey]int{}, 0
	showsFault := func(r spec.Result) bool { return r.Verdict == spec.Violated || r.Law == spec.ConformKnownFailures }
	for _, shard := range shards {
		if !slices.ContainsFunc(shard.Results, showsFault) {
			continue
		}
		faulty++
		for _, result := range shard.Results {
			listed[keyOf(result)]++
		}
	}
	return slices.DeleteFunc(results, func(result spec.Result) bool {
		return result.Verdict != spec.Violated && result.Evidence == spec.Sampled && listed[keyOf(result)] < faulty
	})
}

// outranks picks the result that the unsharded run would show: the most severe, and of those the one
// from the lowest unit that had anything to say.
func outranks(a, b spec.Result) bool {
	rising := []spec.Verdict{spec.Skipped, spec.Holds, spec.Inconclusive, spec.Refuted, spec.Violated}
	if severer := slices.Index(rising, a.Verdict) - slices.Index(rising, b.Verdict); severer != 0 {
		return severer > 0
	}
	if a.Verdict == spec.Skipped && a.InOtherShards != b.InOtherShards {
		return b.InOtherShards
	}
	if isBare(a) != isBare(b) {
		return isBare(b)
	}
	return a.Unit < b.Unit
}

func isBare(r spec.Result) bool {
	return reflect.DeepEqual(r, spec.Result{
		Law: r.Law, Subject: r.Subject, Verdict: r.Verdict, Evidence: r.Evidence, Bound: r.Bound, Seed: r.Seed, Cases: r.Cases,
	})
}

// lackingShards names the shards to run again, or is empty.
func lackingShards(byIndex map[int]Report, count int) string {
	var missing, unfinished, again model.RankSet // of shards, for its way of writing ranges
	for index := range count {
		switch shard, present := byIndex[index]; {
		case !present:
			missing.Add(model.Rank(index))
		case !shard.Shard.Finished:
			unfinished.Add(model.Rank(index))
		default:
			continue
		}
		again.Add(model.Rank(index))
	}
	var causes []string
	for i, set := range []model.RankSet{missing, unfinished} {
		switch state := []string{"missing", "unfinished"}[i]; {
		case set.Len() == 1:
			causes = append(causes, fmt.Sprintf("shard %v is %s", set, state))
		case set.Len() > 1:
			causes = append(causes, fmt.Sprintf("shards %v are %s", set, state))
		}
	}
	if causes == nil {
		return ""
	}
	if again.Len() == 1 {
		return fmt.Sprintf("%s: run --shard %v/%d again", causes[0], again, count)
	}
	return fmt.Sprintf("%s: run --shard I/%d again for I in %v", strings.Join(causes, " and "), count, again)
}

// takeRemarks adds up the parts' classes, and keeps each of their notes once.
func (r *Report) takeRemarks(parts []Report) {
	r.Classes = map[string]int64{}
	noted := map[string]bool{}
	for _, part := range parts {
		for class, count := range part.Classes {
			r.Classes[class] += count
		}
		for _, note := range part.Notes {
			if !noted[note] {
				noted[note], r.Notes = true, append(r.Notes, note)
			}
		}
	}
}
