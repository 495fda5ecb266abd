package commands

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/spec"
)

// castBench is a log in which 16 members take turns to call all ranks or one half of them.
type castBench struct {
	ranks, casts int
	order        string
	// faulty has every eighth rank take each cast late, after the sender's next, and spoils every result.
	faulty bool
}

// write returns the path of the log. With 1,024 ranks, 656 casts make just over a million events.
func (c castBench) write(b *testing.B) string {
	const senders = 16
	path := filepath.Join(b.TempDir(), "casts.jsonl")
	file := testkit.Must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	defer out.Flush()
	fmt.Fprintf(out, `{"format":"tilecheck-casts/1","ranks":%d,"order":%q,"combine":"sum"}`+"\n", c.ranks, c.order)
	for cast := range c.casts {
		size := c.ranks >> (cast % 2)
		fmt.Fprintf(out, `{"rank":%d,"event":"cast","id":"c%d","to":"0-%d","replies":true}`+"\n", cast%senders, cast, size-1)
		total := 0
		for rank := range size {
			id := cast
			if c.faulty && rank%8 == 7 && cast^senders < c.casts {
				id = cast ^ senders
			}
			fmt.Fprintf(out, `{"rank":%d,"event":"deliver","id":"c%d"}`+"\n", rank, id)
			fmt.Fprintf(out, `{"rank":%d,"event":"reply","id":"c%d","value":%d}`+"\n", rank, id, rank)
			total += rank
		}
		if c.faulty {
			total -= 3
		}
		fmt.Fprintf(out, `{"rank":%d,"event":"result","id":"c%d","value":%d}`+"\n", cast%senders, cast, total)
	}
	fmt.Fprintln(out, `{"event":"end"}`)
	return path
}

// quickest times some work by the best of three runs.
func quickest(work func()) time.Duration {
	var best time.Duration
	for run := range 3 {
		runtime.GC()
		begin := time.Now()
		work()
		if took := time.Since(begin); run == 0 || took < best {
			best = took
		}
	}
	return best
}

func (c castBench) timeToJudge(b *testing.B, path string) time.Duration {
	return quickest(func() {
		verdict := testkit.Must(Checker{}.Check(b.Context(), []string{path})).Verdict
		if verdict == spec.Inconclusive || (verdict == spec.Violated) != c.faulty {
			b.Fatalf("the verdict is %s", verdict)
		}
	})
}

func timeToDecodeCasts(b *testing.B, path string) time.Duration {
	return quickest(func() {
		file := testkit.Must(os.Open(path))
		defer file.Close()
		for lines := bufio.NewScanner(file); lines.Scan(); {
			var event struct {
				Event, ID, To string
				Rank, Value   int64
				Replies       bool
			}
			if err := json.Unmarshal(lines.Bytes(), &event); err != nil {
				b.Fatal(err)
			}
		}
	})
}

// BenchmarkRatioCastsToDecoding compares judging a million events with decoding them by encoding/json. It also
// gives all the memory that the process has taken from the system.
func BenchmarkRatioCastsToDecoding(b *testing.B) {
	for _, faulty := range []bool{false, true} {
		for _, order := range []string{"none", "fifo", "causal", "total"} {
			b.Run(fmt.Sprintf("%s/faulty=%v", order, faulty), func(b *testing.B) {
				c := castBench{1024, 656, order, faulty}
				path := c.write(b)
				for b.Loop() {
					b.ReportMetric(float64(c.timeToJudge(b, path))/float64(timeToDecodeCasts(b, path)), "judge/decode")
				}
				var memory runtime.MemStats
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.Sys)/1e6, "MB")
			})
		}
	}
}

// BenchmarkRatioCastsGrowth compares judging a million events with judging a tenth of them.
func BenchmarkRatioCastsGrowth(b *testing.B) {
	for _, order := range []string{"fifo", "causal", "total"} {
		b.Run(order, func(b *testing.B) {
			cost := func(ranks, casts int) float64 {
				c := castBench{ranks: ranks, casts: casts, order: order}
				return float64(c.timeToJudge(b, c.write(b)))
			}
			for b.Loop() {
				whole := cost(1020, 660)
				b.ReportMetric(whole/cost(1020, 66), "10x-casts")
				b.ReportMetric(whole/cost(102, 660), "10x-ranks")
			}
		})
	}
}
