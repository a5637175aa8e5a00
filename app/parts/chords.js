import { h, span } from "../core/dom.js";

/** What was pressed, as in "Ctrl+Shift+C". On a keyboard of another script a letter goes by its place.
 * @param {KeyboardEvent} event */
export function chordOf({ key = "", code, ctrlKey, altKey, metaKey, shiftKey }) {
  const isForeign = /^[^ -~]$/.test(key) && code.startsWith("Key");
  const name = isForeign ? code.slice(3) : key.length === 1 ? key.toUpperCase() : key;
  return [ctrlKey && "Ctrl", altKey && "Alt", metaKey && "Meta", shiftKey && "Shift", name]
    .filter(Boolean)
    .join("+");
}

/** Draws keys, between which there is a plus or a space. @param {string} chord */
export const keyCaps = (chord) =>
  span("keys", ...chord.split(/[+ ]/).map((key) => h("kbd", {}, key)));
