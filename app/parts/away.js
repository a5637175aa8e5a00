/**
 * Has a screen's selection outlast a visit to another tab, as `place.selected`. That holds only ids,
 * since a folder may lock meanwhile. The screen takes it away once it has selected those that are left.
 * @param {Place} place
 * @param {AbortSignal} signal The screen's.
 * @param {() => Iterable<string>} selected
 */
export function keepWhileAway(place, signal, selected) {
  signal.addEventListener("abort", () => {
    place.selected = document.hidden ? (place.selected ?? [...selected()]) : undefined;
  });
}

/** The picture that was open when the tab was hidden, once, unless it would cover a dialog.
 * @param {Place} place @param {Item[]} items Those that the screen has now. */
export function takeViewed(place, items) {
  const { viewed } = place;
  place.viewed = undefined;
  return document.querySelector("dialog") ? undefined : items.find(({ id }) => id === viewed);
}
