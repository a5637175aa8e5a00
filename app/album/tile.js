// What a timeline shows of one picture, and over a day's.

import { div, fill, span } from "../core/dom.js";
import {
  count,
  dayName,
  duration,
  monthName,
  shortDay,
  shortMonth,
  timeOf,
} from "../core/format.js";
import { icon } from "../core/icons.js";
import { thumbnail } from "./thumbnail.js";

/** Whether it is a still that has a moment of film. @param {Thing} thing */
export const moves = (thing) =>
  thing.milliseconds === undefined && Boolean(thing.hasMotion || thing.otherHalf);

/** @param {HTMLElement} cell @param {Tile} tile @param {Addresser} address @param {boolean} hasTick */
export function fillTile(cell, tile, address, hasTick) {
  const isFilm = tile.milliseconds !== undefined;
  const versions = tile.versions?.length ? tile.versions.length + 1 : 0;
  const look = `${tile.id} ${tile.turn} ${tile.width}`;
  const picture =
    (cell.dataset.look === look && cell.querySelector("img")) || thumbnail(address, tile);
  const marks = div(
    "marks",
    tile.favorite && icon("star"),
    span("gap"),
    versions > 0 && span("", icon("copy"), `${versions}`),
    moves(tile) && icon("live"),
    isFilm && span("", icon("play"), span("length", duration(tile.milliseconds ?? 0))),
  );
  fill(cell, picture, hasTick && span("tick", icon("check")), marks);
  const words = [
    isFilm && "Video",
    tile.title,
    timeOf(tile),
    moves(tile) && "with motion",
    versions > 0 && count(versions, "version"),
    tile.cannotBeShown && "cannot be shown",
    tile.favorite && "favourite",
  ];
  Object.assign(cell.dataset, { id: tile.id, look });
  cell.ariaLabel = words.filter(Boolean).join(", ");
  cell.title = `${tile.title}\n${timeOf(tile)}`;
}

/**
 * @param {import("./layout.js").Section} section
 * @param {import("./layout.js").Layout} layout
 * @param {() => unknown} [select] Selects all that is under it.
 */
export function heading({ day, top, column, span: columns }, { step, isByMonth }, select) {
  const width = columns * step;
  const [long, short] = isByMonth ? [monthName, shortMonth] : [dayName, shortDay];
  const tick = select && span("tick", icon("check"));
  const element = div("day", span("name", (width < 250 ? short : long)(day * 86_400_000)), tick);
  if (select) element.addEventListener("click", select);
  if (tick) tick.title = `Select the whole ${isByMonth ? "month" : "day"}`;
  element.classList.toggle("beside-another", column > 0);
  Object.assign(element.style, {
    top: `${top}px`,
    left: `${column * step}px`,
    maxWidth: `${width}px`,
  });
  return element;
}
