const pageSize = 200;
const pagesKept = 10;

/** The timeline as it was at one moment. Its tiles are fetched a page at a time. */
export class Reel {
  static empty = new Reel(async () => ({ tiles: [], days: [] }));

  /** @type {Day[]} */
  days = [];
  total = 0;
  /** @type {Map<number, Promise<Tile[]>>} */
  #pages = new Map();
  #source;

  /** @param {(range: TileRange) => Promise<TilePage>} source */
  constructor(source) {
    this.#source = source;
  }

  /** Learns the days, with the page that has one tile. @param {number} index */
  async load(index) {
    const page = Math.floor(index / pageSize);
    const { tiles, days } = await this.#fetch(page, true);
    this.#pages.set(page, Promise.resolve(tiles));
    this.days = days;
    this.total = sumOf(days);
    return this;
  }

  /** @param {number} index */
  async at(index) {
    const page = Math.floor(index / pageSize);
    const tiles = this.#pages.get(page) ?? this.#fetch(page).then(({ tiles }) => tiles);
    this.#pages.delete(page);
    this.#pages.set(page, tiles);
    for (const old of [...this.#pages.keys()].slice(0, -pagesKept)) this.#pages.delete(old);
    try {
      return (await tiles)[index % pageSize];
    } catch (error) {
      this.#pages.delete(page);
      throw error;
    }
  }

  /** @param {number} first @param {number} last */
  async between(first, last) {
    /** @type {Tile[]} */
    const tiles = [];
    for (let index = first; index <= last; index++) {
      const tile = await this.at(index);
      if (tile) tiles.push(tile);
    }
    return tiles;
  }

  /** Where a picture's tile is, if it has one. @param {Thing} thing */
  async indexOf({ id, time = 0 }) {
    const own = Math.floor(time / 86_400);
    const first = sumOf(this.days.filter(({ day }) => day > own));
    const count = sumOf(this.days.filter(({ day }) => day === own));
    const found = (await this.between(first, first + count - 1)).findIndex(
      (each) => each.id === id,
    );
    return found < 0 ? undefined : first + found;
  }

  /** @param {number} page */
  #fetch(page, days = false) {
    return this.#source({ from: page * pageSize, count: pageSize, days });
  }
}

/** @param {Day[]} days */
const sumOf = (days) => days.reduce((sum, { count }) => sum + count, 0);
