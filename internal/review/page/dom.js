// @ts-check
// Makes elements. Every string that reaches the page goes through here, and becomes a text node.

import { icon } from "./icons.js";

/** @import { IconName } from "./icons.js" */
/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */

/**
 * Characters that show as nothing, or reorder their neighbours. A joiner within an emoji or a word of a
 * joining script is left alone.
 */
const unseen = /((?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u115f\u1160\u3164\uffa0]|(?<![^\0-\x7f])[\u200c\u200d]|[\u200c\u200d](?![^\0-\x7f]))/u;

/**
 * Returns a text with the codes of its unseen characters in their places.
 * @param {string} text
 * @returns {(Node | string)[]}
 */
function visible(text) {
  return text.split(unseen).map((piece, i) => (i % 2 === 0 ? piece : el("span", { class: "unseen" }, codeOf(piece))));
}

/** @param {string} character */
function codeOf(character) {
  const code = (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return { "\r": "CR", "\x1b": "ESC", "\0": "NUL" }[character] ?? `U+${code}`;
}

/**
 * Is visible() for where no element can stand, as in a tooltip.
 * @param {string} text
 */
export function spelled(text) {
  return text.replace(new RegExp(unseen, "gu"), (character) => `<${codeOf(character)}>`);
}

/**
 * Returns a name in which a line break or a tab can be seen.
 * @param {string} name
 */
export function oneLine(name) {
  return name.replaceAll("\n", "␊").replaceAll("\t", "␉");
}

/**
 * Makes an element. An attribute that is false or undefined is left out, as is such a child.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === undefined) continue;
    const isRead = name === "title" || name === "aria-label";
    element.setAttribute(name, value === true ? "" : isRead ? spelled(String(value)) : String(value));
  }
  fill(element, children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren(...children.flatMap((child) => (typeof child === "string" ? visible(child) : child || [])));
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * Makes a button that shows only an icon, and has its label as a tooltip.
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} onClick
 * @param {Attributes} [attributes]
 */
export function iconButton(name, label, onClick, attributes = {}) {
  return button({ class: "quiet square", title: label, "aria-label": label, ...attributes }, onClick, icon(name));
}

/**
 * Returns an element of index.html.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {ParentNode | null | undefined} parent
 * @param {string} selector
 */
export function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...(parent?.querySelectorAll(selector) ?? [])]);
}

/**
 * Returns the first element below a parent whose data attribute has a value.
 * @param {ParentNode | null | undefined} parent
 * @param {string} name
 * @param {string} value
 */
export function withData(parent, name, value) {
  return /** @type {HTMLElement | null} */ (parent?.querySelector(`[data-${name}="${CSS.escape(value)}"]`) ?? null);
}

/**
 * @param {EventTarget | null | undefined} target
 * @param {string} selector
 */
export function enclosing(target, selector) {
  return /** @type {HTMLElement | null} */ (target instanceof Element ? target.closest(selector) : null);
}
