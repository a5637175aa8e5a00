import { Listing } from "./listing.js";

/** @typedef {(seek?: string) => Promise<Listing>} Source */

/**
 * Where the person is in a list, as a promise. Each key builds on that promise, and never on what
 * is drawn. So however late a list arrives, a key acts on the list that was asked for before it.
 */
export class Cursor {
  /** @type {Promise<Spot>} */
  spot = Promise.resolve({ listing: new Listing(), index: 0 });
  /** @type {Source} */
  #source = async () => new Listing();
  #moved;

  /** @param {(spot: Promise<Spot>) => void} moved */
  constructor(moved) {
    this.#moved = moved;
  }

  /** The item that is meant now. It may be known only later. */
  get item() {
    return this.spot.then(({ item }) => item);
  }

  /**
   * Goes to another list.
   * @param {Source} source
   * @param {{ id?: string, orFirst?: boolean }} start
   */
  load(source, { id, orFirst }) {
    this.#source = source;
    this.set(
      source(id).then((listing) => (id || !orFirst ? findIn(listing, id, 0) : spotAt(listing, 0))),
    );
  }

  /** Fetches the same list again. If the item has left it, no neighbour takes its place. */
  reload() {
    const source = this.#source;
    /** @param {Partial<Spot>} before */
    const again = async ({ item, index = 0 }) => findIn(await source(item?.id), item?.id, index);
    this.set(this.spot.then(again, () => again({})));
  }

  /** @param {number} rows Up if it is negative. */
  step(rows) {
    this.set(
      this.spot.then(({ listing, index, item }) =>
        // Without an item the cursor lies between two rows, above the one at `index`.
        spotAt(listing, index + rows - (!item && rows > 0 ? 1 : 0)),
      ),
    );
  }

  /** @param {Spot | Promise<Spot>} spot */
  set(spot) {
    this.spot = Promise.resolve(spot);
    this.#moved(this.spot);
  }
}

/** @param {Listing} listing @param {number} wanted @returns {Promise<Spot>} */
async function spotAt(listing, wanted) {
  const index = Math.max(0, Math.min(wanted, listing.total - 1));
  return { listing, index, item: await listing.at(index) };
}

/** @param {Listing} listing @param {string | undefined} id @param {number} otherwise */
async function findIn(listing, id, otherwise) {
  const item = await listing.at(listing.position);
  // The row may have come with a later page, after another change.
  return item && item.id === id
    ? { listing, index: listing.position, item }
    : { listing, index: otherwise };
}
