// @ts-check
// Reverting, undoing that, and what is shown when either is refused.

import { get, post, reasonOf, Refusal } from "./api.js";
import { button, byId, el, fill, oneLine } from "./dom.js";
import { count, sentence, when } from "./format.js";
import { icon } from "./icons.js";
import { closeDialog, openDialog, toast } from "./overlays.js";
import { state } from "./state.js";
import { keepingPlace } from "./viewport.js";

/** @import { Clash, FileList, Outcome, StandingRevert } from "./types.js" */

/** The ids of the reverts that can be undone, newest first. @type {string[]} */
let undoable = [];
let busy = false;

/**
 * Makes one change at a time, so that a double click does not revert the hunk that moves under the pointer.
 * @param {string} refusedTitle
 * @param {() => Promise<void>} change
 */
async function changing(refusedTitle, change) {
  if (busy || state.readOnly) return;
  busy = true;
  document.body.setAttribute("aria-busy", "true");
  try {
    await change();
  } catch (error) {
    showRefusal(refusedTitle, error);
  }
  await state.refresh();
  document.body.removeAttribute("aria-busy");
  busy = false;
}

/**
 * @param {string} ref of a hunk, a file or the whole diff
 * @param {string} what names it, as in "a hunk of main.go"
 */
export function revert(ref, what) {
  return changing("Nothing was reverted", async () => {
    const outcome = await post("revert", { scope: state.scope, ref });
    if (outcome.id) undoable.unshift(outcome.id);
    const message = outcome.files > 0 ? `Reverted ${oneLine(what)}.` : "The files were already as they had been before.";
    report(message, outcome, outcome.id !== "" && button({ class: "link" }, () => undo(outcome.id), "Undo"));
  });
}

/** @param {string} id */
function undo(id) {
  return changing("Nothing was undone", async () => {
    const outcome = await post("undo", { id });
    undoable = undoable.filter((other) => other !== id);
    report(`Undid the revert. ${count(outcome.files, "file")} changed back.`, outcome, false);
  });
}

export function undoLatest() {
  if (undoable.length > 0) undo(undoable[0]);
}

/**
 * @param {string} message
 * @param {Outcome} outcome
 * @param {HTMLElement | false} action
 */
function report(message, outcome, action) {
  toast(el("span", { class: "message" }, message, ...outcome.remarks.map((remark) => el("small", {}, remark))), action);
}

/**
 * Asks before all of a diff is reverted, since most of that is not on the screen.
 * @param {string} noun such as "turn"
 * @param {FileList} list
 */
export function askToRevertAll(noun, list) {
  const files = count(list.count, "file");
  const unlisted = list.files.length < list.count ? ", also those that are not listed now" : "";
  const proceed = () => {
    closeDialog();
    revert(list.ref, files);
  };
  openDialog(
    { id: "confirm", title: `Revert ${noun}?` },
    [el("p", {}, `This takes back the changes to ${files}${unlisted}. Later work and your own edits are kept, and you can undo it.`)],
    [button({ autofocus: true }, closeDialog, "Cancel"), button({ class: "danger" }, proceed, icon("revert"), `Revert ${files}`)],
  );
}

/**
 * @param {string} title
 * @param {unknown} error
 */
function showRefusal(title, error) {
  const refusal = error instanceof Refusal ? error : undefined;
  const content = refusal?.clash ? clashContent(refusal.clash) : [el("p", { class: "lines" }, sentence(reasonOf(error)))];
  // The server may have made the change just before it went.
  const heading = refusal?.code === "gone" ? "There was no answer" : title;
  openDialog({ id: "refusal", title: heading, wide: Boolean(refusal?.clash) }, content, [button({ autofocus: true }, closeDialog, "Close")]);
}

/** @param {Clash} clash */
function clashContent(clash) {
  /** @type {(kind: string, title: string, lines: string) => HTMLElement} */
  const version = (kind, title, lines) =>
    el("figure", { class: kind }, el("figcaption", {}, title), el("pre", { tabindex: 0 }, lines.replaceAll("\r\n", "\n") || el("i", {}, "No lines")));
  return [
    el(
      "p",
      {},
      "The same lines were edited later, at ",
      el("code", {}, `${oneLine(clash.name)}:${clash.line}`),
      ". Going on would lose that work, so no file was changed. Revert the later change first, or edit these lines by hand.",
    ),
    el(
      "div",
      { class: "versions" },
      version("before", "Before the change", clash.before),
      version("after", "After the change", clash.after),
      version("now", "In the file now", clash.now),
    ),
  ];
}

let latestRequest = 0;

/** Lists the reverts that can be undone. */
export async function refreshReverts() {
  const request = ++latestRequest;
  const standing = await get("reverts");
  if (request !== latestRequest) return;
  undoable = standing.map((entry) => entry.id);
  keepingPlace(() => {
    byId("reverted").hidden = standing.length === 0;
    fill(byId("reverts"), standing.map(revertEntry));
  });
}

/** @param {StandingRevert} entry */
function revertEntry({ id, time, name, files }) {
  const what = files === 1 ? oneLine(name.slice(name.lastIndexOf("/") + 1)) : count(files, "file");
  const label = `Undo the revert of ${what} at ${when(time)}`;
  return el(
    "li",
    { class: "entry" },
    icon("revert"),
    el("span", { class: "label", title: name }, what),
    el("time", {}, when(time)),
    !state.readOnly && button({ class: "link", "aria-label": label, "data-focus": `undo ${id}` }, () => undo(id), "Undo"),
  );
}
