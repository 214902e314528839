// @ts-check
// The files as a tree, in the side bar.

import { isViewed } from "./card.js";
import { cards } from "./cards.js";
import { button, byId, el, enclosing, fill, oneLine, withData } from "./dom.js";
import { actionNames, lineCounts } from "./format.js";
import { icon } from "./icons.js";
import { firstInView, isInView, keepingPlace, pane } from "./viewport.js";

/** @import { File } from "./types.js" */
/** @typedef {{ name: string, path: string, children: (Folder | File)[] }} Folder */

const container = byId("tree");

/** Rows are made so many at a time, as the tree is scrolled. */
const batch = 150;

/** @type {File[]} */
let files = [];
let rowLimit = batch;
/** The paths of the folders that the reader has closed. @type {Set<string>} */
const closed = new Set();

/** @param {File[]} listed */
export function showTree(listed) {
  files = listed;
  render();
}

export function listenToTree() {
  container.addEventListener("scroll", () => {
    const nearsEnd = container.scrollHeight - container.scrollTop < 3 * container.clientHeight;
    if (!nearsEnd || container.children.length < rowLimit) return;
    rowLimit += batch;
    render();
  });
  pane.addEventListener("scroll", markCurrent, { passive: true });
  pane.addEventListener("focusin", (event) => mark(enclosing(event.target, ".card")));
}

/** Sorts the files into folders, in the order of the pane. */
function rootFolder() {
  /** @type {Folder} */
  const root = { name: "", path: "", children: [] };
  const folders = new Map([["", root]]);
  for (const file of files) {
    let parent = root;
    for (const name of file.name.split("/").slice(0, -1)) {
      const path = `${parent.path}${name}/`;
      const folder = folders.get(path) ?? { name, path, children: [] };
      if (!folders.has(path)) parent.children.push(folder);
      folders.set(path, folder);
      parent = folder;
    }
    parent.children.push(file);
  }
  return root;
}

/**
 * @param {Folder} folder
 * @param {number} depth
 * @param {HTMLElement[]} rows
 */
function addRows(folder, depth, rows) {
  for (const child of folder.children) {
    if (rows.length === rowLimit) return;
    const inner = "children" in child ? joined(child) : undefined;
    const row = "children" in child ? folderRow(inner ?? child) : fileRow(child);
    row.style.setProperty("--depth", String(depth));
    rows.push(row);
    if (inner && !closed.has(inner.path)) addRows(inner, depth + 1, rows);
  }
}

/**
 * Makes one row of "src/main/java" where each folder holds only the next.
 * @param {Folder} folder
 * @returns {Folder}
 */
function joined(folder) {
  const [only, other] = folder.children;
  return other || !("children" in only) ? folder : joined({ ...only, name: `${folder.name}/${only.name}` });
}

/** @param {Folder} folder */
function folderRow({ name, path }) {
  const toggle = () => {
    if (!closed.delete(path)) closed.add(path);
    render();
  };
  const attributes = { class: "entry folder", title: path, "aria-expanded": String(!closed.has(path)), "data-focus": `folder ${path}` };
  return button(attributes, toggle, icon("chevron"), el("span", { class: "label" }, oneLine(name || "/")));
}

/** @param {File} file */
function fileRow(file) {
  const title = `${actionNames[file.action]}: ${file.name}`;
  return button(
    { class: `entry file ${isViewed(file) ? "is-viewed" : ""}`, title, "data-file": file.id, "data-focus": `file ${file.id}` },
    () => cards.get(file.id)?.visit(),
    icon(isViewed(file) ? "check" : file.action),
    el("span", { class: "label" }, oneLine(file.name.slice(file.name.lastIndexOf("/") + 1)), file.type === "dir" && "/"),
    lineCounts(file),
  );
}

function render() {
  /** @type {HTMLElement[]} */
  const rows = [];
  addRows(rootFolder(), 0, rows);
  keepingPlace(() => fill(container, rows));
  const stillCurrent = withData(container, "file", current);
  if (stillCurrent) stillCurrent.setAttribute("aria-current", "true");
  else if (!cards.has(current)) markCurrent();
}

/** The id of the file that the reader is at. */
let current = "";

function markCurrent() {
  const all = byId("cards").children;
  const focused = enclosing(document.activeElement, ".card");
  mark(focused && isInView(focused) ? focused : all[firstInView(all)]);
}

/** @param {Element | null | undefined} card */
function mark(card) {
  const id = card instanceof HTMLElement ? card.dataset.file : undefined;
  if (id === undefined || id === current) return;
  current = id;
  container.querySelector("[aria-current]")?.removeAttribute("aria-current");
  while (!withData(container, "file", id) && container.children.length === rowLimit) {
    rowLimit *= 2;
    render();
  }
  const row = withData(container, "file", id);
  row?.setAttribute("aria-current", "true");
  if (!row) return;
  // scrollIntoView would also move the point from which Tab goes on.
  const [box, view] = [row.getBoundingClientRect(), container.getBoundingClientRect()];
  container.scrollTop += Math.min(box.top - view.top, 0) + Math.max(box.bottom - view.bottom, 0);
}
