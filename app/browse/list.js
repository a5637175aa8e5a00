import { div, fill, h, span } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { describe, whereabouts } from "../parts/rows.js";
import { Listing } from "./listing.js";

/** In pixels, with the gap below it. browse.css has the same. */
const rowHeight = 56;

/** Draws a list of any length as one stop for Tab. Only the rows in sight exist. */
export class List {
  #listing = new Listing();
  #active = -1;
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  #sheet = div("sheet-of-rows");
  #selection;
  #click;

  /**
   * @param {string} label
   * @param {Map<string, Item>} selection
   * @param {(spot: Spot, event: MouseEvent) => unknown} click
   * @param {AbortSignal} signal
   */
  constructor(label, selection, click, signal) {
    this.#selection = selection;
    this.#click = click;
    const attributes = { role: "listbox", "aria-label": label, "aria-multiselectable": true };
    this.element = h("div", { class: "listbox", tabindex: 0, ...attributes }, this.#sheet);
    this.element.addEventListener("scroll", () => this.draw(), { passive: true });
    const observer = new ResizeObserver(() => this.draw());
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** How many rows are in sight. */
  get screenful() {
    return Math.max(1, Math.floor(this.element.clientHeight / rowHeight));
  }

  /** @param {Spot} spot @param {number} [scroll] */
  show({ listing, index, item }, scroll = this.element.scrollTop) {
    if (listing !== this.#listing) {
      listing.shownAt = performance.now();
      this.#rows.clear();
      fill(this.#sheet);
      this.#sheet.style.height = `${listing.total * rowHeight}px`;
    }
    [this.#listing, this.#active] = [listing, item ? index : -1];
    this.element.scrollTop = scroll;
    this.draw();
  }

  /** Scrolls as little as brings the active row into sight. */
  reveal() {
    if (this.#active < 0) return;
    const top = this.#active * rowHeight;
    const lowest = top + rowHeight + 16 - this.element.clientHeight;
    this.element.scrollTop = Math.min(top, Math.max(lowest, this.element.scrollTop));
    this.draw();
  }

  draw() {
    const first = Math.max(0, Math.floor(this.element.scrollTop / rowHeight) - 4);
    const last = Math.min(this.#listing.total - 1, first + this.screenful + 9);
    for (const [index, row] of this.#rows) {
      if (index >= first && index <= last) continue;
      row.remove();
      this.#rows.delete(index);
    }
    for (let index = first; index <= last; index++) {
      const row = this.#rows.get(index) ?? this.#makeRow(index);
      const isTicked = this.#selection.has(this.#listing.known(index)?.id ?? "");
      row.classList.toggle("active", index === this.#active);
      row.classList.toggle("ticked", isTicked);
      row.ariaSelected = `${this.#selection.size > 0 ? isTicked : index === this.#active}`;
    }
    const active = this.#rows.get(this.#active);
    if (active) this.element.setAttribute("aria-activedescendant", active.id);
    else this.element.removeAttribute("aria-activedescendant");
  }

  /** @param {number} index */
  #makeRow(index) {
    const listing = this.#listing;
    const place = { "aria-posinset": index + 1, "aria-setsize": listing.total };
    const row = h("div", { class: "row", id: `row-${index}`, role: "option", ...place });
    row.style.top = `${index * rowHeight}px`;
    // A screen reader goes by the order of the elements.
    const later = [...this.#rows.keys()].filter((each) => each > index);
    this.#sheet.insertBefore(row, this.#rows.get(Math.min(...later)) ?? null);
    this.#rows.set(index, row);
    /** @param {Item | undefined} item */
    const put = (item) => {
      if (!item) return;
      fill(row, ...describe(item, whereabouts(item)), span("ticker", icon("check")));
      row.addEventListener("click", (event) => this.#click({ listing, index, item }, event));
    };
    const known = listing.known(index);
    if (known) put(known);
    else listing.at(index).then((item) => item && row.isConnected && [put(item), this.draw()]);
    return row;
  }
}
