// @ts-check
// The keyboard's shortcuts, and the dialog that lists them.

import { stepScope } from "./conversations.js";
import { currentCard, cursor, stepFile, stepHunk, stepLine, stepSide } from "./cursor.js";
import { all, byId, el, enclosing } from "./dom.js";
import { writeNote } from "./drafts.js";
import { copyNotes, showNotes } from "./notes.js";
import { openDialog } from "./overlays.js";
import { revert, undoLatest } from "./reverts.js";
import { state } from "./state.js";
import { setDrawer, toggleLayout, toggleTheme } from "./toolbar.js";
import { pane } from "./viewport.js";

/**
 * One line of the help, with what each of its keys does.
 * @typedef {{ label: string, keys: Record<string, () => void | Promise<void>> }} Shortcut
 */

/**
 * @param {Element | null} parent
 * @param {string} selector
 */
function press(parent, selector) {
  all(parent, selector)[0]?.click();
}

// A revert needs the cursor: the first thing in view is too weak a guess at what was meant.
function revertHunk() {
  const [row, card] = [enclosing(cursor(), "[data-hunk]"), enclosing(cursor(), ".card")];
  const isWholeFile = card?.querySelector(".tag-A, .tag-D");
  if (row && isWholeFile) revertFile();
  else if (row?.dataset.hunk) revert(row.dataset.hunk, `a hunk of ${card?.dataset.file}`);
}

function revertFile() {
  press(enclosing(cursor(), ".card"), ".card-head .revert");
}

/** Takes the line at the cursor, or from a hunk's bar its first changed line. */
function noteAtCursor() {
  const at = cursor();
  const hunk = CSS.escape(at?.dataset.hunk ?? "");
  const changed = (/** @type {string} */ kind) => all(currentCard(), `[data-hunk="${hunk}"] > .${kind}`)[0];
  const line = at?.matches(".line") ? at : (changed("added") ?? changed("removed"));
  if (line) writeNote(line);
}

/** Expands the lines of the bar at the cursor, or else of the nearest one above. */
function expandAtCursor() {
  const at = cursor();
  const above = all(currentCard(), ".bar:has(.expander)").findLast((bar) => bar === at || (at && at.compareDocumentPosition(bar) & Node.DOCUMENT_POSITION_PRECEDING));
  press(above ?? currentCard(), ".expander:last-child");
}

function focusFilter() {
  setDrawer(true);
  byId("filter").focus();
}

/** @type {{ title: string, changesFiles?: boolean, shortcuts: Shortcut[] }[]} */
const sections = [
  {
    title: "Move",
    shortcuts: [
      { label: "Next and previous hunk", keys: { j: () => stepHunk(1), k: () => stepHunk(-1) } },
      { label: "Next and previous file", keys: { n: () => stepFile(1), p: () => stepFile(-1) } },
      { label: "Next and previous line", keys: { ArrowDown: () => stepLine(1), ArrowUp: () => stepLine(-1) } },
      { label: "Old and new side", keys: { ArrowLeft: () => stepSide("old"), ArrowRight: () => stepSide("new") } },
      { label: "Next and previous turn", keys: { "]": () => stepScope(1), "[": () => stepScope(-1) } },
      { label: "Filter the files", keys: { "/": focusFilter } },
    ],
  },
  {
    title: "View",
    shortcuts: [
      { label: "Expand unchanged lines", keys: { e: expandAtCursor } },
      { label: "Fold or unfold the file", keys: { x: () => press(currentCard(), ".fold") } },
      { label: "Mark the file as viewed", keys: { v: () => press(currentCard(), ".viewed input") } },
      { label: "Side by side or inline", keys: { s: toggleLayout } },
      { label: "Light or dark", keys: { t: toggleTheme } },
      { label: "This help", keys: { "?": showHelp } },
    ],
  },
  {
    title: "Notes",
    shortcuts: [
      { label: "Write a note on the line", keys: { c: noteAtCursor } },
      { label: "Save it", keys: { "Ctrl+Enter": () => {} } }, // the editor listens for that
      { label: "List the notes", keys: { l: showNotes } },
      { label: "Copy them for the agent", keys: { y: copyNotes } },
    ],
  },
  {
    title: "Revert",
    changesFiles: true,
    shortcuts: [
      { label: "Revert the hunk", keys: { r: revertHunk } },
      { label: "Revert the file", keys: { R: revertFile } },
      { label: "Revert the turn or conversation", keys: { T: () => press(pane, "#revert-all") } },
      { label: "Undo the last revert", keys: { u: undoLatest } },
    ],
  },
];

const offered = () => sections.filter((section) => !(section.changesFiles && state.readOnly));

export function showHelp() {
  const arrows = new Map(Object.entries({ ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→" }));
  /** @type {(shortcut: Shortcut) => HTMLElement} */
  const line = ({ label, keys }) => el("div", {}, el("dt", {}, label), el("dd", {}, ...Object.keys(keys).map((key) => el("kbd", {}, arrows.get(key) ?? key))));
  const lists = offered().map(({ title, shortcuts }) => el("section", {}, el("h3", {}, title), el("dl", {}, ...shortcuts.map(line))));
  openDialog({ id: "help", title: "Keyboard shortcuts" }, [el("div", { class: "shortcuts" }, ...lists)]);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (document.querySelector("dialog")) return;
  if (event.key === "Escape" && !enclosing(event.target, "textarea")) {
    setDrawer(false);
    pane.focus({ preventScroll: true });
  }
  // On many keyboards "[" takes AltGr, which Windows reports as Ctrl and Alt, or a Mac's Option.
  const isSymbol = /^[[\]/?]$/.test(event.key);
  const hasModifier = event.metaKey || (isSymbol ? event.ctrlKey && !event.altKey : event.ctrlKey || event.altKey);
  const isTyping = enclosing(event.target, "textarea, input[type=search]") !== null;
  // The arrows scroll as usual until there is a cursor, and with Shift they select.
  const isBrowsersArrow = event.key.startsWith("Arrow") && (event.shiftKey || !cursor());
  if (hasModifier || isTyping || isBrowsersArrow) return;
  for (const { changesFiles, shortcuts } of offered()) {
    const act = shortcuts.find(({ keys }) => Object.hasOwn(keys, event.key))?.keys[event.key];
    if (!act || (changesFiles && event.repeat)) continue;
    event.preventDefault();
    act();
  }
}

export function listenToKeys() {
  document.addEventListener("keydown", onKey);
}
