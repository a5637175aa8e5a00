import { div, fill, iconButton } from "../core/dom.js";
import { Refusal } from "../core/server.js";
import { selectionBar } from "../parts/rows.js";
import { choicesForSeveral } from "./several.js";

const most = 10_000;

/** The items that are ticked in a list, and the bar with what can be done to them. */
export class Selection {
  /** @type {Map<string, Item>} */
  items = new Map();
  bar = div("");
  button = iconButton("select", "Select several", () => this.#begin());
  /** Whether a plain click ticks a row. */
  isOn = false;
  /** Counts the times that it was cleared, so that rows which arrive after that are not ticked. */
  #round = 0;
  /** The range that Shift is drawing, and what it has added.
   * @type {{ anchor: Promise<Spot>, end: Promise<Spot>, ids: string[] } | undefined} */
  #range;
  #changed;
  #merged;

  /** @param {() => void} changed @param {(kept: Item) => void} merged */
  constructor(changed, merged) {
    this.#changed = changed;
    this.#merged = merged;
  }

  #begin() {
    this.isOn = true;
    this.#show();
  }

  clear() {
    this.#round++;
    this.dropAnchor();
    if (!this.isOn) return;
    this.isOn = false;
    this.items.clear();
    this.#show();
  }

  /** @param {Promise<Item | undefined>} coming */
  async toggle(coming) {
    const round = this.#round;
    this.dropAnchor();
    const item = await coming;
    if (!item || round !== this.#round) return;
    if (!this.items.delete(item.id)) this.items.set(item.id, item);
    this.#settle();
  }

  /** Unticks what a newer list no longer has. @param {Spot["listing"]} listing */
  async keepAmong(listing) {
    const ids = [...this.items.keys()];
    const now = new Map((await listing.among(ids)).map((item) => [item.id, item]));
    const before = JSON.stringify([...this.items]);
    for (const id of ids.filter((each) => this.items.has(each))) {
      const item = now.get(id);
      if (item) this.items.set(id, item);
      else this.items.delete(id);
    }
    this.dropAnchor();
    if (JSON.stringify([...this.items]) !== before) this.#settle();
  }

  /** Ticks those of some items that a list has. @param {Spot["listing"]} listing @param {string[]} ids */
  async restore(listing, ids) {
    const round = this.#round;
    const items = await listing.among(ids);
    if (round === this.#round) this.#add(items);
  }

  /** The next range begins where the cursor then is. */
  dropAnchor() {
    this.#range = undefined;
  }

  /** Ticks the rows from where a range began, in place of those that it had.
   * @param {Promise<Spot>} before @param {Promise<Spot>} now */
  async extend(before, now) {
    this.#range ??= { anchor: before, end: now, ids: [] };
    const [range, round] = [this.#range, this.#round];
    range.end = now;
    const [from, { listing, index, item }] = await Promise.all([range.anchor, now]);
    if (!item) return;
    const start = from.item ? from.index : index;
    const items = await rowsOf(listing, Math.min(start, index), Math.max(start, index));
    if (round !== this.#round || range.end !== now) return;
    for (const id of range.ids) this.items.delete(id);
    range.ids = items.map(({ id }) => id).filter((id) => !this.items.has(id));
    this.#add(items);
  }

  /** @param {Promise<Spot>} spot */
  async all(spot) {
    const [round, pressedAt] = [this.#round, performance.now()];
    const { listing } = await spot;
    if (!listing.takesKey(pressedAt)) return;
    const items = await rowsOf(listing, 0, listing.total - 1);
    if (round === this.#round) this.#add(items);
  }

  /** @param {Item[]} items */
  #add(items) {
    for (const item of items) this.items.set(item.id, item);
    this.#settle();
  }

  /** A selection ends with its last tick. */
  #settle() {
    this.isOn = this.items.size > 0;
    this.#show();
  }

  #show() {
    const clear = () => this.clear();
    const chosen = [...this.items.values()];
    const choices = chosen.length > 0 ? choicesForSeveral(chosen, clear, this.#merged) : [];
    fill(this.bar, this.isOn && selectionBar(chosen.length, clear, choices, { hasWords: true }));
    this.#changed();
  }
}

/** @param {Spot["listing"]} listing @param {number} first @param {number} last */
function rowsOf(listing, first, last) {
  if (last - first < most) return listing.between(first, last);
  const text = `Select up to ${most.toLocaleString()} at a time. For more, select their folder under Folders.`;
  throw new Refusal("invalid", text);
}
