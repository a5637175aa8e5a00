import { div, fill, h } from "../core/dom.js";
import { guardWhileBusy } from "../core/loading.js";
import { headingHeight, Layout } from "./layout.js";
import { onPinch } from "./pinch.js";
import { Reel } from "./reel.js";
import { Scrubber } from "./scrubber.js";
import { fillTile, heading } from "./tile.js";

/**
 * @typedef {object} Host
 * @property {Addresser} address
 * @property {(index: number) => void} open
 * @property {(top: number) => void} scrolled
 * @property {() => void} [arranged] The tiles may have another size.
 * @property {() => void} [selected] Without it, nothing can be selected.
 */

/** Steps from the usual size of a tile. It holds for each timeline of the page. */
let zoom = 0;

/** In milliseconds: how long a tile has to stay in sight while the timeline races past. */
const glimpse = 90;

/** A grid of any number of tiles, of which only those in sight exist. */
export class Timeline {
  reel = Reel.empty;
  /** @type {Map<string, Thing>} */
  selection = new Map();
  #layout = new Layout([], 0, 1);
  /** @type {Map<number, HTMLElement>} */
  #cells = new Map();
  #headings = h("div", { "aria-hidden": true });
  #sheet = div("sheet-of-tiles", this.#headings);
  #active = 0;
  #anchor = 0;
  /** When it last moved by more than a screenful at once. */
  #leaptAt = -Infinity;
  /** Counts the times that the selection was replaced, so that tiles which arrive later stay out. */
  #round = 0;
  #scrubber;
  #host;

  /** @param {Host} host @param {AbortSignal} signal */
  constructor(host, signal) {
    this.#host = host;
    const attributes = {
      role: "listbox",
      "aria-label": "Photos",
      "aria-multiselectable": Boolean(host.selected),
    };
    this.element = h("div", { class: "timeline", tabindex: 0, ...attributes }, this.#sheet);
    this.#scrubber = new Scrubber(this.element);
    /** The tiles with their scrubber. */
    this.frame = div("timeline-frame", this.element, this.#scrubber.element);
    this.element.addEventListener("scroll", () => this.#draw(), { passive: true });
    this.element.addEventListener("keydown", (event) => this.#press(event));
    guardWhileBusy(this.element);
    onPinch(this.element, (step, point) => this.zoom(step, point));
    const observer = new ResizeObserver(() => this.#arrange());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** The first tile in sight. */
  get first() {
    return this.#layout.indexAt(0, this.element.scrollTop);
  }

  /** Takes no key or click until the next reel is shown. */
  awaitReel() {
    this.element.ariaBusy = "true";
  }

  /** @param {Reel} reel @param {number} [scroll] */
  show(reel, scroll = this.element.scrollTop) {
    this.reel = reel;
    this.frame.hidden = reel.total === 0;
    this.element.ariaBusy = null;
    this.#active = Math.max(0, Math.min(this.#active, reel.total - 1));
    this.#arrange({ scroll });
  }

  /** @param {1 | -1} step Larger tiles are 1. */
  canZoom(step) {
    const { side, columns } = this.#layout;
    return step > 0 ? side < 360 && columns > 1 && zoom < 4 : side > 64;
  }

  /** @param {1 | -1} step @param {import("./zoom.js").Point} [point] The tile there stays at its height. */
  zoom(step, point) {
    if (!this.canZoom(step)) return;
    zoom += step;
    const { left, top } = this.#sheet.getBoundingClientRect();
    this.#arrange({
      held: point && this.#layout.indexAt(point.clientX - left, point.clientY - top),
    });
  }

  /** Brings a tile into sight, and gives it the keyboard. @param {number} index */
  activate(index) {
    this.#active = Math.max(0, Math.min(index, this.reel.total - 1));
    const { y } = this.#layout.place(this.#active);
    const lowest = y + this.#layout.step - this.element.clientHeight;
    this.element.scrollTop = Math.max(lowest, Math.min(this.element.scrollTop, y - headingHeight));
    this.#draw();
  }

  /** Selects these and no others. @param {Thing[]} things */
  select(things) {
    this.#round++;
    this.selection = new Map(things.map((thing) => [thing.id, thing]));
    this.#showSelection();
  }

  /** @param {{ scroll?: number, held?: number }} where Without `scroll`, a tile stays at its height. */
  #arrange({ scroll, held = this.first } = {}) {
    const offset = this.#layout.place(held).y - this.element.scrollTop;
    this.#layout = Layout.of(this.reel.days, this.#sheet.clientWidth, zoom);
    this.#sheet.style.height = `${this.#layout.height}px`;
    this.#sheet.style.setProperty("--tile", `${this.#layout.side}px`);
    this.#sheet.classList.toggle("small", this.#layout.isByMonth);
    this.element.scrollTop = scroll ?? this.#layout.place(held).y - offset;
    this.#scrubber.show(this.#layout);
    this.#draw(true);
    this.#host.arranged?.();
  }

  /** @param {boolean} isStale Whether the cells that there are may be wrong. */
  #draw(isStale = false) {
    const layout = this.#layout;
    const { scrollTop, clientHeight } = this.element;
    this.#scrubber.follow();
    const [top, bottom] = [scrollTop - layout.step, scrollTop + clientHeight + layout.step];
    const first = layout.indexAt(0, top);
    const last = Math.min(this.reel.total - 1, layout.indexAt(Infinity, bottom));
    for (const [index, cell] of this.#cells) {
      if (index >= first && index <= last) continue;
      // This takes back its request, which would hold up those of the tiles in sight.
      cell.querySelector("img")?.removeAttribute("src");
      cell.remove();
      this.#cells.delete(index);
    }
    const hasLeapt = !isStale && this.#cells.size === 0;
    const isRacing = hasLeapt && performance.now() - this.#leaptAt < 2 * glimpse;
    if (hasLeapt) this.#leaptAt = performance.now();
    // From the last, so that each goes in before the next: a screen reader goes by that order.
    const made = new Set();
    for (let index = last; index >= first; index--) {
      if (!this.#cells.has(index)) made.add(this.#makeCell(index));
    }
    for (let index = first; index <= last; index++) {
      const cell = this.#cells.get(index);
      if (cell && (isStale || made.has(cell))) this.#fillCell(cell, index, isRacing);
      cell?.classList.toggle("active", index === this.#active);
    }
    if (this.#cells.has(this.#active)) {
      this.element.setAttribute("aria-activedescendant", `tile-${this.#active}`);
    } else this.element.removeAttribute("aria-activedescendant");
    this.#drawHeadings(layout.sectionsBetween(top, bottom), isStale);
    if (this.reel.total > 0 && !this.element.ariaBusy) this.#host.scrolled(scrollTop);
  }

  /** @param {import("./layout.js").Section[]} sections @param {boolean} isStale */
  #drawHeadings(sections, isStale) {
    const key = sections.map(({ first }) => first).join();
    if (!isStale && key === this.#headings.dataset.key) return;
    this.#headings.dataset.key = key;
    const headings = sections.map((section) =>
      heading(section, this.#layout, this.#host.selected && (() => this.#toggleSection(section))),
    );
    fill(this.#headings, ...headings);
  }

  /** @param {number} index */
  #makeCell(index) {
    /** @param {MouseEvent} event */
    const click = (event) => {
      if (cell.ariaBusy) return;
      const isTick = /** @type {Element} */ (event.target).closest(".tick");
      this.#active = index;
      if (event.shiftKey) this.#extend(this.#anchor, index);
      else if (isTick || event.ctrlKey || this.selection.size > 0) this.#toggle(index, index);
      else this.#host.open(index);
    };
    const attributes = { id: `tile-${index}`, role: "option", "aria-posinset": index + 1, click };
    const cell = h("div", { class: "tile", ...attributes });
    this.#sheet.insertBefore(cell, this.#cells.get(index + 1) ?? null);
    this.#cells.set(index, cell);
    return cell;
  }

  /** @param {HTMLElement} cell @param {number} index @param {boolean} isRacing */
  async #fillCell(cell, index, isRacing) {
    const { reel } = this;
    const { x, y } = this.#layout.place(index);
    cell.style.translate = `${x}px ${y}px`;
    cell.ariaBusy = "true";
    if (isRacing) {
      await new Promise((resolve) => setTimeout(resolve, glimpse));
      if (!cell.isConnected) return;
    }
    const tile = await reel.at(index);
    if (!tile || reel !== this.reel || !cell.isConnected) return;
    cell.ariaBusy = null;
    fillTile(cell, tile, this.#host.address, Boolean(this.#host.selected));
    cell.ariaSetSize = `${reel.total}`;
    cell.ariaSelected = `${this.selection.has(tile.id)}`;
  }

  /** @param {import("./layout.js").Section | undefined} section */
  #toggleSection(section) {
    if (section) this.#toggle(section.first, section.first + section.count - 1);
  }

  /** Selects some tiles, or if they all are, no longer. @param {number} first @param {number} last */
  async #toggle(first, last) {
    const tiles = await this.#selectable(first, last);
    const areAll = tiles.every(({ id }) => this.selection.has(id));
    for (const tile of tiles) {
      if (areAll) this.selection.delete(tile.id);
      else this.selection.set(tile.id, tile);
    }
    this.#anchor = first;
    this.#showSelection();
  }

  /** @param {number} from @param {number} to */
  async #extend(from, to) {
    const tiles = await this.#selectable(Math.min(from, to), Math.max(from, to));
    for (const tile of tiles) this.selection.set(tile.id, tile);
    this.#showSelection();
  }

  /** @param {number} first @param {number} last */
  async #selectable(first, last) {
    const [round, reel] = [this.#round, this.reel];
    const tiles = this.#host.selected ? await reel.between(first, last) : [];
    return round === this.#round && reel === this.reel ? tiles : [];
  }

  #showSelection() {
    for (const cell of this.#cells.values()) {
      cell.ariaSelected = `${this.selection.has(cell.dataset.id ?? "")}`;
    }
    this.element.classList.toggle("selecting", this.selection.size > 0);
    this.#host.selected?.();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const [from, layout] = [this.#active, this.#layout];
    const screenful = Math.floor(this.element.clientHeight / layout.step) || 1;
    const target = {
      ArrowLeft: from - 1,
      ArrowRight: from + 1,
      ArrowUp: layout.below(from, -1),
      ArrowDown: layout.below(from, 1),
      PageUp: layout.below(from, -screenful),
      PageDown: layout.below(from, screenful),
      Home: 0,
      End: this.reel.total - 1,
    }[event.key];
    if (event.altKey || this.element.ariaBusy) return;
    if (target !== undefined) {
      this.activate(target);
      if (event.shiftKey) this.#extend(from, this.#active);
    } else if (event.key === "Enter") this.#host.open(from);
    else if (event.key === " " && event.shiftKey) this.#toggleSection(layout.sectionOf(from));
    else if (event.key === " ") this.#toggle(from, from);
    else if (event.key === "Escape" && this.selection.size > 0) this.select([]);
    else if (["+", "=", "-"].includes(event.key) && !event.ctrlKey)
      this.zoom(event.key === "-" ? -1 : 1);
    else if (event.key === "a" && event.ctrlKey) this.#extend(0, this.reel.total - 1);
    else return;
    event.preventDefault();
  }
}
