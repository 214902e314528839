// @ts-check
// Icons, as strokes in a square of 16.

const box = "M4 2h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H4a2 2 0 0 1-2-2V4a2 2 0 0 1 2-2z";
const ring = "M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5z";

const strokes = {
  A: `${box}M8 5.25v5.5M5.25 8h5.5`,
  D: `${box}M5.25 8h5.5`,
  M: `${box}M8 7a1 1 0 1 0 0 2a1 1 0 1 0 0-2z`,
  R: `${box}M5 8h6M8.5 5.5L11 8l-2.5 2.5`,
  check: "M3 8.5l3.25 3.25L13 5",
  chevron: "M4.5 6.25L8 9.75l3.5-3.5",
  close: "M4 4l8 8M12 4l-8 8",
  command: "M3 4.5L6.5 8L3 11.5M8.5 12H13",
  copy: "M7 5.5h5.5a1 1 0 0 1 1 1V13a1 1 0 0 1-1 1H7a1 1 0 0 1-1-1V6.5a1 1 0 0 1 1-1zM3.5 10.5a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1H9a1 1 0 0 1 1 1",
  down: "M8 6v7M5 10l3 3l3-3M3 3h1M6 3h1M9 3h1M12 3h1",
  edit: "M2.5 13.5l.75-3l7.5-7.5a1.6 1.6 0 0 1 2.25 2.25l-7.5 7.5zM9.75 4l2.25 2.25",
  info: `${ring}M8 7.5V11M8 5.1v.1`,
  keyboard: "M2.5 3.5h11a1 1 0 0 1 1 1v7a1 1 0 0 1-1 1h-11a1 1 0 0 1-1-1v-7a1 1 0 0 1 1-1zM4.5 6.5h.1M8 6.5h.1M11.4 6.5h.1M5 9.75h6",
  layers: "M8 2l6 3.25L8 8.5L2 5.25zM2 8.25l6 3.25l6-3.25M2 11l6 3.25L14 11",
  menu: "M2.5 4h11M2.5 8h11M2.5 12h11",
  note: "M3 2.5h10a1 1 0 0 1 1 1V10a1 1 0 0 1-1 1H8l-3 2.75V11H3a1 1 0 0 1-1-1V3.5a1 1 0 0 1 1-1z",
  revert: "M5.5 3L2.5 6l3 3M2.5 6h7.25a3.5 3.5 0 0 1 0 7H6.5",
  theme: `${ring}M8 2v12M8 5l3.5-2M8 8l5.5-3M8 11l6-3.25`,
  trash: "M2.5 4.25h11M6 4V2.5h4V4M4 4.5l.6 9h6.8l.6-9",
  unfold: "M5.5 4.5L8 2l2.5 2.5M5.5 11.5L8 14l2.5-2.5M3 8h1M6 8h1M9 8h1M12 8h1",
  up: "M8 10V3M5 6l3-3l3 3M3 13h1M6 13h1M9 13h1M12 13h1",
  warning: "M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1",
};

/** @typedef {keyof typeof strokes} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  picture.setAttribute("viewBox", "0 0 16 16");
  picture.setAttribute("class", `icon icon-${name}`);
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", strokes[name]);
  return picture;
}
