// @ts-check
// Saved notes: under their lines, and all together in a dialog from which they are copied.

import { get, post, reasonOf } from "./api.js";
import { button, byId, el, fill, iconButton, oneLine } from "./dom.js";
import { editNote } from "./drafts.js";
import { count, sentence } from "./format.js";
import { icon } from "./icons.js";
import { closeDialog, openDialog, toast } from "./overlays.js";
import { state } from "./state.js";
import { keepingPlace } from "./viewport.js";

/** @import { NoteList, PlacedNote } from "./types.js" */

/** @type {NoteList} */
let list = { notes: [], text: "", damaged: 0 };

export async function refreshNotes() {
  list = await get("notes");
  fill(byId("note-count"), [list.notes.length > 0 && String(list.notes.length)]);
  const shown = document.querySelector("#notes .content");
  if (shown) keepingPlace(() => fill(shown, dialogContent()));
}

/** @param {string} file */
export function notesOn(file) {
  return list.notes.filter((note) => note.file === file);
}

/** @param {string[]} ids */
async function deleteNotes(ids) {
  try {
    await post("notes/delete", { ids });
  } catch (error) {
    openDialog({ id: "refusal", title: "The note was not deleted" }, [el("p", {}, sentence(reasonOf(error)))]);
  }
  await state.refresh();
}

/**
 * Shows a note in a diff.
 * @param {PlacedNote} note
 */
export function noteElement(note) {
  const place = note.line === 0 ? "a line that is not in this diff" : `${note.removed ? "removed line" : "line"} ${note.line}`;
  return el(
    "div",
    { class: `note ${note.removed ? "on-old" : "on-new"}`, "data-note": note.id, role: "note" },
    el(
      "div",
      { class: "item-head" },
      icon("note"),
      el("span", { class: "muted grows" }, `Note on ${place}`),
      iconButton("edit", "Edit the note", () => editNote(note), { "data-focus": `edit ${note.id}` }),
      iconButton("trash", "Delete the note", () => deleteNotes([note.id]), { "data-focus": `delete ${note.id}` }),
    ),
    note.line === 0 && el("div", { class: "quote" }, el("code", {}, note.quote)),
    el("p", { class: "lines" }, note.text),
  );
}

/** Copies all notes, with the numbers that their lines have at this moment. */
export async function copyNotes() {
  if (list.notes.length === 0) return showNotes();
  // Safari allows the write only if it starts during the click, so the text follows as a promise.
  const text = refreshNotes().then(
    () => list.text,
    () => list.text, // the server has gone, and these are the last that it sent
  );
  try {
    const type = "text/plain";
    await navigator.clipboard.write([new ClipboardItem({ [type]: text.then((content) => new Blob([content], { type })) })]);
    closeDialog();
    toast(el("span", { class: "message" }, `Copied ${count(list.notes.length, "note")}, ready to paste to the agent.`));
  } catch {
    const field = el("textarea", { rows: 10, readonly: true, "aria-label": "The notes as text" });
    field.value = await text;
    openDialog({ id: "copy-by-hand", title: "Copy the notes" }, [el("p", {}, "The browser did not let the page copy them."), field]);
    field.focus();
    field.select();
  }
}

export function showNotes() {
  openDialog({ id: "notes", title: "Notes" }, dialogContent(), [
    button({}, askToDeleteAll, icon("trash"), "Delete all"),
    button({ class: "primary", autofocus: list.notes.length > 0 }, copyNotes, icon("copy"), "Copy for the agent"),
  ]);
}

function askToDeleteAll() {
  const ids = list.notes.map((note) => note.id);
  const proceed = () => {
    closeDialog();
    deleteNotes(ids);
  };
  openDialog(
    { id: "confirm", title: `Delete ${count(ids.length, "note")}?` },
    [el("p", {}, "This cannot be undone.")],
    [button({ autofocus: true }, showNotes, "Cancel"), button({ class: "danger" }, proceed, "Delete")],
  );
}

function dialogContent() {
  return [
    list.notes.length === 0
      ? el("p", { class: "muted" }, "There are no notes yet. To write one, click a line's number, or move to the line and press ", el("kbd", {}, "c"), ".")
      : el("ol", { class: "items" }, ...list.notes.map(listItem)),
    list.damaged > 0 && el("p", { class: "problem" }, `${count(list.damaged, "note")} in the state folder could not be read.`),
  ];
}

/** @param {PlacedNote} note */
function listItem(note) {
  const visit = () => {
    closeDialog();
    state.showNote(note.file, note.id);
  };
  return el(
    "li",
    {},
    el(
      "div",
      { class: "item-head" },
      el("span", { class: "grows" }, button({ class: "link", "data-focus": `visit ${note.id}` }, visit, el("code", {}, `${oneLine(note.file)}:${note.line}`))),
      iconButton("trash", "Delete the note", () => deleteNotes([note.id]), { "data-focus": `drop ${note.id}` }),
    ),
    note.quote !== "" && el("div", { class: "quote" }, el("code", {}, note.quote)),
    el("p", { class: "lines" }, note.text),
  );
}
