// Following what the command, a sync or another window changes, by the stamp in the server's news.

import { changed, located, locked, lockedAway, news } from "./events.js";
import { isPresent } from "./presence.js";
import { call } from "./server.js";

/** That of the vault as the page shows it. @type {Stamp | undefined} */
let shown;
/** The paths of the folders that have a password and are open. @type {string[]} */
let open = [];
/** That at which the page last looked for what has come under a lock. @type {Stamp | undefined} */
let checked;
/** The ids that were locked then. @type {Set<string>} */
let shut = new Set();
/** The ids of the folders that the page itself is giving a password. @type {Set<string>} */
const locking = new Set();
/** @type {() => string[]} */
let subjects = () => [];
let looking = Promise.resolve();
let waiting = 0;

/**
 * @param {() => boolean} isOccupied Whether all but the locking of something has to wait.
 * @param {() => string[]} shownIds Those of the things that the screen and the dialogs are about.
 */
export function followChanges(isOccupied, shownIds) {
  subjects = shownIds;
  changed.on((where) => where === "elsewhere" || noteOwnChange());
  news.on(({ stamp }) => {
    if (!stamp || waiting > 0) return;
    // Drawing uses the vault, so with nobody here each sync would keep it open.
    const mayDraw = isPresent() && !document.hidden && !isOccupied();
    const isDue = stamp.commits !== shown?.commits && mayDraw;
    if (isDue || stamp.openFolders !== shown?.openFolders) look(() => compare(false));
    else if (stamp.commits !== checked?.commits) look(() => checkLocks(stamp, false));
  });
  noteOwnChange();
}

/** Keeps a change that the page has made, and shows, from being taken for another's. */
export const noteOwnChange = () => look(() => compare(true));

/** The same for a folder's first lock, whose news may come before the answer does.
 * @template T @param {string} id @param {Promise<T>} change */
export function asOwnLock(id, change) {
  locking.add(id);
  return change.finally(() => void look(async () => void locking.delete(id)));
}

/** One at a time. After a failure the next news leads to another. @param {() => Promise<void>} work */
function look(work) {
  waiting++;
  looking = looking
    .then(work)
    .catch(() => {})
    .finally(() => waiting--);
  return looking;
}

/** It asks anew, since the news may be older than what is shown. @param {boolean} isOwn */
async function compare(isOwn) {
  const now = await call("stamp");
  const hasOtherKeys = now.openFolders !== shown?.openFolders;
  if (!hasOtherKeys && now.commits === shown?.commits) return;
  const folders = now.openFolders ? await call("folders") : [];
  const before = open;
  open = folders.filter((each) => each.protected && !each.locked).map(({ path }) => path);
  shown = now;
  const closed = before.filter((path) => !open.includes(path));
  if (hasOtherKeys && closed.length > 0) locked.tell(closed);
  if (!isOwn && !document.hidden) changed.tell("elsewhere");
  await checkLocks(now, isOwn);
}

/** A folder's first lock, or a move into a locked one, takes no key away, so it has to be looked for.
 * @param {Stamp} stamp @param {boolean} isOwn */
async function checkLocks(stamp, isOwn) {
  const found = await call("locate", { id: subjects() });
  const isNews = (/** @type {Item} */ { id }) => !shut.has(id) && !locking.has(id);
  const folders = checked && !isOwn ? found.lockedFolders.filter(isNews) : [];
  const ids = [...found.lockedAway.filter((id) => !shut.has(id)), ...folders.map(({ id }) => id)];
  checked = stamp;
  shut = new Set([...found.lockedAway, ...found.lockedFolders.map(({ id }) => id)]);
  if (folders.length > 0) locked.tell(folders.map(({ path }) => path));
  if (ids.length > 0) lockedAway.tell(ids);
  if (ids.length > 0 && !document.hidden) changed.tell("elsewhere");
  located.tell(found.items);
}
