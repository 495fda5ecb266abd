package browser

import (
	"bytes"
	"image/png"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/reporttest"
	"github.com/tilecheck/tilecheck/reports"
)

func TestOutsideTextStaysText(t *testing.T) {
	b := newTab(t)
	hostile := reporttest.With(reporttest.Awkward)
	hostile.Results[0].Figure.History = `"></iframe><script>try { parent.document.title = 'ran' } catch {}</script>`
	b.open(reporttest.Rendered(hostile, reports.HTML))
	b.expect(`document.title != 'ran' && !document.querySelector('img, script')`)
	b.expect(`document.querySelector('iframe').contentDocument === null`)
	b.expect(`document.querySelector('.causes').innerText.includes('<img src=x')`)
	b.expect(`document.documentElement.scrollWidth <= innerWidth`)
}

func TestAStoredReportOpensWithoutScripts(t *testing.T) {
	b := newTab(t)
	b.resize(desk)
	testkit.Must(chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true}))
	b.open(reporttest.Rendered(reporttest.Frozen(), reports.HTML))
	b.expect(`document.querySelector('h1').innerText.includes('VIOLATED')`)
	b.expect(`(box => box.width > 300 && box.bottom < innerHeight)(document.querySelector('svg').getBoundingClientRect())`)
	b.expect(`[...document.querySelectorAll('.cell')].map(cell => cell.textContent).join() ==
		'root0,1,2,twice3,missed4,cut off5'`)
	const red = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4))`
	for scheme, condition := range map[string]string{"light": red + " > 200", "dark": red + " < 50"} {
		b.prefer(scheme)
		b.expect(condition)
	}
}

// tabTo presses Tab until the focus has moved, which takes more than once in a frame, and names where it is.
func (b tab) tabTo() string {
	const focus = `(e => e == document.body ? '' : e.ariaLabel || e.title || e.textContent)(document.activeElement)`
	before := evaluate[string](b, focus)
	for range 4 {
		b.do(chromedp.KeyEvent(kb.Tab))
		for range 40 { // as the focus crosses the edge of a frame, it is nowhere for a moment
			if now := evaluate[string](b, focus); now != before && now != "" {
				return now
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	return before
}

func TestTabGoesDownACard(t *testing.T) {
	b := newTab(t)
	b.resize(phone)
	b.open(pageOf(t, "check examples/traces/reused-buffer.jsonl"))
	stops := []string{b.tabTo()}
	b.do(chromedp.KeyEvent(kb.Enter))
	b.awaitDrawing() // until then the frame has nothing to stop at
	for range 3 {
		stops = append(stops, b.tabTo())
	}
	want := []string{"Porcupine's view of the history", "Porcupine's page", "replay command", "counterexample"}
	if !slices.Equal(stops, want) {
		t.Errorf("Tab stops at %q", stops)
	}

	b.open(pageOf(t, "check "+brokenGrid(t)))
	b.tabTo()
	b.expect(`(e => e.matches('.drawing') && e.scrollWidth > e.clientWidth)(document.activeElement)`)
	if stop := b.tabTo(); stop != "replay command" {
		t.Errorf("after the picture, Tab stops at %q", stop)
	}
	b.expect(`document.activeElement.value.startsWith('tilecheck check ')`)
}

// shares returns how much of the frame is nearly white, and how much is red.
func (b tab) shares() (white, red float64) {
	shot := testkit.Must(png.Decode(bytes.NewReader(testkit.Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))))
	box := evaluate[[4]int](b, `(r => [r.x, r.y, r.width, r.height].map(Math.round))(
		document.querySelector('iframe').getBoundingClientRect())`)
	left, top, width, height := box[0], box[1], box[2], box[3]
	pixel := 1 / float64(width*height)
	for i := range width * height {
		r, g, _, _ := shot.At(left+i%width, top+i/width).RGBA()
		if g > 0xe000 {
			white += pixel
		} else if r > g+0x6000 {
			red += pixel
		}
	}
	return white, red
}

// awaitDrawing waits for the open frame to show its fault, and returns its shares.
func (b tab) awaitDrawing() (white, red float64) {
	b.expect(`(document.querySelector('.history details').scrollIntoView(), true)`)
	for deadline := time.Now().Add(30 * time.Second); red == 0 && time.Now().Before(deadline); {
		white, red = b.shares()
	}
	return white, red
}

func TestPorcupinesFrameDrawsTheFaultInEitherScheme(t *testing.T) {
	b := newTab(t)
	b.resize(desk)
	page := pageOf(t, "check examples/traces/reused-buffer.jsonl")
	for _, scheme := range []string{"light", "dark"} {
		b.prefer(scheme)
		b.open(page)
		b.expect(`document.querySelector('.history details').open = true`)
		white, red := b.awaitDrawing()
		if red == 0 || (white > 0.5) != (scheme == "light") {
			t.Errorf("in the %s scheme, %.2f of the frame is white and %f is red", scheme, white, red)
		}
	}
}
