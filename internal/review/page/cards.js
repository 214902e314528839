// @ts-check
// The list of files in the pane.

import { Card } from "./card.js";
import { byId, enclosing } from "./dom.js";
import { writeNote } from "./drafts.js";
import { keepingPlace } from "./viewport.js";

/** @import { File, FileList } from "./types.js" */

const container = byId("cards");

/** By the id of their file. @type {Map<string, Card>} */
export const cards = new Map();

/** A diff of no more files and changed lines than this is loaded whole. */
const small = { files: 40, lines: 3000 };

/** So many files fill any window. */
const firstScreen = 40;

export function clearCards() {
  cards.forEach((card) => card.remove());
  cards.clear();
}

/**
 * Makes the cards those of a list. A card whose file is still there stays, with all that the reader did to it.
 * @param {FileList} list
 * @param {() => void} onViewed
 */
export async function showCards(list, onViewed) {
  const eager = list.count <= small.files && list.added + list.removed <= small.lines;
  if (cards.size === 0 && list.files.length > 0) {
    // The top of a new list is drawn before the rest, which may be thousands, is even made.
    arrange(list.files.slice(0, firstScreen), eager, onViewed);
    await cards.get(list.files[0].id)?.load();
    if (list.files.length > firstScreen) await nextPaint();
  }
  arrange(list.files, eager, onViewed);
  await Promise.all(list.files.map((file) => cards.get(file.id)?.update(file)));
}

/** Resolves once the browser has drawn the page, or soon if the tab is hidden and it will not. */
function nextPaint() {
  const patience = 200;
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, patience);
  });
}

/**
 * @param {File[]} files
 * @param {boolean} eager
 * @param {() => void} onViewed
 */
function arrange(files, eager, onViewed) {
  const listed = new Set(files.map((file) => file.id));
  keepingPlace(() => {
    for (const [id, card] of cards) {
      if (listed.has(id)) continue;
      card.remove();
      cards.delete(id);
    }
    let next = container.firstElementChild;
    for (const file of files) {
      const card = cards.get(file.id) ?? new Card(file, eager, onViewed);
      cards.set(file.id, card);
      if (card.element === next) next = next.nextElementSibling;
      else container.insertBefore(card.element, next);
    }
  });
}

/** Listens for all lines at once, since there can be many thousands. */
export function listenToLines() {
  container.addEventListener("click", (event) => {
    const line = enclosing(event.target, ".gutter")?.parentElement;
    if (line) writeNote(line);
  });
  // Side by side, a selection should stay on the side where it began.
  container.addEventListener("mousedown", (event) => {
    const line = enclosing(event.target, ".split .line");
    container.dataset.selecting = !line ? "" : line.matches(".old") ? "old" : "new";
  });
}
