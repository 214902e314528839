// @ts-check
// Starts the page, and keeps it up to date with the server.

import { get, reasonOf, Refusal } from "./api.js";
import { cards, clearCards, listenToLines, showCards } from "./cards.js";
import { showConversations } from "./conversations.js";
import { byId, el, fill, oneLine, spelled } from "./dom.js";
import { startDrafts } from "./drafts.js";
import { sentence } from "./format.js";
import { showHeading, showLoading, showProblem, showWelcome } from "./heading.js";
import { icon } from "./icons.js";
import { listenToKeys, showHelp } from "./keys.js";
import { refreshNotes } from "./notes.js";
import { toast } from "./overlays.js";
import { refreshReverts } from "./reverts.js";
import { state } from "./state.js";
import { setDrawer, startToolbar } from "./toolbar.js";
import { listenToTree, showTree } from "./tree.js";
import { pane } from "./viewport.js";

/** @import { FileList, Overview } from "./types.js" */

/** How often the server is asked whether there is something new, in milliseconds. */
const pollEvery = 500;

const filter = /** @type {HTMLInputElement} */ (byId("filter"));

/** What the page was last made from. */
const shown = { history: "", notes: "", filter: "", isComplete: false };
/** @type {Overview | undefined} */
let overview;
/** @type {FileList | undefined} */
let list;

/** Fetches and shows whatever differs from what is shown. */
async function update() {
  const marks = await get("mark");
  const historyMoved = !overview || !shown.isComplete || marks.history !== shown.history;
  const notesMoved = historyMoved || marks.notes !== shown.notes;
  shown.isComplete = false;
  const notes = notesMoved && refreshNotes().catch(() => {}); // diffs are worth showing without them
  if (!overview || historyMoved) {
    overview = await get("history");
    showOverview(overview);
  }
  await notes;
  const scopeMoved = takeScope(overview);
  if (historyMoved || scopeMoved) showConversations(overview);
  if (historyMoved || scopeMoved || filter.value !== shown.filter) await showFiles(overview);
  else if (notesMoved) await updateCards();
  // This reads many records, so it comes after the diff.
  if (historyMoved) await refreshReverts();
  Object.assign(shown, marks, { isComplete: true });
}

/** @param {Overview} overview */
function showOverview({ folders, readOnly }) {
  const names = oneLine(folders.join(", "));
  state.readOnly = readOnly;
  document.title = `${spelled(names)} · Filewright review`;
  fill(byId("folders"), [names]);
  byId("read-only").hidden = !readOnly;
}

/**
 * Takes the scope from the address, or else the latest conversation, and reports whether it is another.
 * @param {Overview} overview
 */
function takeScope({ conversations }) {
  const scope = location.hash.slice(1) || (conversations[0]?.scope ?? "");
  // The address names it from now on, so that a newer conversation does not take the page from its reader.
  if (scope !== "" && location.hash === "") history.replaceState(null, "", `#${scope}`);
  if (scope === state.scope) return false;
  state.scope = scope;
  list = undefined;
  clearCards();
  showTree([]);
  showLoading();
  pane.scrollTop = 0;
  return true;
}

/** @param {Overview} overview */
async function showFiles(overview) {
  document.body.classList.toggle("is-empty", state.scope === "");
  if (filter.value !== shown.filter) pane.scrollTop = 0;
  shown.filter = filter.value;
  if (state.scope === "") return showWelcome();
  try {
    list = await get("files", { scope: state.scope, filter: shown.filter });
  } catch (error) {
    if (isGone(error)) throw error;
    list = undefined;
    clearCards();
    showTree([]);
    return showProblem(sentence(reasonOf(error)));
  }
  const files = list;
  const showProgress = () => {
    showHeading(overview, list ?? files);
    showTree((list ?? files).files);
  };
  const loaded = showCards(files, showProgress);
  showProgress();
  await loaded;
}

function updateCards() {
  return Promise.all([...cards.values()].map((card) => card.update(card.file)));
}

/** @param {unknown} error */
function isGone(error) {
  return error instanceof Refusal && error.code === "gone";
}

/**
 * Says that the page is out of date, or with no error that it is not.
 * @param {unknown} [error]
 */
function showConnection(error) {
  const banner = byId("gone");
  if (banner.hidden === !error) return;
  banner.hidden = !error;
  document.body.classList.toggle("is-gone", Boolean(error));
  fill(byId("live"), [error ? "Stopped" : "Live"]);
  const advice = ["Run ", el("code", {}, "filewright review"), " again, and open its new address. Your saved notes will be there."];
  const message = isGone(error) ? [el("strong", {}, "The review server has stopped. "), ...advice] : [sentence(reasonOf(error))];
  fill(banner, error ? [icon("warning"), el("span", {}, ...message)] : []);
}

/** Updates run one after the other. Requests that come while one waits its turn share it. */
let running = Promise.resolve();
/** @type {Promise<void> | undefined} */
let waiting;

function refresh() {
  waiting ??= running.then(() => {
    waiting = undefined;
    running = update().then(() => showConnection(), showConnection);
    return running;
  });
  return waiting;
}

/**
 * @param {string} file
 * @param {string} id
 */
async function showNote(file, id) {
  if (!cards.has(file)) {
    filter.value = "";
    await refresh();
  }
  if (!cards.has(file)) {
    location.hash = "all";
    await refresh();
  }
  const card = cards.get(file);
  if (card) card.visitNote(id);
  else toast(el("span", { class: "message" }, `No recorded change of ${oneLine(file)} is left to show the note in.`));
}

async function visitFirstFile() {
  await refresh();
  setDrawer(false);
  cards.get(list?.files[0]?.id ?? "")?.visit();
}

async function poll() {
  // A tab in the background catches up when it is looked at again.
  if (!document.hidden || !overview) await refresh();
  const patience = document.body.matches(".is-gone") ? 10 : 1;
  setTimeout(poll, patience * pollEvery);
}

Object.assign(state, { refresh, showNote });
startToolbar(showHelp, updateCards);
startDrafts();
listenToKeys();
listenToLines();
listenToTree();
addEventListener("hashchange", refresh);
document.addEventListener("visibilitychange", refresh);
filter.addEventListener("input", refresh);
filter.addEventListener("keydown", (event) => event.key === "Enter" && visitFirstFile());
showLoading();
pane.focus();
poll();
