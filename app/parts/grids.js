import { fill, iconButton } from "../core/dom.js";
import { icon } from "../core/icons.js";

/** The names of the screens that are grids, until the vault locks. @type {Set<string>} */
const grids = new Set();

/** The button that has a screen's rows shown as tiles, or as rows again.
 * @param {string} screen @param {HTMLElement} body */
export function gridButton(screen, body) {
  const toggle = iconButton("grid", "", () => {
    if (!grids.delete(screen)) grids.add(screen);
    show();
  });
  function show() {
    const isGrid = body.classList.toggle("as-grid", grids.has(screen));
    const label = isGrid ? "Show as a list" : "Show as a grid";
    Object.assign(toggle, { ariaLabel: label, title: label });
    fill(toggle, icon(isGrid ? "menu" : "grid"));
  }
  show();
  return toggle;
}
