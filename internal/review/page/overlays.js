// @ts-check
// Dialogs and toasts.

import { byId, el, fill, iconButton } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a modal dialog. The browser keeps the focus inside it, closes it on Escape, and gives the focus back.
 * @param {{ id: string, title: string, wide?: boolean }} kind
 * @param {Child[]} content
 * @param {Child[]} [actions]
 */
export function openDialog({ id, title, wide }, content, actions = []) {
  closeDialog();
  const dialog = el(
    "dialog",
    { id, class: wide && "wide", "aria-labelledby": "dialog-title" },
    el("header", {}, el("h2", { id: "dialog-title" }, title), iconButton("close", "Close", closeDialog)),
    el("div", { class: "content" }, ...content),
    actions.length > 0 && el("footer", {}, ...actions),
  );
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("mousedown", (event) => event.target === dialog && dialog.close()); // on the backdrop
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function closeDialog() {
  const dialog = document.querySelector("dialog");
  dialog?.close();
  dialog?.remove();
}

let toastTimer = 0;

/**
 * Says in passing what was done, in place of the last such message. Screen readers read it out.
 * @param {Child[]} content
 */
export function toast(...content) {
  const shownFor = 8000;
  const toasts = byId("toasts");
  const dismiss = () => {
    if (toasts.matches(":hover, :focus-within")) toastTimer = setTimeout(dismiss, shownFor);
    else toasts.replaceChildren();
  };
  const close = iconButton("close", "Dismiss", () => toasts.replaceChildren());
  fill(toasts, [el("div", { class: "toast" }, icon("check"), ...content, close)]);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(dismiss, shownFor);
}

/**
 * Makes a button that copies a text, and shows for a moment that it has.
 * @param {string} label
 * @param {string} text
 */
export function copyButton(label, text) {
  const copier = iconButton("copy", label, async () => {
    await navigator.clipboard.writeText(text);
    fill(copier, [icon("check")]);
    setTimeout(() => fill(copier, [icon("copy")]), 1500);
  });
  copier.classList.add("copy");
  return copier;
}
