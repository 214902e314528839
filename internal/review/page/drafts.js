// @ts-check
// Notes that are being written. An editor outlives the rows around it, and a reload.

import { post, reasonOf } from "./api.js";
import { all, button, byId, el, fill, oneLine, withData } from "./dom.js";
import { sentence } from "./format.js";
import { recall, remember, state } from "./state.js";
import { afterEachChange, keepingPlace } from "./viewport.js";

/** @import { PlacedNote } from "./types.js" */

/**
 * A line that can have a note. key is the sheet's key for it.
 * @typedef {{ file: string, key: string, removed: boolean, line: number, quote: string }} Target
 */
/**
 * id is that of the note that is being edited, or empty for a new one.
 * @typedef {Target & { id: string, scope: string, text: string }} Draft
 */

/** What each line on the page stands for. @type {WeakMap<Element, Target>} */
export const targets = new WeakMap();

/** @type {Map<Draft, HTMLElement>} */
const editors = new Map();

const keepDrafts = () => remember("drafts", [...editors.keys()]);

/** Brings back the drafts from before a reload, and keeps each editor by its line from now on. */
export function startDrafts() {
  for (const draft of recall("drafts", /** @type {Draft[]} */ ([]))) editors.set(draft, newEditor(draft));
  afterEachChange(() => editors.forEach(placeEditor));
}

/** @param {Element} line */
export function writeNote(line) {
  const target = targets.get(line);
  if (target) open({ ...target, id: "", scope: state.scope, text: "" });
}

/** @param {PlacedNote} note */
export function editNote(note) {
  open({ ...note, key: "", scope: state.scope });
}

/** @param {Draft} wanted */
function open(wanted) {
  /** @type {(draft: Draft) => boolean} */
  const isSame = ({ id, file, key, quote }) => id === wanted.id && file === wanted.file && key === wanted.key && quote === wanted.quote;
  const draft = [...editors.keys()].find(isSame) ?? wanted;
  const editor = editors.get(draft) ?? newEditor(draft);
  keepingPlace(() => editors.set(draft, editor));
  editor.querySelector("textarea")?.focus({ preventScroll: true });
  editor.scrollIntoView({ block: "nearest" });
}

/** @param {Draft} draft */
function close(draft) {
  const editor = editors.get(draft);
  const line = lineOf(draft) ?? withData(editor?.closest(".card"), "note", draft.id)?.querySelector("button");
  editors.delete(draft);
  keepDrafts();
  editor?.remove();
  line?.focus({ preventScroll: true });
}

/** @param {Draft} draft */
function newEditor(draft) {
  const title = `Note on ${draft.removed ? "removed line" : "line"} ${draft.line}`;
  const field = el("textarea", { rows: 3, "aria-label": title, placeholder: "What should the agent know or change?" });
  const problem = el("span", { class: "problem grows", role: "alert" });
  let saving = false;
  const save = async () => {
    if (saving) return;
    saving = true;
    try {
      const { id, text, scope, file, removed, line, quote } = draft;
      await post("notes/save", { id, text, scope, file, removed, line, quote });
      close(draft);
      state.refresh();
    } catch (error) {
      fill(problem, [sentence(reasonOf(error))]);
    }
    saving = false;
  };
  field.value = draft.text;
  field.addEventListener("input", () => {
    draft.text = field.value;
    keepDrafts();
  });
  field.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) save();
    // Escape throws no text away: that takes Cancel.
    if (event.key === "Escape" && draft.text.trim() === "") close(draft);
    else if (event.key === "Escape") lineOf(draft)?.focus();
  });
  return el(
    "div",
    { class: `editor ${draft.removed ? "on-old" : "on-new"}` },
    el("div", { class: "quote" }, `${oneLine(draft.file)}:${draft.line}  `, el("code", {}, draft.quote)),
    field,
    el(
      "div",
      { class: "item-head" },
      problem,
      button({}, () => close(draft), "Cancel"),
      button({ class: "primary", title: "Ctrl+Enter" }, save, "Save note"),
    ),
  );
}

/**
 * Finds a draft's line: the same one, or else its text in a place nearby, or else what now stands in its place.
 * @param {Draft} draft
 */
function lineOf(draft) {
  /** @type {HTMLElement | undefined} */
  let best;
  let bestRank = Infinity;
  for (const line of draft.id ? [] : all(withData(byId("cards"), "file", draft.file), ".line")) {
    const target = targets.get(line);
    if (!target || target.removed !== draft.removed) continue;
    const [sameKey, sameText] = [target.key === draft.key, target.quote === draft.quote];
    const lastResort = Number.MAX_SAFE_INTEGER;
    const rank = sameKey && sameText ? 0 : sameText ? 1 + Math.abs(target.line - draft.line) : sameKey ? lastResort : Infinity;
    if (rank < bestRank) [best, bestRank] = [line, rank];
  }
  return best;
}

/**
 * Puts an editor under its line or note. If that is not on the page, it goes to the top of the file, or of all files.
 * @param {HTMLElement} editor
 * @param {Draft} draft
 */
function placeEditor(editor, draft) {
  const card = withData(byId("cards"), "file", draft.file);
  const note = draft.id ? withData(card, "note", draft.id) : null;
  const holder = lineOf(draft)?.parentElement ?? card?.querySelector(".strays") ?? byId("stray-drafts");
  if (note && note.nextElementSibling !== editor) note.after(editor);
  else if (!note && editor.parentElement !== holder) holder.append(editor);
}
