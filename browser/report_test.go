package browser

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/tilecheck/tilecheck/internal/testkit"
	"github.com/tilecheck/tilecheck/internal/testkit/reporttest"
	"github.com/tilecheck/tilecheck/reports"
)

func browser(t *testing.T) context.Context {
	if testing.Short() {
		t.Skip("a browser is slow to start")
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(testkit.Need(t, "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1100, 800),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.WSURLReadTimeout(2 * time.Minute),
	})
	ctx, stopBrowser := chromedp.NewExecAllocator(t.Context(), options...)
	t.Cleanup(stopBrowser)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

func TestThePageInABrowser(t *testing.T) {
	ctx := browser(t)
	open := func(report reports.Report) {
		path := filepath.Join(t.TempDir(), "report.html")
		if err := os.WriteFile(path, []byte(reporttest.Rendered(report, reports.HTML)), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := chromedp.Do(ctx, chromedp.Navigate("file://"+filepath.ToSlash(path))); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(condition string) {
		t.Helper()
		if holds, err := chromedp.Run(ctx, chromedp.Evaluate[bool](condition)); err != nil || !holds {
			t.Errorf("not so (%v): %s", err, condition)
		}
	}

	hostile := reporttest.With(reporttest.Awkward)
	hostile.Results[0].Figure.History = `"></iframe><script>try { parent.document.title = 'ran' } catch {}</script>`
	open(hostile)
	expect(`document.title != 'ran' && !document.querySelector('img, script')`)
	expect(`document.querySelector('iframe').contentDocument === null`)
	expect(`document.querySelector('.causes').innerText.includes('<img src=x')`)
	expect(`document.documentElement.scrollWidth <= innerWidth`)

	testkit.Must(chromedp.Call(ctx, emulation.SetScriptExecutionDisabled,
		emulation.SetScriptExecutionDisabledParams{Value: true}))
	open(reporttest.Frozen())
	expect(`performance.getEntriesByType('resource').length == 0`)
	expect(`document.querySelector('h1').innerText.includes('VIOLATED')`)
	expect(`(box => box.width > 300 && box.bottom < innerHeight)(document.querySelector('svg').getBoundingClientRect())`)
	expect(`[...document.querySelectorAll('.cell')].map(cell => cell.textContent).join() ==
		'root0,1,2,twice3,missed4,cut off5'`)
	const red = `parseInt(getComputedStyle(document.body).backgroundColor.slice(4))`
	for scheme, condition := range map[string]string{"light": red + " > 200", "dark": red + " < 50"} {
		testkit.Must(chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		}))
		expect(condition)
	}
}
