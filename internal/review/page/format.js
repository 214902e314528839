// @ts-check
// Numbers, times and names in words.

import { el } from "./dom.js";

const numbers = new Intl.NumberFormat("en");

/** @param {number} n */
export function number(n) {
  return numbers.format(n);
}

/**
 * @param {number} n
 * @param {string} noun which takes "s" in the plural
 */
export function count(n, noun) {
  return `${number(n)} ${noun}${n === 1 ? "" : "s"}`;
}

const clock = new Intl.DateTimeFormat(undefined, { hour: "numeric", minute: "2-digit" });
const calendar = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });

/**
 * Gives a time of day, with its date unless that is today's.
 * @param {string} time
 */
export function when(time) {
  const date = new Date(time);
  return (date.toDateString() === new Date().toDateString() ? clock : calendar).format(date);
}

/**
 * @param {string} start
 * @param {string} end
 */
export function period(start, end) {
  return when(start) === when(end) ? when(end) : `${when(start)} – ${when(end)}`;
}

/**
 * Starts a message of the server's, which follows its code in a terminal, as a sentence. One that starts
 * with a file's name, such as "a.go has changed", keeps its spelling.
 * @param {string} message
 */
export function sentence(message) {
  return message.replace(/^(the|this|that|there|it|a|no|nothing|over) /, (word) => word[0].toUpperCase() + word.slice(1));
}

/** @param {{ added: number, removed: number }} lines */
export function lineCounts({ added, removed }) {
  return el(
    "span",
    { class: "counts" },
    added > 0 && el("span", { class: "plus", title: `${count(added, "line")} added` }, `+${number(added)}`),
    removed > 0 && el("span", { class: "minus", title: `${count(removed, "line")} removed` }, `−${number(removed)}`),
  );
}

export const actionNames = { A: "Added", M: "Modified", D: "Deleted", R: "Renamed" };

/** @param {string} client */
export function clientName(client) {
  const known = new Map([
    ["claude-code", "Claude Code"],
    ["codex", "Codex"],
    ["gemini", "Gemini CLI"],
    ["shell", "Shell"],
    ["", "Unnamed client"],
  ]);
  return known.get(client) ?? client;
}
