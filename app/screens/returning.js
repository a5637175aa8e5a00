// Where the person was in a folder that locked when they left the tab, and the way back there.

import { changed, hidden } from "../core/events.js";
import { isInside, parentOf } from "../core/format.js";
import { call } from "../core/server.js";
import { toast } from "../parts/toast.js";
import { openFolder } from "./locks.js";

/**
 * @typedef {object} Bookmark
 * @property {string} screen
 * @property {Place} place In place of its folder's path it has the id.
 * @property {string[]} locks The ids of the folders to be opened first, the outermost first.
 * @property {boolean} [isOffered]
 */

/** @type {Bookmark | undefined} */
let bookmark;
/** @type {HTMLElement | undefined} */
let offer;
/** @type {(screen: string, place: Place, isAsked: boolean) => void} */
let leadBack;
/** Whether the person is taking the offer. */
let isAsked = false;

/** @param {typeof leadBack} go */
export function followUnlocking(go) {
  leadBack = go;
  changed.on(() => isAsked || look());
  hidden.on(() => offer?.remove());
}

/** Words that were typed or chosen while a folder was open may be that folder's.
 * @param {Place} place @param {string[]} closed */
export const mayName = (place, closed) =>
  Boolean(place.query || place.tag || place.album) ||
  closed.some((each) => isInside(place.folder ?? "", each));

/** The nearest place that tells nothing of those folders. @param {Place} place @param {string[]} closed */
export function outsideOf(place, closed) {
  const outermost = closed.toSorted().find((each) => isInside(place.folder ?? "", each));
  return outermost ? { folder: parentOf(outermost) } : {};
}

/**
 * Notes a place, if it takes any of the folders that were open to show it.
 * @param {string} screen
 * @param {Place} place
 * @param {Item[]} folders Those that were in sight and open.
 */
export async function noteReturn(screen, place, folders) {
  const home = folders.find(({ path }) => path === place.folder);
  const guarded = folders.filter((each) => each.protected);
  let locks = guarded.filter(({ path }) => home && isInside(home.path, path));
  if (locks.length === 0 && guarded.length > 0) {
    const { lockedAway } = await call("locate", { id: [place.id, place.viewed].flatMap(some) });
    if (lockedAway.length > 0 || mayName(place, [])) locks = guarded;
  }
  if (locks.length === 0) return;
  locks.sort((one, other) => one.path.length - other.path.length);
  bookmark = { screen, place: { ...place, folder: home?.id }, locks: locks.map(({ id }) => id) };
}

/** @param {string | undefined} id */
const some = (id) => id ?? [];

/** Offers it once for each time that the tab was left there. */
export function offerReturn() {
  const known = bookmark;
  if (!known || known.isOffered) return;
  known.isOffered = true;
  const action = { label: "Unlock and go back", run: () => unlock(known) };
  offer = toast("A folder locked while you were away.", { action, dismissed() {} });
}

/** @param {Bookmark} known */
async function unlock({ locks }) {
  isAsked = true;
  try {
    for (const id of locks) {
      const folder = (await call("folders")).find((each) => each.id === id);
      if (!folder || !(await openFolder(folder))) return;
    }
    await look();
  } finally {
    isAsked = false;
  }
}

/** Leads back once its folders are open. */
async function look() {
  const known = bookmark;
  if (!known || document.hidden) return;
  // The screen shows any failure.
  const open = (await call("folders").catch(() => [])).filter((each) => !each.locked);
  const pathOf = (/** @type {string | undefined} */ id) =>
    open.find((each) => each.id === id)?.path;
  if (known !== bookmark || document.hidden || !known.locks.every(pathOf)) return;
  bookmark = undefined;
  offer?.remove();
  const folder = pathOf(known.place.folder);
  if (folder || !known.place.folder) leadBack(known.screen, { ...known.place, folder }, isAsked);
}
