// @ts-check
// One file in the pane. It is an empty box of about the right height until it nears the screen.

import { Body, guessHeight, loaders } from "./body.js";
import { button, el, fill, iconButton, oneLine, withData } from "./dom.js";
import { actionNames, count, lineCounts } from "./format.js";
import { icon } from "./icons.js";
import { notesOn } from "./notes.js";
import { copyButton } from "./overlays.js";
import { revert } from "./reverts.js";
import { recall, remember, state } from "./state.js";
import { keepingPlace, pane, stopWatching, watchNearness } from "./viewport.js";

/** @import { File } from "./types.js" */

/** The refs of the files that the reader has ticked off. A file that changes again has a new ref. */
const viewed = new Set(recall("viewed", /** @type {string[]} */ ([])));

/** @param {File} file */
export function isViewed(file) {
  return viewed.has(file.ref);
}

/** The height of a card's head, in pixels. */
const headHeight = 42;

/** A deleted file of more lines than this starts folded. */
const longDeletion = 100;

export class Card {
  element = el("section", { class: "card pending" });
  /** @type {HTMLElement | undefined} */
  #head;
  /** @type {Body | undefined} */
  #body;
  #isNear = false;
  #collapsed;
  /** What the head and the body were last made from. */
  #made = { head: "", body: "" };
  #loading = Promise.resolve();

  /**
   * @param {File} file
   * @param {boolean} eager loads it even far from the screen
   * @param {() => void} onViewed
   */
  constructor(file, eager, onViewed) {
    this.file = file;
    this.eager = eager;
    this.onViewed = onViewed;
    this.#collapsed = isViewed(file) || (file.action === "D" && file.removed > longDeletion);
    this.element.dataset.file = file.id;
    this.element.style.height = `${headHeight + (this.#collapsed ? 0 : guessHeight(file))}px`;
    loaders.set(this.element, () => this.load());
    watchNearness(this.element, (isNear) => {
      this.#isNear = isNear;
      if (isNear || this.eager) this.#render();
    });
  }

  /**
   * Takes the file as it is now. A card that is far from the screen catches up when it comes near.
   * @param {File} file
   */
  update(file) {
    if (isViewed(this.file) && !isViewed(file)) this.#collapsed = false;
    this.file = file;
    return this.#isNear || (this.eager && this.#head) ? this.#render() : Promise.resolve();
  }

  remove() {
    stopWatching(this.element);
    this.#body?.dropPages();
    this.element.remove();
  }

  /** Makes again whatever is out of date, and resolves once the rows are there. */
  #render() {
    const notes = notesOn(this.file.path);
    const head = JSON.stringify([this.file, notes.length, this.#collapsed, isViewed(this.file)]);
    const body = JSON.stringify([this.file, notes.map((note) => [note.id, note.text]), state.split]);
    if (head !== this.#made.head) keepingPlace(() => this.#renderHead(notes.length));
    this.#made.head = head;
    if (this.#body && !this.#collapsed && body !== this.#made.body) {
      this.#made.body = body;
      this.#body.file = this.file;
      this.#loading = this.#body.reload();
    }
    return this.#loading;
  }

  /** @param {number} notes */
  #renderHead(notes) {
    const { file } = this;
    if (!this.#head || !this.#body) {
      this.#head = el("header", { class: "card-head", tabindex: -1, "data-focus": "head" });
      this.#body = new Body(file, this.eager);
      loaders.set(this.#body.element, () => this.load());
      this.element.append(this.#head, this.#body.element);
      this.element.classList.remove("pending");
      this.element.style.height = "";
    }
    this.element.classList.toggle("collapsed", this.#collapsed);
    const tick = el("input", { type: "checkbox", checked: isViewed(file), "data-focus": "viewed" });
    tick.addEventListener("change", () => this.#setViewed(tick.checked));
    const fold = { class: "quiet square fold", "aria-expanded": String(!this.#collapsed), "data-focus": "fold" };
    const revertAttributes = { class: "small revert", "aria-label": `Revert file ${file.name}`, "data-focus": "revert" };
    fill(this.#head, [
      iconButton("chevron", `Diff of ${file.name}`, () => this.#setCollapsed(!this.#collapsed), fold),
      el("h2", { title: file.name }, file.from && el("span", { class: "muted" }, `${oneLine(file.from)} → `), ...nameParts(file)),
      copyButton("Copy the path", file.path),
      el("span", { class: "tags grows" }, ...tagsOf(file)),
      notes > 0 && el("span", { class: "note-count", title: count(notes, "note") }, icon("note"), String(notes)),
      lineCounts(file),
      el("label", { class: "viewed" }, tick, el("span", {}, "Viewed")),
      !state.readOnly && button(revertAttributes, () => revert(file.ref, file.name), icon("revert"), el("span", {}, "Revert file")),
    ]);
  }

  /** @param {boolean} collapsed */
  #setCollapsed(collapsed) {
    // Its head is stuck to the top of the pane, and should stay there once the rows are gone.
    const startsAbove = this.element.getBoundingClientRect().top < pane.getBoundingClientRect().top;
    this.#collapsed = collapsed;
    this.#render();
    if (startsAbove) this.element.scrollIntoView();
  }

  /** @param {boolean} isTicked */
  #setViewed(isTicked) {
    if (isTicked) viewed.add(this.file.ref);
    else viewed.delete(this.file.ref);
    remember("viewed", [...viewed]);
    this.#setCollapsed(isTicked);
    this.onViewed();
  }

  /** Fetches the rows now, without waiting to be told that the card is near. */
  load() {
    return this.#render();
  }

  /** Scrolls to the card, and gives it the focus. */
  visit() {
    this.#render();
    this.element.scrollIntoView();
    this.#head?.focus({ preventScroll: true });
  }

  /** @param {string} id */
  async visitNote(id) {
    this.#collapsed = false;
    this.visit();
    await this.#loading;
    if (!withData(this.element, "note", id)) await this.#body?.reload(id);
    const note = withData(this.element, "note", id);
    note?.scrollIntoView({ block: "center" });
    note?.querySelector("button")?.focus({ preventScroll: true });
  }
}

/** @param {File} file */
function nameParts({ name, type }) {
  const start = name.lastIndexOf("/") + 1;
  return [el("span", { class: "muted" }, oneLine(name.slice(0, start))), el("strong", {}, oneLine(name.slice(start)), type === "dir" && "/")];
}

/** @param {File} file */
function tagsOf({ action, type, mode, binary, secret }) {
  const plain = [type === "link" && "Link", binary && "Binary", secret && "Secret", mode && `Mode ${mode}`];
  return [action !== "M" && el("span", { class: `tag tag-${action}` }, actionNames[action]), ...plain.map((label) => label && el("span", { class: "tag" }, label))];
}
