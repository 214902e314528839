// @ts-check
// The conversations and their turns, in the side bar.

import { all, byId, el, fill } from "./dom.js";
import { clientName, count, when } from "./format.js";
import { icon } from "./icons.js";
import { state } from "./state.js";
import { keepingPlace } from "./viewport.js";

/** @import { Group, Overview } from "./types.js" */

/** When each conversation had its last change as far as the reader knows, by scope. @type {Map<string, string> | undefined} */
let known;

/**
 * Finds a scope among the conversations. turn is the number of a turn, or 0 for a whole conversation.
 * @param {Overview} overview
 * @param {string} scope
 */
export function locate(overview, scope) {
  for (const conversation of overview.conversations) {
    if (conversation.scope === scope) return { conversation, group: conversation, turn: 0 };
    const index = conversation.turns.findIndex((turn) => turn.scope === scope);
    if (index >= 0) return { conversation, group: conversation.turns[index], turn: conversation.turnCount - index };
  }
  return undefined;
}

/** @param {Overview} overview */
export function showConversations(overview) {
  const selected = locate(overview, state.scope)?.conversation;
  known ??= new Map(overview.conversations.map(({ scope, end }) => [scope, end]));
  if (selected) known.set(selected.scope, selected.end);
  keepingPlace(() =>
    fill(byId("conversations"), [
      el("ul", {}, ...overview.conversations.map((conversation) => conversationItem(conversation, conversation === selected))),
      overview.leftOut > 0 && el("p", { class: "left-out" }, `Not listed: ${count(overview.leftOut, "older conversation")}.`),
      overview.conversations.length > 1 && link("all", "", icon("layers"), el("span", { class: "label" }, "All changes")),
    ]),
  );
}

/**
 * @param {string} scope
 * @param {string} kind
 * @param {import("./dom.js").Child[]} content
 */
function link(scope, kind, ...content) {
  return el("a", { class: `entry ${kind}`, href: `#${scope}`, "aria-current": scope === state.scope && "page", "data-focus": scope }, ...content);
}

/** @param {Group} group */
function isUndone(group) {
  return group.changes > 0 && group.undone === group.changes;
}

/** @param {Group} group */
function unconfirmedMark({ unconfirmed }) {
  const label = count(unconfirmed, "unconfirmed change");
  return unconfirmed > 0 && el("span", { class: "unconfirmed", role: "img", title: label, "aria-label": label }, icon("warning"));
}

/**
 * @param {Group} conversation
 * @param {boolean} isOpen
 */
function conversationItem(conversation, isOpen) {
  const { scope, client, end, changes, turns, turnCount } = conversation;
  const summary = [turnCount > 0 && count(turnCount, "turn"), count(changes, "change"), isUndone(conversation) && "reverted"];
  return el(
    "li",
    {},
    link(
      scope,
      "conversation",
      el("strong", { class: "label" }, clientName(client), known?.get(scope) !== end && el("span", { class: "tag tag-new" }, "New")),
      unconfirmedMark(conversation),
      el("time", {}, when(end)),
      el("small", {}, summary.filter(Boolean).join(" · ")),
    ),
    isOpen && turnCount > 0 && el("ol", { class: "turns" }, ...turns.map((turn, i) => turnItem(turn, turnCount - i))),
    isOpen && turnCount > turns.length && el("p", { class: "left-out" }, `Not listed: ${count(turnCount - turns.length, "earlier turn")}.`),
  );
}

/**
 * @param {Group} turn
 * @param {number} number
 */
function turnItem(turn, number) {
  const summary = isUndone(turn) ? "reverted" : count(turn.changes, "change");
  const label = el("span", { class: "label" }, `Turn ${number} `, el("small", {}, summary));
  const item = link(turn.scope, "turn", label, unconfirmedMark(turn), el("time", {}, when(turn.end)));
  return el("li", { title: turn.first && `It began with ${turn.first}` }, item);
}

/**
 * Goes to the entry above or below the one that is shown.
 * @param {1 | -1} step
 */
export function stepScope(step) {
  const links = all(byId("conversations"), "a");
  const next = links[links.findIndex((entry) => entry.dataset.focus === state.scope) + step];
  next?.scrollIntoView({ block: "nearest" });
  next?.click();
}
