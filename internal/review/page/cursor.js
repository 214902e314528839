// @ts-check
// Moves through the diff by hunk, file and line. The cursor is the browser's own focus.

import { loaders } from "./body.js";
import { cards } from "./cards.js";
import { all, byId, enclosing } from "./dom.js";
import { firstInView, isInView, pane } from "./viewport.js";

/** Returns the line, bar or file head that has the focus, if the reader can see it. */
export function cursor() {
  const stop = enclosing(document.activeElement, ".line, .bar, .card-head") ?? enclosing(document.activeElement, ".row, .card-body");
  return stop && isInView(stop) ? stop : null;
}

/** Returns the file that the cursor is in, or else the first in view. */
export function currentCard() {
  const elements = byId("cards").children;
  return enclosing(cursor() ?? elements[firstInView(elements)], ".card");
}

/**
 * Returns the nearest element that matches, before or after the cursor. Without one, it starts at the top of the pane.
 * @param {string} selector
 * @param {1 | -1} step
 */
function neighbour(selector, step) {
  const from = cursor();
  const stops = all(pane, selector).filter((stop) => !stop.closest(".collapsed .card-body"));
  if (!from) return stops[firstInView(stops) + Math.min(step, 0)];
  const origin = from.closest(".row") ?? from;
  /** @type {(stop: Element, position: number) => boolean} */
  const lies = (stop, position) => (origin.compareDocumentPosition(stop) & position) !== 0;
  if (step > 0) return stops.find((stop) => lies(stop, Node.DOCUMENT_POSITION_FOLLOWING));
  return stops.findLast((stop) => lies(stop, Node.DOCUMENT_POSITION_PRECEDING));
}

/**
 * Is neighbour(), but first loads whatever lies in between.
 * @param {string} selector
 * @param {1 | -1} step
 */
async function loadedNeighbour(selector, step) {
  /** @type {Set<Element>} */
  const tried = new Set();
  for (;;) {
    const stop = neighbour(`${selector}, .pending`, step);
    if (!stop?.matches(".pending")) return stop;
    // One hunk can have a thousand pages. It is enough to move some way into it.
    const mostPages = 10;
    if (tried.has(stop) || tried.size === mostPages) return neighbour(".page:not(.pending):has(+ .pending) > :last-child", step) ?? stop;
    tried.add(stop);
    await loaders.get(stop)?.();
  }
}

/**
 * @param {HTMLElement | undefined} stop
 * @param {ScrollLogicalPosition} block
 * @param {string} [side] the class of the line to take from a row that has two
 */
function moveTo(stop, block, side = "new") {
  if (!stop) return;
  const target = all(stop, `:scope > .line.${side}`)[0] ?? all(stop, ":scope > .line")[0] ?? stop;
  // A head that is stuck to the top counts as in view, wherever its card starts.
  (stop.matches(".card-head") && block === "start" ? stop.parentElement : stop)?.scrollIntoView({ block });
  target.focus({ preventScroll: true });
}

/**
 * A file that shows no hunk is a stop too.
 * @param {1 | -1} step
 */
export async function stepHunk(step) {
  moveTo(await loadedNeighbour(".bar[data-hunk], .collapsed > .card-head, .card:not(:has(.page, .pending)) > .card-head", step), "start");
}

/** @param {1 | -1} step */
export async function stepLine(step) {
  const side = cursor()?.matches(".split .old") ? "old" : "new";
  moveTo(await loadedNeighbour(".row, .bar, .card-head", step), "nearest", side);
}

/** @param {"old" | "new"} side */
export function stepSide(side) {
  moveTo(enclosing(cursor(), ".row") ?? undefined, "nearest", side);
}

/** @param {1 | -1} step */
export function stepFile(step) {
  const card = currentCard();
  const startsInView = card && card.getBoundingClientRect().top >= pane.getBoundingClientRect().top;
  const isUnvisited = step > 0 && !cursor() && startsInView;
  const next = isUnvisited ? card : step > 0 ? card?.nextElementSibling : card?.previousElementSibling;
  if (next instanceof HTMLElement) cards.get(next.dataset.file ?? "")?.visit();
}
