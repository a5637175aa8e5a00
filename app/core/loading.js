import { button, empty, fill, focusables } from "./dom.js";
import { changed } from "./events.js";
import { messageOf } from "./server.js";

/**
 * Fills an element with what `draw` makes of the vault, now and after each change. Of answers that
 * overtake each other the last asked for wins, and a failure is shown in its place.
 * @param {HTMLElement} element
 * @param {AbortSignal} signal
 * @param {(shown: AbortSignal) => Promise<Child[]>} draw Its signal ends when the result goes.
 * @returns {() => Promise<void>} Draws it again.
 */
export function keepFilled(element, signal, draw) {
  let latest = new AbortController();
  async function refresh() {
    latest.abort();
    latest = new AbortController();
    const shown = AbortSignal.any([signal, latest.signal]);
    element.ariaBusy = "true";
    const children = await draw(shown).catch((error) => [failure(error, refresh)]);
    if (shown.aborted) return;
    refill(element, ...children);
    element.ariaBusy = null;
  }
  guardWhileBusy(element);
  changed.on(refresh, signal);
  refresh();
  return refresh;
}

/** What an element shows while it is busy is out of date, so nothing in it can be pressed, with the
 * pointer or a key. @param {HTMLElement} element */
export function guardWhileBusy(element) {
  /** @param {Event} event */
  function refuse(event) {
    if (!element.ariaBusy) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  element.addEventListener("click", refuse, { capture: true });
}

/** Fills an element anew, and keeps its scrolling and the keyboard where they were.
 * @type {(element: HTMLElement, ...children: Child[]) => void} */
export function refill(element, ...children) {
  const focused = focusables(element).indexOf(/** @type {HTMLElement} */ (document.activeElement));
  const scroll = element.scrollTop;
  fill(element, ...children);
  element.scrollTop = scroll;
  if (focused >= 0) focusables(element)[focused]?.focus({ preventScroll: true });
}

/** @type {(error: unknown, retry: () => unknown) => HTMLElement} */
export const failure = (error, retry) =>
  empty("warning", "This cannot be shown", messageOf(error), button("Try again", retry));
