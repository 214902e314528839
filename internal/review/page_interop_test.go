//go:build interop

package review

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/filewright/filewright"
	"github.com/filewright/filewright/internal/fixture"
)

func TestPageReading(t *testing.T) {
	source := "package main\n\n/*\n" + numbered(60) + "*/\nconst port = 80 // the default\n"
	s := newSite(t, fixture.Tree{"src/main.go": source, "gone.txt": "a\n", "logo.png": fixture.PNG(3, 2), "node_modules/a": "a\n", ".gitignore": "node_modules\n"})
	s.edit("src/main.go", "= 80", "= 443")
	s.origin.Turn = "t2"
	s.run("make clean logo", func() {
		fixture.Must(t, os.Remove(filepath.Join(s.dir, "gone.txt")))
		fixture.Must(t, os.RemoveAll(filepath.Join(s.dir, "node_modules")))
		fixture.Tree{"logo.png": fixture.PNG(5, 4)}.Write(t, s.dir)
	})
	p := visit(t, s)
	p.expect(".card h2", "gone.txt", "logo.png", "src/main.go")
	p.expect(".totals", "3 files+1−2")
	p.expect(".card .tag", "Deleted", "Binary")
	p.expect(".chip", "make clean logo", "make clean logo", "edit_file")
	p.expect(".split mark", "80", "443")
	p.expect("ins .keyword, ins .comment", "const", "// the default")
	p.await(`texts(".remarks li")[0].includes("node_modules")`)
	p.await(`[...document.querySelectorAll(".images img")].map((image) => image.naturalWidth).join() == "3,5"`)

	p.click("[data-layout=inline]")
	p.expect(".card-body:not(.split) .same .comment", "line 59.", "line 60.", "*/")
	p.click(".expander")
	p.expect(".expand-all", "41 unchanged lines")
	p.click(".expand-all")
	p.await(`texts(".same").length == 64`)

	p.click(".turns li:last-child a")
	p.expect("h1, .card h2", "Turn 1", "src/main.go")
	p.do(chromedp.Reload())
	p.expect("h1, [aria-pressed=true]", "Inline", "Turn 1")
	p.click(".authors")
	p.click("#authors a")
	p.expect("h1, .card h2", "One change", "src/main.go")
}

func TestPageRevertingAndUndoing(t *testing.T) {
	start := fixture.Tree{"a": numbered(60), "b": "one\n"}
	s := newSite(t, start)
	s.edit("a", "line 5.", "five", "line 50.", "fifty")
	s.edit("b", "one", "two")
	s.origin.Turn = "t2"
	s.runWriting("touch c", fixture.Tree{"c": "new\n"})
	changed := fixture.Read(t, s.dir)
	p := visit(t, s)
	p.expect("ins", "five", "fifty", "two", "new")

	p.change(".bar .revert")
	p.expect("ins", "fifty", "two", "new")
	fixture.Expect(t, s.dir, fixture.Tree{"a": strings.Replace(numbered(60), "line 50.", "fifty", 1), "b": "two\n", "c": "new\n"})
	p.change(".toast .link")
	p.expect("ins", "five", "fifty", "two", "new")
	fixture.Expect(t, s.dir, changed)

	p.change("[data-file=b] .card-head .revert")
	p.expect(".card h2", "a", "c")
	p.do(chromedp.Reload())
	p.change("#reverts button")
	p.expect(".card h2", "a", "b", "c")
	fixture.Expect(t, s.dir, changed)

	p.click(".turns li:last-child a")
	p.expect("#revert-all", "Revert turn")
	p.click("#revert-all")
	p.change("#confirm .danger")
	p.expect(".blank h2", "No file differs")
	start["c"] = "new\n"
	fixture.Expect(t, s.dir, start)
}

func TestPageShowsUnconfirmedChangesAndOverlaps(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n", "b": "one\n"})
	s.edit("a", "one", "two")
	fixture.Tree{"a": "mine\n"}.Write(t, s.dir)
	s.edit("a", "mine", "three")
	ctx := filewright.WithOrigin(t.Context(), s.origin)
	fixture.Must(t, s.agent.BeginCommand(ctx, filewright.Command{ID: "never ends"}))
	fixture.Tree{"b": "whose?\n"}.Write(t, s.dir)
	fixture.Must(t, s.agent.EndTurn(ctx))

	p := visit(t, s)
	p.expect("ins", "three")
	p.await(`texts(".remark.warning")[0].includes("overlap") && texts(".conversation .unconfirmed").length == 1`)
	p.click(".remarks a")
	p.expect("h1, ins", "One change", "whose?")
	p.change(".card-head .revert")
	fixture.Expect(t, s.dir, fixture.Tree{"a": "three\n", "b": "one\n"})
}

func TestPageShowsAClash(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n"})
	s.edit("a", "one", "two")
	fixture.Tree{"a": "mine\n"}.Write(t, s.dir)
	p := visit(t, s)
	p.change(".bar .revert")
	p.expect("#refusal :is(h2, code, pre)", "Nothing was reverted", "a:1", "one\n", "two\n", "mine\n")
	fixture.Expect(t, s.dir, fixture.Tree{"a": "mine\n"})
}

func TestPageFollowsChangesAndKeepsTheReadersPlace(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n", "b": numbered(400)})
	p := visit(t, s)
	p.expect(".welcome code", "filewright setup CLIENT --install", "filewright run -- COMMAND")

	edited := strings.ReplaceAll(numbered(400), "0.", "0!")
	s.runWriting("sed", fixture.Tree{"b": edited})
	p.click(`[data-key="200"] .added .gutter`)
	p.press("Half a no")
	const place = `document.querySelector("textarea").getBoundingClientRect().top`
	p.await(`(window.placeBefore = ` + place + `) && document.querySelector("#pane").scrollTop > 1000`)

	s.edit("a", "one\n", numbered(30))
	s.runWriting("sed", fixture.Tree{"b": strings.Repeat("more\n", 150) + edited})
	p.await(`texts("ins").length == 40 + 30 + 150`)
	p.await(`Math.abs(placeBefore - ` + place + `) < 2`)
	p.press("te")
	p.click(".editor .primary")
	p.expect(".row:has(.note) :is(ins, .note p)", "line 200!", "Half a note")

	// With no editor to hold on to, the rows stay.
	const rowPlace = `document.querySelector('[data-file=b] [data-key="200"]').getBoundingClientRect().top`
	p.await(`window.placeBefore = ` + rowPlace)
	s.edit("b", "line 15.", numbered(9))
	p.await(`texts("ins").length > 220 && Math.abs(placeBefore - ` + rowPlace + `) < 2`)

	s.origin = filewright.Origin{Client: "codex", Conversation: "c2"}
	s.edit("a", "line 30.", "thirty")
	p.expect(".conversation .label, h1", "CodexNew", "Claude Code", "Claude Code")

	s.stop()
	p.await(`texts("#gone:not([hidden])")[0].includes("has stopped")`)
}

func TestPageNotes(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": numbered(9)})
	s.edit("a", "line 5.", "five")
	p := visit(t, s)
	p.click(".added .gutter")
	p.press("Why five?")
	p.do(chromedp.Reload())
	p.await(`document.querySelector(".row textarea").value == "Why five?"`)
	p.click(".editor .primary")
	p.expect(".note p", "Why five?")
	p.click(".removed .gutter")
	p.press("Keep it.")
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.expect(".note p", "Why five?", "Keep it.")

	p.do(chromedp.Navigate("about:blank"))
	s.restart(filewright.Options{})
	p.open(s)
	p.click(`.note [aria-label="Edit the note"]`)
	p.press(kb.End + " Say.")
	p.click(".editor .primary")
	p.expect(".note p", "Why five? Say.", "Keep it.")
	p.click("#show-notes")
	p.click("#notes .primary")
	p.await(`texts(".toast")[0].includes("Copied 2 notes")`)
	if got, want := p.clipboard(), "a:5: Why five? Say.\na:5: (on the removed line `line 5.`) Keep it.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	p.click(`.note [aria-label="Delete the note"]`)
	p.expect(".note p", "Keep it.")
}

func TestPageByKeyboard(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": numbered(60), "b": "one\n"})
	s.edit("a", "line 5.", "five", "line 50.", "fifty")
	s.edit("b", "one", "two")
	p := visit(t, s)
	p.expect("ins", "five", "fifty", "two")
	p.press("rR") // there is no cursor yet
	p.press("jj")
	p.await(`document.activeElement.ariaLabel == "Hunk @@ -47,7 +47,7 @@"`)
	p.press("r")
	p.expect("ins", "five", "two")
	p.settle()
	p.press("u")
	p.expect("ins", "five", "fifty", "two")
	p.settle()

	p.press("/b" + kb.Enter)
	p.expect(":focus h2", "b")
	p.expect(".card h2, ins", "b", "two")
	p.press("j" + kb.ArrowDown + kb.ArrowLeft)
	p.expect(":focus del", "one")
	p.press("cjr?")
	p.await(`document.activeElement.value == "jr?"`)
	p.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.expect(".note.on-old p", "jr?")
	p.expect(":focus del", "one")
	p.press("v")
	p.expect(".collapsed h2, .totals strong", "1 of 2 files viewed", "b")

	p.press("t")
	p.await(`getComputedStyle(document.documentElement).colorScheme == "dark"`)
	p.press("?")
	p.expect("#help h3", "Move", "View", "Notes", "Revert")
	p.press(kb.Escape)
	p.expect("dialog")
}

func TestPageReadOnlyAndNarrow(t *testing.T) {
	s := newSite(t, fixture.Tree{"a": "one\n"})
	s.edit("a", "one", strings.Repeat("long", 99))
	changed := fixture.Read(t, s.dir)
	s.restart(filewright.Options{ReadOnly: true})
	p := visit(t, s)
	p.expect("#read-only:not([hidden]), del", "Read-only", "one")
	p.expect(".revert, #revert-all")
	p.press("jrR?")
	p.expect("#help h3", "Move", "View", "Notes")
	p.press(kb.Escape)

	p.do(chromedp.EmulateViewport(380, 700))
	p.expect(".split")
	p.await(`[document.documentElement, document.querySelector("#pane")].every((box) => box.scrollWidth <= box.clientWidth)`)
	p.click("#menu button")
	p.click(".turn")
	p.expect("body:not(.drawer-open) h1", "Turn 1")
	fixture.Expect(t, s.dir, changed)
}

func TestPageKeepsHTMLAsText(t *testing.T) {
	const markup = `<img src=x onerror="window.ran=1">`
	const content = "<script>window.ran=1</script>"
	s := newSite(t, nil)
	s.origin.Client, s.origin.Conversation = markup, markup
	s.runWriting("echo "+markup, fixture.Tree{markup + "/" + markup + ".html": content + "\n", "z.svg": "<svg onload='window.ran=1'>\u202e\x1b\n"})
	p := visit(t, s)
	p.expect("h1, .card h2", markup, markup+"/"+markup+".html", "z.svg")
	p.expect("ins", content, "<svg onload='window.ran=1'>U+202EESC")
	p.expect(".chip", "echo "+markup, "echo "+markup)
	p.click(".added .gutter")
	p.press(markup)
	p.click(".editor .primary")
	p.expect(".note p", markup)
	p.click(".authors")
	p.expect("#authors pre", "echo "+markup)
	p.press(kb.Escape)
	p.change(".card-head .revert")
	p.expect(".toast .message", "Reverted "+markup+"/"+markup+".html.")
	p.await(`!window.ran && document.images.length == 1 && document.scripts.length == 1`)
	fixture.Expect(t, s.dir, fixture.Tree{"z.svg": "<svg onload='window.ran=1'>\u202e\x1b\n"})
}

func TestPageLoadsALargeDiffOnDemand(t *testing.T) {
	s := newSite(t, nil)
	tree := fixture.Tree{"a": numbered(100_000)}
	for i := range 400 {
		tree[fmt.Sprintf("many/%03d", i)] = fmt.Sprintf("file %d\n", i)
	}
	s.runWriting("generate", tree)
	p := visit(t, s)
	p.await(`texts("ins")[0] == "line 1." && texts("ins").length < 1000 && texts(".card-head").length < 50`)
	p.await(`texts(".card").length == 401`)
	p.click(".more button")
	p.await(`(document.querySelector("[data-file=a] .page:last-child").scrollIntoView(), texts("ins").includes("line 100000."))`)
	p.await(`(document.querySelector("#tree").scrollTop = 1e6, texts("#tree .label").at(-1) == "399")`)
	p.click("#tree > :last-child")
	p.await(`texts("ins").includes("file 399") && texts("ins").length < 2000`)
	p.do(chromedp.Reload())
	p.await(`(document.querySelector('.card[data-file="many/300"]').scrollIntoView(), texts("#tree [aria-current] .label")[0] == "300")`)
}
