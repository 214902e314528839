// @ts-check
// Names the tools and commands behind a hunk.

import { button, el } from "./dom.js";
import { clientName, count, when } from "./format.js";
import { icon } from "./icons.js";
import { closeDialog, openDialog } from "./overlays.js";

/** @import { Author, Authors } from "./types.js" */

/**
 * Makes a chip for each of the last two tools or commands, which opens the list of all.
 * @param {Authors} authors
 * @param {string} focusKey
 */
export function authorChips(authors, focusKey) {
  if (authors.latest.length === 0) return null;
  const distinct = [...new Map(authors.latest.map((author) => [author.command || author.tool, author]))];
  const shown = distinct.slice(-2);
  const more = distinct.length - shown.length + authors.earlier;
  const names = distinct.map(([name]) => name).join("\n");
  return button(
    { class: "authors", title: names, "aria-label": `Made by ${names}`, "data-focus": `${focusKey} authors` },
    () => showAuthors(authors),
    more > 0 && el("span", { class: "chip extra" }, `+${more}`),
    ...shown.map(([name, author]) => el("span", { class: "chip" }, icon(author.command ? "command" : "edit"), el("span", {}, name))),
  );
}

/** @param {Authors} authors */
function showAuthors({ latest, earlier }) {
  openDialog({ id: "authors", title: `Made by ${count(latest.length + earlier, "change")}` }, [
    earlier > 0 && el("p", { class: "muted" }, `Left out: ${count(earlier, "earlier change")}, which filewright log lists.`),
    el("ol", { class: "items" }, ...latest.map(authorItem)),
  ]);
}

/** @param {Author} author */
function authorItem({ id, time, client, tool, command }) {
  const link = el("a", { href: `#change/${id}`, title: "Show only this change" }, el("code", {}, id));
  link.addEventListener("click", closeDialog);
  return el(
    "li",
    {},
    el("div", { class: "item-head" }, el("strong", {}, tool), el("span", { class: "muted grows" }, `${clientName(client)} · ${when(time)}`), link),
    command !== "" && el("pre", {}, command),
  );
}
