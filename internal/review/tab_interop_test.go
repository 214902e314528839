//go:build interop

package review

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/filewright/filewright/internal/fixture"
	"github.com/filewright/filewright/internal/fixture/browser"
)

// tab is a browser that shows a site. Its methods wait for what they need, and never for a fixed time.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// preamble runs before the page. It stops the long timer of a toast, which a slow machine could outlast.
const preamble = `
	window.texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
	const startTimer = window.setTimeout;
	window.setTimeout = (work, delay) => (delay > 5000 ? 0 : startTimer(work, delay));`

// visit opens a site in a new browser. The test fails if the page throws, or breaks its own content policy.
func visit(t *testing.T, s *site) *tab {
	ctx, stop, err := browser.Start(context.WithoutCancel(t.Context()))
	fixture.Must(t, err)
	p, messages, read := &tab{t, ctx}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(read)
		for message, err := range messages {
			if err != nil {
				return
			}
			// The browser also logs each refusal of the server's, which tests bring about.
			if (message.Type == "error" || message.Type == chromedp.ConsoleException) && !strings.HasPrefix(message.Text, "Failed to load resource") {
				t.Errorf("the page reports: %v", message)
			}
		}
	}()
	t.Cleanup(func() {
		stop()
		<-read
	})
	_, err = chromedp.Call(ctx, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: preamble})
	fixture.Must(t, err)
	p.open(s)
	return p
}

func (p *tab) open(s *site) { p.do(chromedp.Navigate(s.URL())) }

func (p *tab) do(action chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	fixture.Must(p.t, chromedp.Do(p.ctx, action))
}

func (p *tab) await(expression string) {
	p.t.Helper()
	if err := browser.Await(p.ctx, expression); err != nil {
		shown, _ := chromedp.Run(p.ctx, chromedp.Evaluate[string]("document.body.innerText"))
		p.t.Fatalf("%v\nThe page shows: %.3000q", err, shown)
	}
}

func quoted(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}

// expect waits until the elements that match have these texts.
func (p *tab) expect(selector string, texts ...string) {
	p.t.Helper()
	p.await(fmt.Sprintf("JSON.stringify(texts(%s)) == JSON.stringify(%s ?? [])", quoted(selector), quoted(texts)))
}

// click presses the mouse on the first element that matches, once a person could. If the page moves under
// the pointer just then, the click is held back and tried again.
func (p *tab) click(selector string) {
	p.t.Helper()
	const aim = `((target) => {
		target.scrollIntoView({ block: "center" });
		const box = target.getBoundingClientRect();
		window.aimed = [box.x + box.width / 2, box.y + box.height / 2];
		return target.contains(document.elementFromPoint(...aimed));
	})(document.querySelector(%s))`
	const guard = `window.landed = false, window.guard?.abort(), window.guard = new AbortController(), addEventListener("click", (event) => {
		window.landed = event.target.closest(%s) !== null;
		if (!landed) event.stopPropagation(), event.preventDefault();
	}, { capture: true, once: true, signal: guard.signal }), aimed`
	for range 20 {
		p.await(fmt.Sprintf(aim, quoted(selector)))
		point, err := chromedp.Run(p.ctx, chromedp.Evaluate[[2]float64](fmt.Sprintf(guard, quoted(selector))))
		fixture.Must(p.t, err)
		p.do(chromedp.MouseClickXY(point[0], point[1]))
		landed, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("landed"))
		fixture.Must(p.t, err)
		if landed {
			return
		}
	}
	p.t.Fatalf("%s cannot be clicked", selector)
}

// change clicks a button that changes files, and waits until the page has caught up.
func (p *tab) change(selector string) {
	p.t.Helper()
	p.click(selector)
	p.settle()
}

func (p *tab) settle() {
	p.t.Helper()
	p.expect("[aria-busy]")
}

// press types keys. chromedp would send a character apart from its key, so that the page could not hold it back.
func (p *tab) press(keys string) {
	p.t.Helper()
	for _, key := range keys {
		if key < ' ' || key > '~' {
			p.do(chromedp.KeyEvent(string(key)))
			continue
		}
		_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kb.KeyDown, Key: string(key), Text: string(key)})
		fixture.Must(p.t, err)
	}
}

func (p *tab) clipboard() string {
	p.t.Helper()
	_, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
		Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: cdpbrowser.PermissionSettingGranted,
	})
	fixture.Must(p.t, err)
	content, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("navigator.clipboard.readText()", chromedp.EvalAwaitPromise))
	fixture.Must(p.t, err)
	return content
}
