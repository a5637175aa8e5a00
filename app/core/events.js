/** Something that happens, for other parts of the page to hear of. @template [Detail=void] */
export class Topic {
  /** @type {Set<(detail: Detail) => unknown>} */
  #listeners = new Set();

  /** @param {(detail: Detail) => unknown} listener @param {AbortSignal} [until] */
  on(listener, until) {
    if (until?.aborted) return;
    this.#listeners.add(listener);
    until?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** @param {Detail} detail */
  tell(detail) {
    for (const listener of [...this.#listeners]) listener(detail);
  }
}

/** The vault is no longer as it was shown. A change made elsewhere must not disturb the person.
 * @type {Topic<"elsewhere" | void>} */
export const changed = new Topic();

/** The folders of these paths were open or had no password, and have been locked. @type {Topic<string[]>} */
export const locked = new Topic();

/** The things of these ids were in sight, and are behind a lock now. @type {Topic<string[]>} */
export const lockedAway = new Topic();

/** After each change: the things that the page is about, as they are now. @type {Topic<Item[]>} */
export const located = new Topic();

/** A lock has closed a form, and the server has what was typed in it. @type {Topic} */
export const setAside = new Topic();

/** The tab has been hidden. @type {Topic} */
export const hidden = new Topic();

/** The server has gone, and this is what to say. @type {Topic<string>} */
export const lost = new Topic();

/** @type {Topic<News>} */
export const news = new Topic();

/** The search box has changed the `query` of a screen that searches itself. @type {Topic} */
export const searched = new Topic();

/** Asks for a screen, by its name in the address. @type {Topic<{ name: string, place?: Place }>} */
export const navigate = new Topic();
