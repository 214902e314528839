// @ts-check
// Keeps the reader's place while the page changes, and tells what is about to come into view.

import { all, byId, enclosing, withData } from "./dom.js";

export const pane = byId("pane");

/** How far outside the pane a file or a page of rows is loaded, in pixels. */
const loadAhead = 1200;

/** @type {WeakMap<Element, (isNear: boolean) => void>} */
const watchers = new WeakMap();
const observer = new IntersectionObserver((entries) => entries.forEach((entry) => watchers.get(entry.target)?.(entry.isIntersecting)), {
  root: pane,
  rootMargin: `${loadAhead}px 0px`,
});

/**
 * @param {Element} element
 * @param {(isNear: boolean) => void} tell is called when the element comes near the pane, or goes far from it
 */
export function watchNearness(element, tell) {
  watchers.set(element, tell);
  observer.observe(element);
}

/** @param {Element} element */
export function stopWatching(element) {
  watchers.delete(element);
  observer.unobserve(element);
}

/** @param {Element} element */
export function isInView(element) {
  const [box, view] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  return box.bottom > view.top && box.top < view.bottom;
}

/**
 * Returns the index of the first of some elements, which lie one below the other, that reaches into the pane or lies below it.
 * @param {ArrayLike<Element>} elements
 */
export function firstInView(elements) {
  const top = pane.getBoundingClientRect().top + 1;
  let [low, high] = [0, elements.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (elements[middle].getBoundingClientRect().bottom > top) high = middle;
    else low = middle + 1;
  }
  return low;
}

/**
 * Returns the rows of a file that the reader can see.
 * @param {Element} card
 */
export function rowsInView(card) {
  const rows = all(card, "[data-key]");
  const first = firstInView(rows);
  const mostInView = 100;
  return rows.slice(first, first + mostInView).filter(isInView);
}

/**
 * Returns ways to find again what the reader is looking at, the best first. Rows are made anew at each
 * update, so they are found by their keys.
 * @returns {(() => Element | null)[]}
 */
function landmarks() {
  const editor = enclosing(document.activeElement, ".editor");
  const cards = byId("cards").children;
  const first = firstInView(cards);
  const [card, next] = [cards[first], cards[first + 1]];
  if (!card || pane.scrollTop === 0) return [];
  const found = [];
  if (editor && isInView(editor)) found.push(() => editor);
  if (card.getBoundingClientRect().top < pane.getBoundingClientRect().top) {
    // A bar moves when lines beside it are expanded.
    const lines = rowsInView(card).filter((row) => !row.matches(".bar"));
    found.push(...lines.map((row) => () => (row.isConnected ? row : withData(card, "key", row.dataset.key ?? ""))));
    if (next && isInView(next)) found.push(() => next);
  }
  return [...found, () => card, () => next ?? null];
}

/**
 * Returns a function that gives the focus back to what has it now, or to the element that has taken its place.
 * @returns {() => void}
 */
function holdFocus() {
  const active = document.activeElement;
  if (!(active instanceof HTMLElement) || active === document.body) return () => {};
  const card = enclosing(active, ".card");
  const inPane = pane.contains(active);
  // A line stands for its hunk, whose bar is where the next hunk's will be.
  const hunk = enclosing(active, "[data-hunk]")?.dataset.hunk;
  const bar = card && hunk ? withData(card, "hunk", hunk) : null;
  const top = bar ? Math.max(bar.getBoundingClientRect().top, pane.getBoundingClientRect().top) : active.getBoundingClientRect().top;
  return () => {
    if (document.activeElement === active) return;
    const twin = active.isConnected ? active : withData(card ?? document, "focus", active.dataset.focus ?? "");
    // After a revert, the next hunk or file has moved up to where that one was.
    const rowHeight = 40;
    const successor = () => all(pane, ".card-head, .bar[data-hunk]").find((stop) => stop.getBoundingClientRect().top >= top - rowHeight);
    const heir = twin?.isConnected ? twin : inPane ? successor() : null;
    (heir ?? pane).focus({ preventScroll: true });
  };
}

/** @type {(() => void)[]} */
const finishers = [];

/**
 * @param {() => void} finish runs after each change of the page, before the reader's place is restored
 */
export function afterEachChange(finish) {
  finishers.push(finish);
}

let changing = false;

/**
 * Changes the page, and leaves what the reader sees where it was, and the focus too. The browser's own
 * scroll anchoring cannot: it loses hold of a row that is replaced.
 * @param {() => void} change
 */
export function keepingPlace(change) {
  if (changing) return change();
  const before = landmarks().map((find) => ({ find, top: find()?.getBoundingClientRect().top ?? 0 }));
  const restoreFocus = holdFocus();
  changing = true;
  try {
    change();
    finishers.forEach((finish) => finish());
  } finally {
    changing = false;
  }
  for (const { find, top } of before) {
    const landmark = find();
    if (!landmark?.isConnected || landmark.getClientRects().length === 0) continue;
    const shift = landmark.getBoundingClientRect().top - top;
    if (Math.abs(shift) >= 1) pane.scrollTop += shift;
    break;
  }
  restoreFocus();
}
