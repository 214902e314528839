// @ts-check
// The body of a file's card. Its rows come in pages, each fetched as it nears the screen.

import { addressOf, get, reasonOf } from "./api.js";
import { authorChips } from "./authors.js";
import { button, el, fill } from "./dom.js";
import { count, sentence } from "./format.js";
import { icon } from "./icons.js";
import { noteElement } from "./notes.js";
import { rowElements } from "./rows.js";
import { state } from "./state.js";
import { firstInView, keepingPlace, rowsInView, stopWatching, watchNearness } from "./viewport.js";

/** @import { File, Page, Range } from "./types.js" */

/** The same as pageRows in rows.go. */
const pageRows = 100;
/** The height of a row that does not wrap, in pixels. */
const rowHeight = 20;
/**
 * A file shows so many pages at first, so that the next file can be reached by scrolling, and so many more at
 * each request. Browsers lay out no more than some 17 million pixels.
 */
const [firstPages, furtherPages] = [10, 2000];

/**
 * Fetches what an element holds the place of. The keyboard needs that before the element is near.
 * @type {WeakMap<Element, () => Promise<void>>}
 */
export const loaders = new WeakMap();

/**
 * Guesses how high a file's body will be, in pixels.
 * @param {File} file
 */
export function guessHeight({ added, removed }) {
  const context = 8;
  return Math.min(added + removed + context, firstPages * pageRows) * rowHeight;
}

export class Body {
  element = el("div", { class: "card-body pending" });
  #above = el("div");
  #strays = el("div", { class: "strays" });
  #pages = el("div", { class: "pages" });
  #below = el("div");
  /** The unchanged lines that the reader has opened. @type {Range[]} */
  #open = [];
  #pageLimit = firstPages;
  /** Counts the reloads, so that an answer to an earlier one is dropped. */
  #generation = 0;
  /** The reply that the pages on the screen agree with. @type {Page | undefined} */
  #shown;
  #scope = state.scope;

  /**
   * @param {File} file
   * @param {boolean} eager loads rows that are far from the screen too, so that the browser's search finds them
   */
  constructor(file, eager) {
    this.file = file;
    this.eager = eager;
    this.element.style.minHeight = `${guessHeight(file)}px`;
    this.element.append(this.#above, this.#strays, this.#pages, this.#below);
  }

  /** A file that is all new or all gone has nothing to put on the other side. */
  get #split() {
    return state.split && this.file.action !== "A" && this.file.action !== "D";
  }

  /**
   * @param {number} index
   * @param {Record<string, string>} [wanted] a key or a note whose page goes before the index
   */
  #fetch(index, wanted) {
    const open = this.#open.map(({ from, to }) => `${from}-${to}`).join(",");
    return get("rows", { scope: this.#scope, file: this.file.id, split: String(this.#split), open, page: String(index), ...wanted });
  }

  /**
   * Fetches the rows around the reader's place anew, and then swaps them in at once.
   * @param {string} [note] the id of a note to fetch the rows around instead
   */
  async reload(note) {
    const generation = ++this.#generation;
    const key = rowsInView(this.element).find((row) => !row.matches(".bar"))?.dataset.key;
    const slots = this.#pages.children;
    const index = Math.max(Math.min(firstInView(slots), slots.length - 1), 0);
    try {
      const centre = await this.#fetch(index, note ? { note } : key ? { key } : {});
      this.#pageLimit = Math.max(this.#pageLimit, centre.index + 1);
      const reach = this.eager ? firstPages : this.#shown ? 1 : 0;
      const around = [];
      for (let i = Math.max(centre.index - reach, 0); i <= centre.index + reach && i < this.#pageCount(centre); i++) {
        if (i !== centre.index) around.push(this.#fetch(i));
      }
      const pages = [centre, ...(await Promise.all(around))];
      if (generation !== this.#generation) return;
      keepingPlace(() => this.#show(centre, pages.filter((page) => agree(page, centre))));
    } catch (error) {
      if (generation === this.#generation) this.#showFailure(error);
    }
  }

  /** @param {Page} page */
  #pageCount({ total }) {
    return Math.min(Math.ceil(total / pageRows), this.#pageLimit);
  }

  /**
   * @param {Page} whole any of the pages, for what it says of the whole file
   * @param {Page[]} pages
   */
  #show(whole, pages) {
    this.#shown = whole;
    const heights = [...this.#pages.children].map((slot) => slot.getBoundingClientRect().height);
    this.dropPages();
    this.#addSlots(whole, heights);
    for (const page of pages) this.#fillSlot(page);
    this.#endWait();
    this.element.classList.toggle("split", this.#split);
    fill(this.#above, [
      ...whole.warnings.map((warning) => el("p", { class: "remark warning" }, icon("warning"), el("span", {}, warning))),
      (whole.summary !== "" || whole.total === 0) &&
        el("div", { class: "remark" }, el("span", { class: "grows" }, whole.summary || "An image."), whole.total === 0 && authorChips(whole.authors, "file")),
      (whole.oldImage || whole.newImage) && el("div", { class: "images" }, this.#image("old", whole), this.#image("new", whole)),
    ]);
    fill(this.#strays, whole.notes.filter((note) => note.line === 0).map(noteElement));
  }

  /** Gives up the room that was kept for the first reply. */
  #endWait() {
    this.element.style.minHeight = "";
    this.element.classList.remove("pending");
  }

  /** Removes the rows, and stops loading more. */
  dropPages() {
    for (const slot of this.#pages.children) stopWatching(slot);
    this.#pages.replaceChildren();
  }

  /**
   * Adds an empty element for each page that is to be shown and has none.
   * @param {Page} whole
   * @param {number[]} heights that the pages had before
   */
  #addSlots(whole, heights) {
    for (let index = this.#pages.children.length; index < this.#pageCount(whole); index++) {
      const slot = el("div", { class: "page pending" });
      const rows = Math.min(whole.total - index * pageRows, pageRows);
      slot.style.height = `${(rows === pageRows && heights[index]) || rows * rowHeight}px`;
      /** @type {Promise<void> | undefined} */
      let loading;
      const load = () => (loading ??= this.#loadPage(index, slot));
      loaders.set(slot, load);
      watchNearness(slot, (isNear) => isNear && load());
      this.#pages.append(slot);
    }
    const left = whole.total - this.#pageLimit * pageRows;
    const showMore = () => {
      this.#pageLimit += furtherPages;
      keepingPlace(() => this.#addSlots(whole, []));
    };
    const offer = `Show ${count(Math.min(left, furtherPages * pageRows), "more row")}`;
    fill(this.#below, [left > 0 && el("div", { class: "more" }, `This diff is long: it has ${count(whole.total, "row")}.`, button({}, showMore, offer))]);
  }

  /**
   * @param {number} index
   * @param {HTMLElement} slot
   */
  async #loadPage(index, slot) {
    try {
      const page = await this.#fetch(index);
      if (!slot.isConnected) return;
      if (this.#shown && agree(page, this.#shown)) keepingPlace(() => this.#fillSlot(page));
      else await this.reload();
    } catch (error) {
      if (slot.isConnected) this.#showFailure(error);
    }
  }

  /** @param {Page} page */
  #fillSlot(page) {
    const slot = this.#pages.children[page.index];
    if (!(slot instanceof HTMLElement)) return;
    stopWatching(slot);
    slot.classList.remove("pending");
    slot.style.height = "";
    const digits = Math.max(...page.rows.map((row) => String(Math.max(row.old?.number ?? 0, row.new?.number ?? 0)).length));
    if (digits > 4) slot.style.setProperty("--digits", String(digits));
    slot.replaceChildren(...rowElements(page, { file: this.file, split: this.#split, expand: (lines) => this.#expand(lines) }));
  }

  /** @param {Range} lines */
  #expand(lines) {
    this.#open.push(lines);
    // The lines that were asked for must not push others behind "Show more".
    this.#pageLimit += Math.min(Math.ceil((lines.to - lines.from) / pageRows), furtherPages);
    this.reload();
  }

  /**
   * @param {"old" | "new"} side
   * @param {Page} page
   */
  #image(side, { ref, oldImage, newImage }) {
    const [title, size] = side === "old" ? ["Before", oldImage] : ["After", newImage];
    if (!size) return null;
    const image = el("img", { src: addressOf("image", { scope: this.#scope, file: this.file.id, side, ref }), alt: `The image ${title.toLowerCase()} the change` });
    const details = el("span", { class: "muted" }, size);
    image.addEventListener("load", () => fill(details, [`${image.naturalWidth} × ${image.naturalHeight} · ${size}`]));
    image.addEventListener("error", () => fill(details, [`${size} · the browser cannot read it`]));
    return el("figure", { class: side }, el("figcaption", {}, el("strong", {}, title), details), el("div", { class: "frame" }, image));
  }

  /**
   * Leaves the rows that there are, and says that they may be out of date.
   * @param {unknown} error
   */
  #showFailure(error) {
    const retry = button({ class: "small" }, () => this.reload(), "Try again");
    keepingPlace(() => {
      this.#endWait();
      fill(this.#above, [el("div", { class: "remark warning" }, icon("warning"), el("span", { class: "grows" }, sentence(reasonOf(error))), retry)]);
    });
  }
}

/**
 * Reports whether two pages are of the same rows. They are not if a change or a note came between the requests.
 * @param {Page} a
 * @param {Page} b
 */
function agree(a, b) {
  return a.ref === b.ref && a.total === b.total;
}
