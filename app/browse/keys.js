// The keys of a list with its pane. They go by the ticks, or else the cursor, and never by what is drawn.

import { isTyping, span } from "../core/dom.js";
import { websiteOf } from "../core/format.js";
import { openEditor } from "../items/editor.js";
import { mainField } from "../items/kinds.js";
import { favor, trash } from "../parts/actions.js";
import { chordOf, keyCaps } from "../parts/chords.js";
import { copyCode, copyMain, copyUsername, spentBox } from "./copying.js";
import { noteUse } from "./used.js";
import { fieldName } from "./words.js";

/** @typedef {import("./browser.js").Browser} Browser */

/** @param {Browser} browser @param {AbortSignal} signal */
export function listenForKeys(browser, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (event.defaultPrevented || event.isComposing || document.querySelector("dialog")) return;
    const chord = chordOf(event);
    const move = moveFor(chord, event, browser);
    const action = move ?? onItem(chord, browser) ?? inPlace(chord, event, browser);
    if (!action) return;
    event.preventDefault();
    if (move || !event.repeat) action();
  }
  addEventListener("keydown", press, { signal });
}

/** @param {KeyboardEvent} event */
const isInSearch = ({ target }) => target instanceof Element && target.matches("[type=search]");

/** @param {string} chord @param {KeyboardEvent} event @param {Browser} browser */
function moveFor(chord, event, browser) {
  const { element, screenful } = browser.list;
  const isInList = event.target === element;
  const rows = {
    ArrowUp: -1,
    ArrowDown: 1,
    ...(isInList && { PageUp: -screenful, PageDown: screenful, Home: -Infinity, End: Infinity }),
  }[chord.replace(/^Shift\+/, "")];
  // In the pane itself the arrows scroll.
  if (!rows || (isTyping(event) && !isInSearch(event)) || event.target === browser.pane) return;
  return () => {
    if (!isInSearch(event)) element.focus();
    browser.step(rows, event.shiftKey);
  };
}

/** The keys that work wherever the keyboard is. @param {string} chord @param {Browser} browser */
function onItem(chord, browser) {
  /** @param {(item: Item) => unknown} act */
  const using = (act) => () => browser.one.then((item) => item && act(item));
  return {
    "Ctrl+C": hasMarkedText() ? undefined : () => copyUsername(browser.one),
    "Ctrl+Shift+C": () => copyMain(browser.one),
    "Ctrl+Alt+C": () => copyCode(browser.one),
    "Ctrl+E": using(({ type, id }) => type !== "file" && openEditor({ type, id })),
    "Ctrl+D": () => star(browser),
    "Ctrl+Enter": using(visit),
  }[chord];
}

/** @param {string} chord @param {KeyboardEvent} event @param {Browser} browser */
function inPlace(chord, event, browser) {
  const { cursor, selection, list, pane } = browser;
  if (isInSearch(event)) return chord === "Enter" ? () => browser.open() : undefined;
  if (chord === "Escape" && selection.isOn) return () => selection.clear();
  if (chord === "Escape" && pane.contains(document.activeElement)) return () => browser.back();
  if (event.target !== list.element) return;
  return {
    Enter: () => browser.open(),
    " ": () => selection.toggle(cursor.item),
    "Ctrl+A": () => selection.all(cursor.spot),
    // Only what the person can see goes to the trash.
    Delete: () => browser.isSettled && remove(browser),
  }[chord];
}

/** @param {Browser} browser */
async function star(browser) {
  const items = await browser.highlighted;
  if (items.length > 0) await favor(items, !items.every((item) => item.favorite));
}

/** @param {Browser} browser */
async function remove(browser) {
  const items = await browser.highlighted;
  browser.selection.clear();
  if (items.length > 0) await trash(items);
}

/** Whether Ctrl+C has its usual work to do. */
function hasMarkedText() {
  const box = document.activeElement;
  if (box === spentBox) return false;
  if (box instanceof HTMLInputElement) return box.selectionStart !== box.selectionEnd;
  return Boolean(getSelection()?.toString());
}

/** @param {Item} item */
function visit(item) {
  const site = websiteOf(item);
  if (!site) return;
  noteUse(item.id);
  open(site, "_blank", "noreferrer,noopener");
}

/** The keys that an item answers to. @param {Revision} [item] @returns {Promise<Child[]>} */
export async function hints(item) {
  /** @type {(chord: string, text: string) => HTMLElement} */
  const hint = (chord, text) => span("hint", keyCaps(chord), text);
  if (!item) return [hint("↑ ↓", "Move"), hint("Enter", "Open"), hint("?", "All keys")];
  if (item.type === "file") return [hint("Enter", "Open"), hint("?", "All keys")];
  const main = await mainField(item);
  const copies = [
    item.username && hint("Ctrl+C", "user name"),
    main !== "otp" && main in item.fields && hint("Ctrl+Shift+C", fieldName(item, main)),
    "otp" in item.fields && hint("Ctrl+Alt+C", "code"),
  ];
  return copies.some(Boolean) ? [span("", "Copy"), ...copies] : [hint("Ctrl+E", "Edit")];
}
