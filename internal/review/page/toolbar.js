// @ts-check
// The bar at the top, and the choices that are made there: the layout and the theme.

import { all, button, byId, el, enclosing, fill, iconButton } from "./dom.js";
import { icon } from "./icons.js";
import { showNotes } from "./notes.js";
import { state } from "./state.js";

/** Below this width two columns of code do not fit. frame.css has the same number. */
const narrow = matchMedia("(max-width: 900px)");
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

/**
 * A choice is kept in a cookie, since that alone outlasts the port. It holds nothing private.
 * @param {"layout" | "theme"} name
 */
function chosen(name) {
  return new RegExp(`(?:^|; )filewright-${name}=(\\w+)`).exec(document.cookie)?.[1];
}

const choices = { layout: chosen("layout") ?? "split", theme: chosen("theme") ?? "system" };

/** @type {() => void} */
let onLayout = () => {};

/**
 * @param {"layout" | "theme"} name
 * @param {string} value
 */
function choose(name, value) {
  const year = 365 * 24 * 60 * 60;
  choices[name] = value;
  document.cookie = `filewright-${name}=${value}; max-age=${year}; samesite=strict`;
  apply();
}

function apply() {
  document.documentElement.dataset.theme = choices.theme;
  for (const choice of all(byId("layout"), "button")) choice.setAttribute("aria-pressed", String(choice.dataset.layout === choices.layout));
  const split = choices.layout === "split" && !narrow.matches;
  if (split === state.split) return;
  state.split = split;
  onLayout();
}

export function toggleLayout() {
  choose("layout", choices.layout === "split" ? "inline" : "split");
}

/** Switches between light and dark. Back at the system's own, the page follows the system again. */
export function toggleTheme() {
  const system = prefersDark.matches ? "dark" : "light";
  const next = (choices.theme === "system" ? system : choices.theme) === "dark" ? "light" : "dark";
  choose("theme", next === system ? "system" : next);
}

/**
 * Opens or closes the side bar of a narrow window.
 * @param {boolean} open
 */
export function setDrawer(open) {
  document.body.classList.toggle("drawer-open", open);
  byId("menu").firstElementChild?.setAttribute("aria-expanded", String(open));
}

/**
 * @param {() => void} showHelp
 * @param {() => void} layoutChanged
 */
export function startToolbar(showHelp, layoutChanged) {
  /** @type {(layout: string, label: string) => HTMLElement} */
  const layoutButton = (layout, label) => button({ "data-layout": layout }, () => choose("layout", layout), label);
  fill(byId("tools"), [
    el("div", { id: "layout", role: "group", "aria-label": "Layout of diffs" }, layoutButton("split", "Side by side"), layoutButton("inline", "Inline")),
    button({ id: "show-notes" }, showNotes, icon("note"), "Notes", el("span", { id: "note-count" })),
    iconButton("theme", "Switch between light and dark", toggleTheme),
    iconButton("keyboard", "Keyboard shortcuts", showHelp, { id: "show-help" }),
  ]);
  const toggleDrawer = () => setDrawer(!document.body.matches(".drawer-open"));
  fill(byId("menu"), [iconButton("menu", "Conversations and files", toggleDrawer, { "aria-expanded": "false", "aria-controls": "side" })]);
  byId("columns").addEventListener("click", (event) => {
    // The entry may have been replaced by now, so the path is asked and not the target.
    const inSide = event.composedPath().includes(byId("side"));
    if (!inSide || enclosing(event.target, "a, .file")) setDrawer(false);
  });
  narrow.addEventListener("change", apply);
  apply();
  onLayout = layoutChanged;
}
