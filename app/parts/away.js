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
