// @ts-check
// Turns a page of rows into elements.

import { authorChips } from "./authors.js";
import { button, el, iconButton } from "./dom.js";
import { targets } from "./drafts.js";
import { count, number } from "./format.js";
import { icon } from "./icons.js";
import { noteElement } from "./notes.js";
import { revert } from "./reverts.js";
import { state } from "./state.js";

/** @import { Bar, File, Line, Page, Range, Row } from "./types.js" */

/**
 * What rows need of their file. expand shows unchanged lines.
 * @typedef {{ file: File, split: boolean, expand: (lines: Range) => void }} Setting
 */

/** How many lines one click expands. */
const expandStep = 20;

/**
 * @param {Page} page
 * @param {Setting} setting
 */
export function rowElements(page, setting) {
  return page.rows.map((row) => {
    const element = row.bar ? barElement(row, row.bar, page, setting) : lineRow(row, page, setting);
    element.dataset.key = row.key;
    if (row.hunk >= 0) element.dataset.hunk = page.hunks[row.hunk].ref;
    return element;
  });
}

/**
 * @param {Row} row
 * @param {Bar} bar
 * @param {Page} page
 * @param {Setting} setting
 */
function barElement({ key, hunk: index }, bar, page, { file, expand }) {
  const hunk = index >= 0 ? page.hunks[index] : undefined;
  const hidden = bar.hidden.to - bar.hidden.from;
  // The one hunk of a new or deleted file is that file, whose own button is just above.
  const canRevert = !state.readOnly && file.action !== "A" && file.action !== "D";
  const revertAttributes = { class: "quiet small revert", "aria-label": `Revert the hunk ${bar.lines} of ${file.name}`, "data-focus": `${key} revert` };
  const expandAll = { class: "link expand-all", title: "Show them all", "data-focus": `${key} all` };
  return el(
    "div",
    { class: "bar", tabindex: -1, "data-focus": key, role: "group", "aria-label": hunk ? `Hunk ${bar.lines}` : "Unchanged lines" },
    el("div", { class: "expanders" }, ...expanders(key, bar, expand)),
    el(
      "div",
      { class: "where" },
      hidden > 0 && button(expandAll, () => expand(bar.hidden), count(hidden, "unchanged line")),
      hunk && el("code", { title: bar.lines }, bar.heading || bar.lines),
    ),
    hunk && authorChips(hunk.authors, key),
    hunk && canRevert && button(revertAttributes, () => revert(hunk.ref, `a hunk of ${file.name}`), icon("revert"), el("span", {}, "Revert")),
  );
}

/**
 * @param {string} key
 * @param {Bar} bar
 * @param {(lines: Range) => void} expand
 */
function expanders(key, { hidden: { from, to }, atStart, atEnd }, expand) {
  /** @type {(name: "up" | "down" | "unfold", label: string, lines: Range) => HTMLElement} */
  const expander = (name, label, lines) => iconButton(name, label, () => expand(lines), { class: "expander", "data-focus": `${key} ${name}` });
  if (to === from) return [];
  if (to - from <= expandStep) return [expander("unfold", `Show ${count(to - from, "unchanged line")}`, { from, to })];
  return [
    !atStart && expander("down", `Show the first ${expandStep} of the hidden lines`, { from, to: from + expandStep }),
    !atEnd && expander("up", `Show the last ${expandStep} of the hidden lines`, { from: to - expandStep, to }),
  ];
}

/**
 * @param {Row} row
 * @param {Page} page
 * @param {Setting} setting
 */
function lineRow(row, page, { file, split }) {
  /** @type {(line: Line | undefined, isOld: boolean) => HTMLElement} */
  const half = (line, isOld) => {
    if (!line) return el("div", { class: "filler" });
    const removed = isOld && !row.same;
    // A note on an unchanged line is on the new text, from whichever side it was begun.
    const noted = row.same && row.new ? row.new : line;
    const numbers = split ? [line.number] : [row.old?.number, row.new?.number];
    const element = lineElement(line, row.same ? "same" : removed ? "removed" : "added", isOld ? "old" : "new", numbers);
    targets.set(element, { file: file.id, key: noted.key, removed, line: noted.number, quote: textOf(noted) });
    return element;
  };
  const halves = split ? [half(row.old, true), half(row.new, false)] : [half(row.new ?? row.old, !row.new)];
  const notes = page.notes.filter((note) => note.line === (note.removed ? row.old : row.new)?.number);
  return el("div", { class: "row" }, ...halves, ...notes.map(noteElement));
}

/**
 * The numbers and the sign are drawn by the style sheet, so that they are not copied with the code.
 * @param {Line} line
 * @param {"same" | "removed" | "added"} kind
 * @param {"old" | "new"} side
 * @param {(number | undefined)[]} numbers
 */
function lineElement(line, kind, side, numbers) {
  const label = `Write a note on ${kind === "same" ? "" : `${kind} `}line ${line.number}`;
  const parts = line.parts.map((part) => (part.changed || part.class ? el(part.changed ? "mark" : "span", { class: part.class }, part.text) : part.text));
  /** @type {(label: string, more?: string) => HTMLElement} */
  const aside = (label, more = "") => el("span", { class: `aside ${more}`, "data-label": label });
  const code = el(
    /** @type {const} */ ({ same: "div", removed: "del", added: "ins" })[kind],
    { class: "code" },
    line.cutBefore ? aside(`${number(line.cutBefore)} bytes …`) : null,
    ...parts,
    line.cutAfter ? aside(`… ${number(line.cutAfter)} more bytes`) : null,
    line.ending && aside(line.ending === "none" ? "No newline at the end" : line.ending, "ending"),
  );
  const hang = hangingIndent(textOf(line));
  if (hang > 0) code.style.setProperty("--hang", `${hang}ch`);
  // A long first word, such as an import's path, would otherwise wrap whole and leave the first row blank.
  code.classList.toggle("long-start", /^\s+\S{36}/.test(textOf(line)));
  const gutter = el("button", { class: "gutter", type: "button", tabindex: -1, "aria-label": label }, ...numbers.map((n) => el("span", { "data-label": n })));
  return el("div", { class: `line ${kind} ${side}`, tabindex: -1, "data-focus": `${side} ${line.key}` }, gutter, code);
}

/** @param {Line} line */
function textOf(line) {
  return line.parts.map((part) => part.text).join("");
}

/**
 * Returns the column at which an indented line goes on if it wraps, so that the shape of the code stays. It is
 * a whole number of tabs, since the tab stops move with it.
 * @param {string} text
 */
function hangingIndent(text) {
  const [tabSize, deepest] = [4, 16];
  const indent = text.slice(0, text.search(/[^\t ]|$/)).replaceAll("\t", " ".repeat(tabSize)).length;
  return indent === 0 ? 0 : Math.min(Math.floor(indent / tabSize + 1) * tabSize, deepest);
}
