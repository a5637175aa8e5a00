const gap = 3;
export const headingHeight = 44;
/** The least width in which a heading can be read. */
const headingWidth = 92;
/** Tiles that are smaller than this come under a heading for each month. */
const smallTile = 84;
/** Firefox makes no element much taller. */
const tallest = 16_000_000;

/**
 * The tiles under one heading: a day's, or a month's. `column` and `span` count columns.
 * @typedef {Day & { first: number, top: number, column: number, span: number }} Section
 */

/** Where each heading and each tile lies. It follows from the days' counts alone. */
export class Layout {
  /** @type {Section[]} */
  sections = [];
  height = 0;

  /** @param {Day[]} days @param {number} width @param {number} zoom Steps from the usual size. */
  static of(days, width, zoom) {
    const wanted = Math.max(3, Math.round(width / 172)) / 1.35 ** zoom;
    let layout = new Layout(days, width, Math.max(1, Math.floor(wanted + (zoom > 0 ? 0 : 0.5))));
    while (layout.height > tallest && layout.side > smallTile / 4) {
      layout = new Layout(days, width, layout.columns + 1);
    }
    return layout;
  }

  /** @param {Day[]} days @param {number} width @param {number} columns */
  constructor(days, width, columns) {
    this.columns = columns;
    this.step = Math.max(1, (width + gap) / columns);
    this.side = this.step - gap;
    this.isByMonth = this.side < smallTile;
    const least = Math.ceil(headingWidth / this.step);
    let [first, top, column] = [0, 0, columns];
    for (const { day, count } of this.isByMonth ? byMonth(days) : days) {
      const span = Math.min(columns, Math.max(least, count));
      // A small one goes beside the one before, if there is room.
      if (column + span > columns) {
        [top, column] = [this.height, 0];
        this.height += headingHeight + Math.ceil(count / columns) * this.step;
      }
      this.sections.push({ day, count, first, top, column, span });
      first += count;
      column += span;
    }
  }

  /** That of a tile. @param {number} index */
  sectionOf(index) {
    return this.sections[this.#last(({ first }) => first <= index)];
  }

  /** Those with a heading between two heights. @param {number} from @param {number} to */
  sectionsBetween(from, to) {
    const start = this.#last(({ top }) => top + headingHeight < from);
    return this.sections.slice(start, this.#last(({ top }) => top <= to) + 1);
  }

  /** The corner of a tile. @param {number} index */
  place(index) {
    const { first = 0, top = 0, column = 0 } = this.sectionOf(index) ?? {};
    return {
      x: (column + ((index - first) % this.columns)) * this.step,
      y: top + headingHeight + Math.floor((index - first) / this.columns) * this.step,
    };
  }

  /** The tile at a point, or the nearest before it. @param {number} x @param {number} y */
  indexAt(x, y) {
    const column = Math.max(0, Math.min(this.columns - 1, Math.floor(x / this.step)));
    const top = this.sections[this.#last((each) => each.top <= y)]?.top ?? 0;
    const section =
      this.sections[
        this.#last((each) => each.top < top || (each.top === top && each.column <= column))
      ];
    if (!section) return 0;
    const rows = Math.ceil(section.count / this.columns);
    const row = Math.max(0, Math.min(rows - 1, Math.floor((y - top - headingHeight) / this.step)));
    const offset = row * this.columns + column - section.column;
    return section.first + Math.min(section.count - 1, offset);
  }

  /** The tile so many rows from another. @param {number} index @param {number} rows */
  below(index, rows) {
    let found = index;
    const x = this.place(index).x + 1;
    for (let left = Math.abs(rows); left > 0; left--) {
      const { y } = this.place(found);
      const isTopRow = y === (this.sectionOf(found)?.top ?? 0) + headingHeight;
      found = this.indexAt(
        x,
        rows > 0 ? y + this.step + 1 : y - 1 - (isTopRow ? headingHeight : 0),
      );
    }
    return found;
  }

  /** The position of the last section that passes a test which the later ones fail, or else zero.
   * @param {(section: Section) => boolean} passes */
  #last(passes) {
    let [low, high] = [0, this.sections.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      const section = this.sections[middle];
      if (section && passes(section)) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** Months since the year 0. @param {number} day */
export function monthOfDay(day) {
  const date = new Date(day * 86_400_000);
  return date.getUTCFullYear() * 12 + date.getUTCMonth();
}

/** Each month goes by its latest day. @param {Day[]} days */
function byMonth(days) {
  /** @type {Day[]} */
  const months = [];
  for (const { day, count } of days) {
    const last = months.at(-1);
    if (last && monthOfDay(last.day) === monthOfDay(day)) last.count += count;
    else months.push({ day, count });
  }
  return months;
}
