// @ts-check
// What stands above and below the files: the title, the totals, the remarks, and the pages that have no files.

import { isViewed } from "./card.js";
import { locate } from "./conversations.js";
import { button, byId, el, fill } from "./dom.js";
import { clientName, count, lineCounts, number, period } from "./format.js";
import { icon } from "./icons.js";
import { copyButton } from "./overlays.js";
import { askToRevertAll } from "./reverts.js";
import { state } from "./state.js";
import { keepingPlace } from "./viewport.js";

/** @import { Child } from "./dom.js" */
/** @import { FileList, Overview } from "./types.js" */

/**
 * Names what is shown. kind completes "Revert …".
 * @param {Overview} overview
 * @returns {{ title: string, kind: string, details: Child[] }}
 */
function describeScope(overview) {
  const found = locate(overview, state.scope);
  if (state.scope === "all") return { title: "All changes", kind: "all", details: ["Everything that the history holds for this folder"] };
  if (state.scope.startsWith("change/")) return { title: "One change", kind: "change", details: [el("code", {}, state.scope.slice("change/".length))] };
  if (!found) return { title: "Earlier changes", kind: "all", details: [] };
  const { conversation, group, turn } = found;
  const client = clientName(conversation.client);
  const shortId = 8;
  const id = conversation.conversation !== "" && el("code", { title: conversation.conversation }, conversation.conversation.slice(0, shortId));
  const details = [period(group.start, group.end), count(group.changes, "change")];
  if (turn === 0) return { title: client, kind: "conversation", details: [id, group.turnCount > 0 && count(group.turnCount, "turn"), ...details] };
  return { title: `Turn ${turn}`, kind: "turn", details: [el("a", { href: `#${conversation.scope}` }, client), ...details] };
}

/**
 * @param {Overview} overview
 * @param {FileList} list
 */
export function showHeading(overview, list) {
  const { title, kind, details } = describeScope(overview);
  const viewed = list.files.filter(isViewed).length;
  const revertAll = () => askToRevertAll(kind === "all" ? "all of these changes" : `this ${kind}`, list);
  const canRevert = !state.readOnly && list.count > 0;
  show(
    [
      el(
        "div",
        { class: "title" },
        el("div", { class: "grows" }, el("h1", {}, title), el("p", { class: "details" }, ...details.map((detail) => detail && el("span", {}, detail)))),
        list.count > 0 &&
          el("p", { class: "totals" }, el("strong", {}, viewed > 0 ? `${number(viewed)} of ${count(list.count, "file")} viewed` : count(list.count, "file")), lineCounts(list)),
        canRevert && button({ id: "revert-all", "data-focus": "revert all" }, revertAll, icon("revert"), `Revert ${kind}`),
      ),
      list.remarks.length > 0 && el("ul", { class: "remarks", "aria-label": "Remarks" }, ...list.remarks.map(remarkItem)),
    ],
    [ending(list)],
  );
}

/**
 * A remark names an unconfirmed change by its id, and the link is the way to look at it.
 * @param {string} remark
 */
function remarkItem(remark) {
  const pieces = remark.split(/\b(\d[0-9a-v]{12})\b/);
  const linked = pieces.map((piece, i) => (i % 2 === 0 ? piece : el("a", { href: `#change/${piece}`, title: "Show this change" }, piece)));
  return el("li", {}, icon("info"), el("span", {}, ...linked));
}

/** @param {FileList} list */
function ending(list) {
  if (list.count === 0) return blank("No file differs", `These changes were reverted, or cancel each other out${list.remarks.length > 0 ? ", or are left out as the remarks above say" : ""}.`);
  if (list.files.length === 0) return blank("No file matches the filter", `Clear it to see ${count(list.count, "file")}.`);
  return list.leftOut > 0 && blank(`Not shown: ${count(list.leftOut, "more file")}`, "Type a part of a path into the filter to reach them.");
}

/**
 * @param {string} title
 * @param {Child[]} explanation
 */
function blank(title, ...explanation) {
  return el("div", { class: "blank" }, el("h2", {}, title), el("p", { class: "lines" }, ...explanation));
}

/** @param {string} reason */
export function showProblem(reason) {
  show([], [blank("These changes cannot be shown", reason, "\n", el("a", { href: "#" }, "Show the latest conversation"))]);
}

export function showLoading() {
  show([], [el("p", { class: "blank loading" }, "Working out the diff…")]);
}

/** Says how to start recording. */
export function showWelcome() {
  /** @type {(title: string, command: string, text: string) => HTMLElement} */
  const way = (title, command, text) =>
    el("li", {}, el("h2", {}, title), el("p", {}, text), el("div", { class: "command" }, el("code", {}, command), copyButton("Copy the command", command)));
  const welcome = el(
    "div",
    { class: "welcome" },
    el("h1", {}, "No changes are recorded here yet"),
    el("p", {}, "Once an agent or a command changes a file in this folder, the diff appears on this page. You can then revert any part of it."),
    el(
      "ul",
      {},
      way("Record an agent", "filewright setup CLIENT --install", "Set up your client, such as claude-code or codex, and start it again."),
      way("Record one command", "filewright run -- COMMAND", "Whatever it changes becomes one change that you can review."),
    ),
  );
  show([], [welcome]);
}

/**
 * @param {Child[]} above
 * @param {Child[]} below
 */
function show(above, below) {
  keepingPlace(() => {
    fill(byId("heading"), above);
    fill(byId("ending"), below);
  });
}
