// How a file leaves through the browser: a picture or a film without its location, unless the person
// asks for the original.

import { isRefusal, messageOf } from "../core/refusal.js";
import { download } from "../core/requests.js";

/** @typedef {Downloads["file"]["takes"]} Which */

/**
 * @typedef {object} Giver
 * @property {Addresser} address
 * @property {(which: Which) => Promise<PreparedCopy | null>} prepare
 * @property {(text: string, options: { isError?: boolean, action?: { label: string, run: () => unknown } }) => HTMLElement} toast
 */

/** In milliseconds. Work that takes longer is announced. */
const brief = 700;

export const originalLabel = "Download original";

/** @param {Giver} giver */
export function downloads({ address, prepare, toast }) {
  /** @type {(which: Which, name: string) => void} */
  const original = (which, name) => download(address("file", which), name);

  /** @param {Which} which @param {string} name */
  async function usual(which, name) {
    const action = { label: originalLabel, run: () => original(which, name) };
    /** @type {HTMLElement | undefined} */
    let waiting;
    const timer = setTimeout(() => {
      waiting = toast("Preparing the download…", {});
    }, brief);
    try {
      const copy = await prepare(which);
      if (!copy) return original(which, name);
      download(address("copy", which), name + copy.ending);
      const kind = copy.ending && ` as ${copy.ending.slice(1).toUpperCase()}`;
      toast(`This is a copy${kind} without its location, not the original.`, { action });
    } catch (error) {
      if (!isRefusal(error, "failed")) throw error;
      toast(messageOf(error), { isError: true, action });
    } finally {
      clearTimeout(timer);
      waiting?.remove();
    }
  }
  return { usual, original };
}

// The viewer may be showing the original, which the browser would save, copy or let be dragged out.
for (const name of ["contextmenu", "dragstart"]) {
  addEventListener(name, (event) => {
    if (event.target instanceof Element && event.target.closest(".stage")) event.preventDefault();
  });
}
