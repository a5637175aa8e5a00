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
      source(id).then((listing) =>
        id || !orFirst || listing.isGuess ? findIn(listing, id, 0) : spotAt(listing, 0),
      ),
    );
  }

  /** Fetches the same list again. If the item has left it, no neighbour takes its place.
   * @param {string} [id] Another item to go to. */
  reload(id) {
    this.set(this.fetchAgain(id));
  }

  /** Where a reload would lead. @param {string} [id] @returns {Promise<Spot>} */
  fetchAgain(id) {
    const source = this.#source;
    /** @param {Partial<Spot>} before */
    async function again({ item, index = 0 }) {
      const sought = id ?? item?.id;
      return findIn(await source(sought), sought, index);
    }
    return this.spot.then(again, () => again({}));
  }

  /** @param {number} rows Up if it is negative. */
  step(rows) {
    const pressedAt = performance.now();
    this.set(
      this.spot.then((spot) => {
        const { listing, index, item } = spot;
        if (!listing.takesKey(pressedAt)) return spot;
        // Without an item the cursor lies between two rows, above the one at `index`.
        return spotAt(listing, index + rows - (!item && rows > 0 ? 1 : 0));
      }),
    );
  }

  /** Goes to another row that has arrived. @param {Item} item */
  goTo(item) {
    this.set(
      this.spot.then((spot) => {
        const index = spot.listing.indexOf(item.id);
        return index === undefined ? spot : { ...spot, index, item };
      }),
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
