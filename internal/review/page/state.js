// @ts-check
// What several parts of the page share.

export const state = {
  /** What is shown: "all", "group/KEY" or "change/ID". It is also the address's fragment. */
  scope: "",
  readOnly: true,
  /** Whether diffs are side by side just now. */
  split: false,

  // main.js sets these two, so that the parts need not import each other.

  /** Brings the page up to date with the server. */
  refresh: async () => {},
  /** Goes to a note. @type {(file: string, id: string) => void} */
  showNote: () => {},
};

/**
 * Returns what this tab kept under a name, which outlasts a reload.
 * @template Value
 * @param {string} name
 * @param {Value} otherwise
 * @returns {Value}
 */
export function recall(name, otherwise) {
  try {
    return JSON.parse(sessionStorage.getItem(name) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * @template Value
 * @param {string} name
 * @param {Value} value
 */
export function remember(name, value) {
  try {
    sessionStorage.setItem(name, JSON.stringify(value));
  } catch {
    // Storage may be off or full. The page then works until it is reloaded.
  }
}
