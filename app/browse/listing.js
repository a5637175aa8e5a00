import { call } from "../core/server.js";

const pageSize = 100;

/** More matches than this are not worth reading through. */
const mostFound = 200;

/** A list as it was at one moment, in the server's order. Its rows are fetched when they are wanted. */
export class Listing {
  /** Where the item is that was sought, or -1. */
  position = -1;
  /** Whether there are more matches than these. */
  isCut = false;
  /** Whether nothing matches, and these come only of forgiving a typo. */
  isGuess = false;
  /** When it was first drawn, by `performance.now()`. */
  shownAt = Infinity;
  /** @type {Map<number, Item>} */
  #rows = new Map();
  /** @type {Map<number, Promise<void>>} */
  #pages = new Map();
  #fetch;

  /** @param {number} total @param {(from: number, count: number) => Promise<Item[]>} fetch */
  constructor(total = 0, fetch = async () => []) {
    this.total = total;
    this.#fetch = fetch;
  }

  /** @param {Scope & { order: Order }} scope @param {string} [seek] An id. */
  static async of(scope, seek) {
    const first = await call("page", { ...scope, from: 0, count: pageSize, seek });
    const fetch = async (from = 0, count = 0) =>
      (await call("page", { ...scope, from, count })).items;
    const listing = new Listing(first.total, fetch);
    listing.#keep(first.items, 0);
    listing.position = first.position ?? -1;
    return listing;
  }

  /** The best matches first. @param {string} query @param {string} [seek] An id. */
  static async matching(query, seek) {
    const { matches, guesses } = await call("search", { query, limit: mostFound + 1 });
    const found = [...matches, ...guesses];
    const items = found.slice(0, mostFound);
    const listing = new Listing(items.length);
    listing.#keep(items, 0);
    listing.position = items.findIndex(({ id }) => id === seek);
    listing.isCut = found.length > mostFound;
    listing.isGuess = guesses.length > 0;
    return listing;
  }

  /** A guess may be another site, so a key that was typed ahead chooses none. @param {number} pressedAt */
  takesKey(pressedAt) {
    return !this.isGuess || this.shownAt < pressedAt;
  }

  /** Where a row is, if it has arrived. @param {string} id */
  indexOf(id) {
    return [...this.#rows].find(([, item]) => item.id === id)?.[0];
  }

  /** Those of some items that it has. @param {string[]} ids */
  async among(ids) {
    const wanted = new Set(ids);
    /** @type {Item[]} */
    const found = [];
    for (let from = 0; from < this.total && found.length < wanted.size; from += 2000) {
      const rows = await this.between(from, Math.min(from + 2000, this.total) - 1);
      found.push(...rows.filter(({ id }) => wanted.has(id)));
    }
    return found;
  }

  /** A row, if it has arrived. @param {number} index */
  known(index) {
    return this.#rows.get(index);
  }

  /** The rows that have arrived, in their order. */
  get arrived() {
    return [...this.#rows].sort(([a], [b]) => a - b).map(([, item]) => item);
  }

  /** @param {number} index */
  async at(index) {
    if (index < 0 || index >= this.total || this.#rows.has(index)) return this.known(index);
    const from = index - (index % pageSize);
    const page =
      this.#pages.get(from) ?? this.#fetch(from, pageSize).then((rows) => this.#keep(rows, from));
    this.#pages.set(from, page);
    await page.finally(() => this.#pages.delete(from));
    return this.known(index);
  }

  /** @param {number} first @param {number} last */
  async between(first, last) {
    const indexes = Array.from({ length: last - first + 1 }, (_, step) => first + step);
    if (!indexes.every((index) => this.#rows.has(index))) {
      this.#keep(await this.#fetch(first, indexes.length), first);
    }
    return indexes.flatMap((index) => this.known(index) ?? []);
  }

  /** A row that may have been seen stays as it is. @param {Item[]} items @param {number} from */
  #keep(items, from) {
    for (const [step, item] of items.entries()) {
      if (!this.#rows.has(from + step)) this.#rows.set(from + step, item);
    }
  }
}
